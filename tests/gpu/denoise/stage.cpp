#include "stage.h"

#include "cpu/cpu_renderer.h"
#include "engine/output/picture.h"
#include "formats/load.h"
#include "image/compare.h"
#include "support/films.h"

namespace raywalk::test {

Scene roomScene() {
    const char* const text = R"({
      "raywalk": 1,
      "camera": {"eye": [0, 2, 5], "look_at": [0, 0.7, 0], "fov": 40},
      "render": {"size": [96, 64], "integrator": "path", "depth": 4, "samples": 32},
      "sky": {"type": "color", "color": 0.4},
      "lights": [{"type": "ball", "position": [3, 4, 3], "radius": 1.5, "intensity": 50}],
      "materials": {
        "ball": {"color": [0.8, 0.15, 0.1]},
        "wall": {"color": 0.7},
        "tiles": {"diffuse": {"checker": [0.8, 0.15], "size": [0.5, 0, 0.5]}}
      },
      "objects": [
        {"type": "sphere", "center": [0, 0.7, 0.5], "radius": 0.7, "material": "ball"},
        {"type": "plane", "point": [0, 0, -1.2], "normal": [0, 0, 1], "material": "wall"},
        {"type": "plane", "normal": [0, 1, 0], "material": "tiles"}
      ]
    })";
    return parseScene("room.json", text).scene;
}

Scene mirrorScene() {
    Scene scene = roomScene();
    scene.settings.integrator = Integrator::Whitted;
    std::get<BallLight>(scene.lights.edit(0).source).radius = 0;
    for (std::size_t index = 0; index < scene.materials.size(); ++index) {
        Material& material = scene.materials.edit(index);
        if (material.name != "wall") continue;
        material.color = vec3(0);
        material.classic.mirror = vec3(0.9f);
    }
    return scene;
}

Scene roomInMirrorScene() {
    Scene scene = roomScene();
    scene.materials.push_back({.kind = MaterialKind::Pbr, .color = vec3(0.9f), .pbr = {.metallic = 1, .roughness = 0}});
    scene.nodes.push_back({.shape = Quad{{-2, 0.5f, 4.5f}, {4, 0, 0}, {0, 2.5f, 0}},
                           .material = std::uint32_t(scene.materials.size() - 1)});
    scene.camera.eye = {0, 2, 4};
    scene.camera.lookAt = {0, 0.7f, 9};
    return scene;
}

Camera sidestepped(Camera camera, float distance) {
    camera.eye.x += distance;
    camera.lookAt.x += distance;
    return camera;
}

Film filmOnCpu(const Scene& scene, int samples, AovSet aovs) {
    Scene sampled = scene;
    sampled.settings.samples = samples;
    return filmOf(*makeCpuRenderer(), sampled, aovs);
}

Image8 truthOf(const Scene& scene) {
    Scene other = scene;
    other.settings.seed = 77;
    if (scene.settings.integrator != Integrator::Path) return toneMapped(filmOnCpu(other, 16), scene.settings);
    // The noise that is left would hide half of what the tests measure.
    other.settings.denoise = true;
    return ldrImageOf({filmOnCpu(other, 96, kDenoiserAovs), other.settings}, Denoiser::Builtin);
}

double meanError(const Image8& first, const Image8& second) {
    return compare(first, second).meanError;
}

}  // namespace raywalk::test
