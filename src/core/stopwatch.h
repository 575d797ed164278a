#pragma once

#include <chrono>

#include "core/platform.h"

namespace raywalk {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(monotonicTime() - start_).count(); }

private:
    std::chrono::nanoseconds start_ = monotonicTime();
};

}  // namespace raywalk
