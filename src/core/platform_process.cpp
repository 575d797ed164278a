#include "core/platform_process.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/platform.h"

namespace raywalk {
namespace {

std::atomic<int> notedSignal = 0;
std::atomic<std::chrono::steady_clock::time_point> firstNoted;

void noteInterrupt(int number) {
    const auto now = std::chrono::steady_clock::now();
    if (notedSignal == 0) {
        firstNoted = now;
        notedSignal = number;
    } else if (now - firstNoted.load() > std::chrono::seconds(1)) {  // Wrappers such as `timeout` signal twice at once.
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

std::function<void()> guardedLastWords;
int guardedStatus = 0;

void runLastWords() {
    if (!guardedLastWords) return;
    try {
        guardedLastWords();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    _exit(guardedStatus);  // Other threads still use what the destructors would free.
}

std::array<int, 2> makePipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw DeviceError(std::string("no pipe can be made: ") + std::strerror(errno));
    return ends;
}

void collectLog(int descriptor, std::string& log) {
    constexpr std::size_t kMaxLogBytes = 1 << 16;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0;
         (count = read(descriptor, piece.data(), piece.size())) != 0 && (count > 0 || errno == EINTR);) {
        if (count > 0 && log.size() < kMaxLogBytes) log.append(piece.data(), std::size_t(count));
    }
    close(descriptor);
}

int spawn(int& process, std::vector<std::string>& arguments, const posix_spawn_file_actions_t* actions) {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    return posix_spawnp(&process, words[0], actions, nullptr, words.data(), environ);
}

[[noreturn]] void failToStart(const std::string& program, int failure) {
    throw InputError(program + " cannot be started: " + std::strerror(failure) + "; is it installed?");
}

int waitForExit(int process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace

std::filesystem::path programFile() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

void surviveFailedWrites() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void surviveFullDriverCache() {
    constexpr std::uintmax_t kMinFreeBytes = 16 << 20;  // The index takes 1.3 MB, and one scene's shaders a few more.
    std::filesystem::path folder = environmentVariable("MESA_SHADER_CACHE_DIR").value_or(cacheFolder().parent_path());
    std::error_code failure;
    while (folder.has_relative_path() && !exists(folder, failure)) folder = folder.parent_path();
    const std::filesystem::space_info space = std::filesystem::space(folder, failure);
    if (!failure && space.available < kMinFreeBytes) setEnvironmentVariable("MESA_SHADER_CACHE_DISABLE", "true");
}

void catchInterrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // `nohup` ignores hang-ups on purpose.
        if (std::signal(number, noteInterrupt) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
    }
}

int interruptSignal() {
    return notedSignal;
}

ExitGuard::ExitGuard(std::function<void()> lastWords, int status) {
    guardedLastWords = std::move(lastWords);
    guardedStatus = status;
    std::atexit(runLastWords);
}

ExitGuard::~ExitGuard() {
    guardedLastWords = nullptr;
}

PipedProgram::PipedProgram(std::vector<std::string> arguments, Kept kept) {
    const std::array<int, 2> ends = makePipe();
    const std::array<int, 2> logEnds = makePipe();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, logEnds[1], kept == Kept::Errors ? STDERR_FILENO : STDOUT_FILENO);
    const int failure = spawn(process_, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    close(logEnds[1]);
    pipe_ = ends[1];
    logReader_ = std::jthread(collectLog, logEnds[0], std::ref(log_));
    if (failure != 0) {
        close(pipe_);
        failToStart(arguments.front(), failure);
    }
}

PipedProgram::~PipedProgram() {
    if (pipe_ < 0) return;
    kill(process_, SIGKILL);
    close(pipe_);
    waitForExit(process_);
}

bool PipedProgram::write(std::string_view bytes) {
    return writeFully(pipe_, bytes);
}

bool PipedProgram::hasEnded() const {
    siginfo_t ending{};
    return waitid(P_PID, id_t(process_), &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

PipedProgram::Outcome PipedProgram::finish() {
    close(std::exchange(pipe_, -1));
    const int status = waitForExit(process_);
    logReader_.join();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, std::move(log_)};
}

void startDetached(std::vector<std::string> arguments) {
    int process = -1;
    if (const int failure = spawn(process, arguments, nullptr)) failToStart(arguments.front(), failure);
    std::thread(waitForExit, process).detach();
}

bool writeFully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(std::size_t(written));
    }
    return true;
}

}  // namespace raywalk
