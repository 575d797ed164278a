#include "render/frame_times.h"

#include <algorithm>
#include <cmath>

namespace raywalk {
namespace {

// Bins of equal ratio, from 0.01 ms to 80 minutes.
constexpr double kShortestMs = 0.01;
constexpr double kLogBinRatio = 0.002;  // So that a percentile is right to 0.2 %.
constexpr std::size_t kTimeBins = 10'000;

}  // namespace

void FrameTimes::add(double seconds, std::size_t tracedPixels) {
    ++framesByPixels_[tracedPixels];
    histogram_.resize(kTimeBins);
    const double bin = std::log(std::max(1000 * seconds / kShortestMs, 1.0)) / kLogBinRatio;
    ++histogram_[std::min(std::size_t(std::lround(bin)), kTimeBins - 1)];
    ++count_;
}

std::size_t FrameTimes::medianPixels() const {
    std::uint64_t seen = 0;
    for (const auto& [pixels, frames] : framesByPixels_) {
        seen += frames;
        if (2 * seen >= count_) return pixels;
    }
    return 0;
}

double FrameTimes::percentileMs(double percent) const {
    const double rank = std::max(1.0, std::ceil(percent * double(count_) / 100));
    double seen = 0;
    for (std::size_t bin = 0; bin < histogram_.size(); ++bin) {
        seen += histogram_[bin];
        if (seen >= rank) return kShortestMs * std::exp(double(bin) * kLogBinRatio);
    }
    return 0;
}

}  // namespace raywalk
