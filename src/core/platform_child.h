#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace raywalk {

struct ChildLimits {
    std::size_t bytes = 0;  // Beyond what this process has; never more than the machine's memory.
    unsigned cpuSeconds = 0;
};

struct ChildOutcome {
    enum class End { Returned, OutOfMemory, OutOfTime, Crashed };
    End end = End::Crashed;
    std::string result;
};

// Runs `work` in a copy of this process, which it cannot harm, and brings back what it returns. The copy has only the
// calling thread, so `work` must not use the thread pool. Throws DeviceError if there can be no copy.
[[nodiscard]] ChildOutcome runInChild(const std::function<std::string()>& work, const ChildLimits& limits);

}  // namespace raywalk
