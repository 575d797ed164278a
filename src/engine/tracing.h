#pragma once

#include "engine/render.h"
#include "engine/truth/ground_truth.h"

// The steps that render(), stills and animations share.
namespace raywalk {

// With the AOVs that denoising needs, and the surface AOVs if they are wanted for themselves. It meters the exposure,
// if the scene asks for that.
[[nodiscard]] FrameParams frameParamsOf(const Scene& scene, bool wantsAovs);

// One frame earlier in the scene's clip.
[[nodiscard]] EarlierFrame frameBefore(const Scene& scene);

// Throws InputError if it reaches outside the picture.
void checkRegion(const FilmSubset& subset, Size size);

[[nodiscard]] StepHook stepHookFor(const Progress& progress);

// Warns of the bad samples that the renderer has counted since `before`.
void warnOfBadSamples(const Renderer& renderer, const Statistics& before, const Log& log);

}  // namespace raywalk
