// The child is this program again, or rundll32 if this code is in a library. Its arguments name the task and its
// limits; it reads the input from a pipe, and writes the result to another.
#include "core/platform_child.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <new>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/windows/spawn.h"

#include <psapi.h>

namespace raywalk {
namespace {

constexpr std::string_view kChildFlag = "--child-task";
constexpr DWORD kCrashedStatus = 1, kOutOfMemoryStatus = 86, kOutOfTimeStatus = 87;
constexpr std::size_t kProgramBytes = 64 << 20;  // What a process commits before it does any work, with room to spare.
constexpr std::int64_t kTicksPerSecond = 10'000'000;

[[noreturn]] void endChild(DWORD status) {
    TerminateProcess(GetCurrentProcess(), status);
    std::abort();
}

std::size_t committedBytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters));
    return counters.PagefileUsage;
}

std::int64_t cpuTicks() {
    FILETIME made{}, ended{}, kernel{}, user{};
    GetProcessTimes(GetCurrentProcess(), &made, &ended, &kernel, &user);
    const auto ticks = [](FILETIME time) { return std::int64_t(time.dwHighDateTime) << 32 | time.dwLowDateTime; };
    return ticks(kernel) + ticks(user);
}

// A job's time is checked only every few seconds, and has no limit by the clock. Wine enforces none of a job's limits.
// The work ends the process itself, so if its thread ends, that has run out of stack.
[[noreturn]] void runWatched(std::function<void()> work, const ChildLimits& limits) {
    constexpr std::size_t kStackBytes = 8 << 20;  // As on Linux.
    const std::size_t maxBytes = committedBytes() + limits.bytes;
    const auto start = [](void* function) -> DWORD {
        (*static_cast<std::function<void()>*>(function))();
        return 0;
    };
    HANDLE worker = CreateThread(nullptr, kStackBytes, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    for (const Stopwatch clock; WaitForSingleObject(worker, 10) == WAIT_TIMEOUT;) {
        if (committedBytes() > maxBytes) endChild(kOutOfMemoryStatus);
        if (cpuTicks() > limits.cpuSeconds * kTicksPerSecond ||
            clock.seconds() > kChildClockSecondsPerCpuSecond * limits.cpuSeconds) {
            endChild(kOutOfTimeStatus);
        }
    }
    endChild(kCrashedStatus);
}

[[noreturn]] void beChild(ChildTask::Work work, int variant, std::size_t inputBytes, const ChildLimits& limits) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { endChild(kCrashedStatus); });
    std::set_new_handler([] { endChild(kOutOfMemoryStatus); });  // Libraries swallow std::bad_alloc.
    // What a library prints must not get into the result.
    HANDLE result = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE), GetCurrentProcess(), &result, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    (void)std::freopen("NUL", "w", stdout);
    std::string input(inputBytes, '\0');
    DWORD count = 0;
    for (std::size_t done = 0; done < inputBytes; done += count) {
        const auto wanted = DWORD(std::min<std::size_t>(inputBytes - done, 1 << 20));
        if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), &input[done], wanted, &count, nullptr)) endChild(kCrashedStatus);
    }
    runWatched(
        [&] {
            try {
                endChild(win32::writeFully(result, work(input, variant)) ? 0 : kCrashedStatus);
            } catch (...) {
                endChild(kCrashedStatus);
            }
        },
        limits);
}

// It holds the child and what that starts, and ends them when it is closed, as it is when this process dies.
win32::Handle limitingJob(std::size_t bytes, unsigned cpuSeconds) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_PROCESS_TIME |
                                              JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = cpuSeconds * kTicksPerSecond;
    limits.ProcessMemoryLimit = bytes;
    win32::Handle job(CreateJobObjectW(nullptr, nullptr));
    if (!job || !SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits)))
        throw DeviceError("no process can be started: " + win32::errorText(GetLastError()));
    return job;
}

win32::Handle startChild(const std::string& arguments, std::array<HANDLE, 3> streams, HANDLE job) {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<const wchar_t*>(&kChildFlag), &own);
    std::filesystem::path program = win32::fileOf(own);
    std::wstring line = L'"' + program.native() + L'"';
    if (own != GetModuleHandleW(nullptr)) {
        program = win32::textFrom(GetSystemDirectoryW) + L"\\rundll32.exe";
        line = L"rundll32 " + line + L",raywalkChildTask";
    }
    return win32::spawn(program, line + win32::wide(' ' + arguments), streams, DETACHED_PROCESS, job);
}

ChildOutcome::End endOf(DWORD status) {
    using enum ChildOutcome::End;
    if (status == kOutOfTimeStatus || status == ERROR_NOT_ENOUGH_QUOTA) return OutOfTime;  // The latter is the job's.
    return status == 0 ? Returned : status == kOutOfMemoryStatus ? OutOfMemory : Crashed;
}

}  // namespace

ChildOutcome ChildTask::run(std::string_view input, const ChildLimits& limits, int variant) const {
    MEMORYSTATUSEX machine{sizeof(machine)};
    GlobalMemoryStatusEx(&machine);
    const std::size_t bytes = std::min<std::size_t>(limits.bytes, machine.ullTotalPhys);
    const win32::Handle job = limitingJob(kProgramBytes + input.size() + bytes, limits.cpuSeconds);
    win32::Pipe toChild, fromChild;
    const win32::Handle process =
        startChild(fmt::format("{} {} {} {} {} {}", kChildFlag, name_, variant, input.size(), bytes, limits.cpuSeconds),
                   {toChild.reading.get(), fromChild.writing.get()}, job.get());
    if (!process) throw DeviceError("no process can be started: " + win32::errorText(GetLastError()));
    toChild.reading.reset();
    fromChild.writing.reset();
    (void)win32::writeFully(toChild.writing.get(), input);  // If the child has ended, its status says why.
    std::string result = win32::readToEnd(fromChild.reading.get());
    return {endOf(win32::exitCodeOf(process.get())), std::move(result)};
}

void win32::serveChildTask(std::span<const std::string> arguments) {
    if (arguments.size() != 6 || arguments[0] != kChildFlag) return;
    const auto number = [&](std::size_t index) { return std::strtoull(arguments[index].c_str(), nullptr, 10); };
    if (const ChildTask::Work work = ChildTask::workNamed(arguments[1]))
        beChild(work, int(number(2)), number(3), {number(4), unsigned(number(5))});
}

}  // namespace raywalk

// What rundll32 calls.
extern "C" __declspec(dllexport) void CALLBACK raywalkChildTask(HWND, HINSTANCE, char* commandLine, int) {
    std::vector<std::string> arguments;
    std::istringstream words(commandLine);
    for (std::string word; words >> word;) arguments.push_back(word);
    raywalk::win32::serveChildTask(arguments);
    ExitProcess(1);
}
