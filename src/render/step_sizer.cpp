#include "render/step_sizer.h"

#include <algorithm>
#include <cmath>

namespace raywalk {
namespace {

constexpr double kShortestStepSeconds = 0.005;
constexpr double kStepSeconds = 0.2;
constexpr double kLongestStepSeconds = 1.5;
// A GPU takes one pixel's samples in turn, so a step needs many pixels before it needs many samples.
constexpr double kBusyPixels = 1 << 16;

}  // namespace

int StepSizer::samplesAPass(double pixels, int wanted) const {
    return int(std::clamp(samples_ / std::clamp(pixels, 1.0, kBusyPixels), 1.0, double(wanted)));
}

void StepSizer::record(double samples, double seconds, double secondsLeft) {
    const double rate = samples / std::max(seconds, 1e-6);
    // A step lasts as long as its deepest ray tree, however few pixels it has, so a small one only idles the device.
    const double wanted = std::max(rate * kStepSeconds, std::min(kBusyPixels, rate * kLongestStepSeconds));
    // The next rows may cost far more than these, so steps shrink towards a deadline, and grow warily before one.
    const double next = std::min(wanted, rate * std::max(secondsLeft / 4, kShortestStepSeconds));
    const bool tooSmallToTell = samples < samples_ / 2 && next > samples;
    if (!tooSmallToTell) samples_ = std::min(next, samples * (std::isinf(secondsLeft) ? 8 : 2));
}

}  // namespace raywalk
