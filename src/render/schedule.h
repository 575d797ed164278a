#pragma once

#include <functional>

#include "render/film_subset.h"

namespace raywalk {

// What a render covers and when it is done. With neither `seconds` nor `noise`, the frame's settings say how many
// samples each pixel takes. Without `seconds`, a pixel's samples depend on its own cell alone, so shards and resumed
// renders give exactly the picture of one run.
struct StopCriteria {
    FilmSubset subset;
    std::optional<double> seconds;   // A coarse pass, then samples where they lower the noise most, for this long.
    std::optional<float> noise;      // A cell is done once CellEstimate::noise is no more than this.
    std::optional<int> sampleLimit;  // The most samples that a pixel takes under `seconds` or `noise`.
};

enum class Ending { Done, OutOfTime, Stopped };

// Called after each short step with the fraction that is done; it may read the film. Returning false stops the render.
using StepHook = std::function<bool(double done)>;

// Whether a frame under the criteria needs AovSet::variance.
[[nodiscard]] bool needsVariance(const RenderSettings& settings, const StopCriteria& criteria);

// What each pixel takes if the criteria need no variance.
[[nodiscard]] int plainSamples(const RenderSettings& settings);
// The frame with the criteria's subset, and the AOVs that they need.
[[nodiscard]] FrameParams paramsFor(FrameParams params, const StopCriteria& criteria);

// Starts the frame on a renderer that has its scene, goes on from `resumed` if given, and traces until the criteria are
// met.
Ending runSchedule(Renderer& renderer, const FrameParams& params, const StopCriteria& criteria = {},
                   const StepHook& onStep = {}, const Film* resumed = nullptr);

}  // namespace raywalk
