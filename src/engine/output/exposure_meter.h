#pragma once

#include "render/renderer.h"

namespace raywalk {

// Automatic exposure. It traces a tiny picture of its own on the CPU, so shards, regions and both back ends agree.
class ExposureMeter {
public:
    // The stops that bring the logarithmic mean (Reinhard et al. 2002) of the light that falls on the view's surfaces
    // to that of a bright day; 0 if the frame's settings do not ask for that. The sky counts for little, and black for
    // nothing.
    [[nodiscard]] float stopsFor(const Scene& scene, const FrameParams& params);

private:
    std::unique_ptr<Renderer> renderer_;
    Scene scene_;
};

// 0, unless the scene's lights burn out most of what they light in its camera's view; then the stops that suit them.
// It looks at the rest pose with Whitted's integrator, so that neither the moment nor the settings change it.
[[nodiscard]] float stopsForOwnLights(Scene scene);

}  // namespace raywalk
