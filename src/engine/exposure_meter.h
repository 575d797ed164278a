#pragma once

#include "render/renderer.h"

namespace raywalk {

// Automatic exposure. It traces a tiny picture of its own on the CPU, so parts, regions and both back ends agree.
class ExposureMeter {
public:
    // The stops that bring the view's logarithmic mean to middle grey (Reinhard et al. 2002); 0 if the frame's settings
    // do not ask for that. The sky counts for little.
    [[nodiscard]] float stopsFor(const Scene& scene, const FrameParams& params);

private:
    std::unique_ptr<Renderer> renderer_;
    Scene scene_;
};

}  // namespace raywalk
