#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace raywalk {

// The durations and sizes of the frames that were shown while the camera moved. Its memory has a bound.
class FrameTimes {
public:
    // From showing one frame to showing the next, waits included.
    void add(double seconds, std::size_t tracedPixels);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    // To within 0.1 %; 0 without frames.
    [[nodiscard]] double percentileMs(double percent) const;

    [[nodiscard]] std::size_t medianPixels() const;

private:
    std::map<std::size_t, std::uint64_t> framesByPixels_;
    std::vector<std::uint32_t> histogram_;
    std::uint64_t count_ = 0;
};

}  // namespace raywalk
