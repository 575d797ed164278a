#pragma once

#include "render/renderer.h"

namespace raywalk::test {

// All the scene's samples in one call, with no scheduler.
[[nodiscard]] inline Film filmOf(Renderer& renderer, const Scene& scene, AovSet aovs = {}) {
    renderer.setScene(scene);
    renderer.startFrame({scene.camera, scene.settings, aovs});
    renderer.trace({0, 0, scene.settings.size.width, scene.settings.size.height}, scene.settings.samples);
    return renderer.readFilm();
}

}  // namespace raywalk::test
