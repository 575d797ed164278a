#pragma once

#include "cli/picture.h"
#include "render/schedule.h"

namespace raywalk {

// What the flags ask of one picture, `spentSeconds` into its time. Throws InputError if the region is outside it.
[[nodiscard]] Goal goalOf(const Options& options, const RenderSettings& settings, double spentSeconds);

// Runs the schedule with a progress bar, until it ends or the program is interrupted. `onStep` follows each step.
Ending traceWithProgress(Renderer& renderer, const FrameParams& params, const Goal& goal, std::string_view label,
                         const std::function<void()>& onStep = {}, const Film* resumed = nullptr);

void warnOfBadSamples(const Statistics& statistics);

// The film, as a picture of its region alone. A time limit may have left pixels without a sample; they are filled in.
[[nodiscard]] Exposure finishedExposure(Film film, const RenderSettings& settings, const Coverage& coverage,
                                        bool timed);

}  // namespace raywalk
