#include "core/platform_child.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/posix/system.h"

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
    const std::size_t machineBytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * pageBytes;
    lowerLimit(RLIMIT_AS, posix::mappedBytes() + std::min(limits.bytes, machineBytes));
    lowerLimit(RLIMIT_CPU, limits.cpuSeconds);
    alarm(kChildClockSecondsPerCpuSecond * limits.cpuSeconds);
}

// closefrom() is missing from macOS, and from glibc before 2.34.
void closeOtherDescriptors() {
    std::vector<int> descriptors;
    std::error_code failure;
    for (const auto& entry : std::filesystem::directory_iterator(posix::descriptorFolder(), failure))
        descriptors.push_back(std::stoi(entry.path().filename()));
    for (const int descriptor : descriptors) {
        if (descriptor > kResultDescriptor) close(descriptor);
    }
}

// The parent's handlers, terminal and open files are none of the child's business.
void detachFromParent(int resultPipe) {
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_IGN);  // The parent decides.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    dup2(resultPipe, kResultDescriptor);
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
    closeOtherDescriptors();
    posix::becomeDisposable();
}

[[noreturn]] void beChild(const std::function<std::string()>& work, const ChildLimits& limits, int resultPipe) {
    try {
        detachFromParent(resultPipe);
        applyLimits(limits);
        std::set_new_handler([] { _exit(kOutOfMemoryStatus); });  // Libraries swallow std::bad_alloc.
        _exit(posix::writeFully(kResultDescriptor, work()) ? 0 : 1);
    } catch (...) {
        _exit(1);
    }
}

// Ends the child, if the parent fails first.
struct RunningChild {
    pid_t process = -1;
    int resultPipe = -1;

    int wait() { return posix::waitForExit(std::exchange(process, -1)); }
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

ChildOutcome ChildTask::run(std::string_view input, const ChildLimits& limits, int variant) const {
    const std::array<int, 2> ends = posix::makePipe();
    RunningChild child{fork(), ends[0]};
    const int cause = errno;
    if (child.process == 0) beChild([&] { return work_(input, variant); }, limits, ends[1]);
    close(ends[1]);
    if (child.process < 0) failToStartChild(cause);
    std::string result = readToEnd(child.resultPipe);
    return {endOf(child.wait()), std::move(result)};
}

}  // namespace raywalk
