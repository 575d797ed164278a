#pragma once

#include "engine/callbacks.h"
#include "engine/output/picture.h"
#include "render/frame_pacer.h"  // For interactive front ends, which trace a frame at a time.
#include "render/schedule.h"

namespace raywalk {

struct RenderOptions {
    StopCriteria criteria;  // Of one part; StillRender renders several.
    bool aovs = false;      // Keeps albedo, normal and depth in the film.
};

// Renders the scene's camera and settings on a renderer that has the scene. A render that is stopped gives the picture
// so far. Warns of samples that were not finite.
[[nodiscard]] RenderedFrame render(Renderer& renderer, const Scene& scene, const RenderOptions& options = {},
                                   const Progress& progress = {}, const Log& log = {});

// As render(), with motion blur between states that no clip holds. sceneAt(offset) is the scene at that many frames
// from its own moment. The renderer is left with any of those.
[[nodiscard]] RenderedFrame renderBlurred(Renderer& renderer, const Scene& scene,
                                          const std::function<Scene(float)>& sceneAt, const Progress& progress = {},
                                          const Log& log = {});

}  // namespace raywalk
