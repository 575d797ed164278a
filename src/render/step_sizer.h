#pragma once

#include "core/math.h"

namespace raywalk {

// Sizes a render's steps from how long the last ones took: short enough to answer Ctrl+C and to end on time,
// and large enough to keep the device busy.
class StepSizer {
public:
    // Over all the pixels of the next step.
    [[nodiscard]] double samples() const { return samples_; }

    // How many of the `wanted` samples each of that many pixels takes before any takes more.
    [[nodiscard]] int samplesAPass(double pixels, int wanted) const;

    void record(double samples, double seconds, double secondsLeft = kInfinity);

private:
    double samples_ = 256;
};

}  // namespace raywalk
