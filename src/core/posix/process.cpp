#include "core/platform_process.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <future>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/posix/system.h"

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

void collectLog(int descriptor, std::string& log) {
    std::array<char, 4096> piece{};
    for (ssize_t count = 0;
         (count = read(descriptor, piece.data(), piece.size())) != 0 && (count > 0 || errno == EINTR);) {
        if (count > 0 && log.size() < PipedProgram::kMaxLogBytes) log.append(piece.data(), std::size_t(count));
    }
    close(descriptor);
}

int spawn(int& process, std::vector<std::string>& arguments, const posix_spawn_file_actions_t* actions) {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    return posix_spawnp(&process, words[0], actions, nullptr, words.data(), posix::environment());
}

[[noreturn]] void failToStart(const std::string& program, int failure) {
    throw InputError(program + " cannot be started: " + std::strerror(failure) + "; is it installed?");
}

}  // namespace

std::int64_t currentProcess() {
    return getpid();
}

std::vector<std::string> startProgram(int count, char** words) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    posix::prepareForDrivers(words);
    return {words + 1, words + count};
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

struct PipedProgram::State {
    int process = -1;
    int pipe = -1;
    std::string log;
    std::future<void> logReader;
};

PipedProgram::PipedProgram(std::vector<std::string> arguments, Kept kept) : state_(std::make_unique<State>()) {
    const std::array<int, 2> ends = posix::makePipe();
    const std::array<int, 2> logEnds = posix::makePipe();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, logEnds[1], kept == Kept::Errors ? STDERR_FILENO : STDOUT_FILENO);
    const int failure = spawn(state_->process, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    close(logEnds[1]);
    state_->pipe = ends[1];
    state_->logReader = std::async(std::launch::async, collectLog, logEnds[0], std::ref(state_->log));
    if (failure != 0) {
        close(state_->pipe);
        failToStart(arguments.front(), failure);
    }
}

PipedProgram::~PipedProgram() {
    if (state_->pipe < 0) return;
    kill(state_->process, SIGKILL);
    close(state_->pipe);
    posix::waitForExit(state_->process);
}

bool PipedProgram::write(std::string_view bytes) {
    return posix::writeFully(state_->pipe, bytes);
}

bool PipedProgram::hasEnded() const {
    siginfo_t ending{};
    return waitid(P_PID, id_t(state_->process), &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0;
}

PipedProgram::Outcome PipedProgram::finish() {
    close(std::exchange(state_->pipe, -1));
    int status = posix::waitForExit(state_->process);
    state_->logReader.get();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, std::move(state_->log)};
}

void posix::startDetached(std::vector<std::string> arguments) {
    int process = -1;
    if (const int failure = spawn(process, arguments, nullptr)) failToStart(arguments.front(), failure);
    std::thread(waitForExit, process).detach();
}

int posix::waitForExit(int process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

bool posix::writeFully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(std::size_t(written));
    }
    return true;
}

}  // namespace raywalk
