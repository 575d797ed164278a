#pragma once

#include <cstdint>
#include <vector>

namespace raywalk {

// The durations of the frames that were shown while the camera moved. Its memory does not grow with their number.
class FrameTimes {
public:
    // From showing one frame to showing the next, waits included.
    void add(double seconds);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    // To within 0.1 %; 0 without frames.
    [[nodiscard]] double percentileMs(double percent) const;

private:
    std::vector<std::uint32_t> histogram_;
    std::uint64_t count_ = 0;
};

}  // namespace raywalk
