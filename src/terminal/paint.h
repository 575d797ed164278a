#pragma once

#include "render/renderer.h"
#include "terminal/look.h"

namespace raywalk {

// The scene as this style needs it traced.
[[nodiscard]] Scene terminalScene(Scene scene, const Look& look);

// The frame that fills so many cells, each `cellAspect` times as high as wide, in this style.
[[nodiscard]] FrameParams terminalParams(const Scene& scene, const Camera& camera, const Look& look, Size cells,
                                         float cellAspect);

// Draws the film of such a frame, whose picture may be smaller than it asked for.
[[nodiscard]] Cells paint(const Scene& scene, const FrameParams& params, const Film& film, const Look& look,
                          Size cells);

}  // namespace raywalk
