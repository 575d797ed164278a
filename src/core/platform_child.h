#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace raywalk {

struct ChildLimits {
    std::size_t bytes = 0;  // Beyond the program and its input; never more than the machine's memory.
    unsigned cpuSeconds = 0;
};

struct ChildOutcome {
    enum class End { Returned, OutOfMemory, OutOfTime, Crashed };
    End end = End::Crashed;
    std::string result;
};

// Work for another process, where it cannot harm this one. Windows has no fork(), so there the program starts again
// and looks the task up by its name. Hence a task is a global, and its work has nothing but its arguments. It must not
// use the thread pool, which a forked process lacks.
class ChildTask {
public:
    using Work = std::string (*)(std::string_view input, int variant);

    ChildTask(std::string_view name, Work work) noexcept : name_(name), work_(work), older_(newest_) { newest_ = this; }
    ChildTask(const ChildTask&) = delete;
    ChildTask& operator=(const ChildTask&) = delete;

    // Null if there is no such task.
    [[nodiscard]] static Work workNamed(std::string_view name) {
        const ChildTask* task = newest_;
        while (task != nullptr && task->name_ != name) task = task->older_;
        return task != nullptr ? task->work_ : nullptr;
    }

    // Programs that the work starts get its limits. Throws DeviceError if no process can be started.
    [[nodiscard]] ChildOutcome run(std::string_view input, const ChildLimits& limits, int variant = 0) const;

private:
    static inline const ChildTask* newest_ = nullptr;

    std::string_view name_;
    Work work_;
    const ChildTask* older_;
};

// A deadlock uses no CPU time, so a child also ends after this many times its limit. The factor is for a busy machine.
inline constexpr unsigned kChildClockSecondsPerCpuSecond = 20;

}  // namespace raywalk
