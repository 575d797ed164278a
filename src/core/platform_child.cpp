#include "core/platform_child.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/platform_process.h"

namespace raywalk {
namespace {

constexpr int kResultDescriptor = 3;
constexpr int kOutOfMemoryStatus = 86;

void lowerLimit(int resource, rlim_t soft) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(soft, limit.rlim_cur);
    setrlimit(resource, &limit);
}

void applyLimits(const ChildLimits& limits) {
    const auto pageBytes = std::size_t(sysconf(_SC_PAGESIZE));
    std::size_t mappedPages = 0;
    std::ifstream("/proc/self/statm") >> mappedPages;
    const std::size_t machineBytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * pageBytes;
    lowerLimit(RLIMIT_AS, mappedPages * pageBytes + std::min(limits.bytes, machineBytes));
    lowerLimit(RLIMIT_CPU, limits.cpuSeconds);
    // A deadlock uses no CPU time. The factor is for a busy machine.
    alarm(20 * limits.cpuSeconds);
}

// The parent's handlers, terminal and open files are none of the child's business.
void detachFromParent(int resultPipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_IGN);  // The parent decides.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    dup2(resultPipe, kResultDescriptor);
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
    closefrom(kResultDescriptor + 1);
}

[[noreturn]] void beChild(const std::function<std::string()>& work, const ChildLimits& limits, int resultPipe) {
    try {
        detachFromParent(resultPipe);
        applyLimits(limits);
        std::set_new_handler([] { _exit(kOutOfMemoryStatus); });  // Libraries swallow std::bad_alloc.
        _exit(writeFully(kResultDescriptor, work()) ? 0 : 1);
    } catch (...) {
        _exit(1);
    }
}

// Ends the child, if the parent fails first.
struct RunningChild {
    pid_t process = -1;
    int resultPipe = -1;

    int wait() {
        int status = 0;
        while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
        process = -1;
        return status;
    }
    ~RunningChild() {
        close(resultPipe);
        if (process < 0) return;
        kill(process, SIGKILL);
        wait();
    }
};

std::string readToEnd(int descriptor) {
    std::string bytes;
    std::array<char, 1 << 16> piece{};
    for (ssize_t count = 0; (count = read(descriptor, piece.data(), piece.size())) != 0;) {
        if (count < 0 && errno != EINTR) break;
        if (count > 0) bytes.append(piece.data(), std::size_t(count));
    }
    return bytes;
}

ChildOutcome::End endOf(int status) {
    using enum ChildOutcome::End;
    if (WIFEXITED(status))
        return status == 0 ? Returned : WEXITSTATUS(status) == kOutOfMemoryStatus ? OutOfMemory : Crashed;
    if (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM) return OutOfTime;
    return WTERMSIG(status) == SIGKILL ? OutOfMemory : Crashed;  // The kernel's way to get memory back.
}

[[noreturn]] void failToStartChild(int cause) {
    throw DeviceError(std::string("no process can be started: ") + std::strerror(cause));
}

}  // namespace

ChildOutcome runInChild(const std::function<std::string()>& work, const ChildLimits& limits) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) failToStartChild(errno);
    RunningChild child{fork(), ends[0]};
    const int cause = errno;
    if (child.process == 0) beChild(work, limits, ends[1]);
    close(ends[1]);
    if (child.process < 0) failToStartChild(cause);
    std::string result = readToEnd(child.resultPipe);
    return {endOf(child.wait()), std::move(result)};
}

}  // namespace raywalk
