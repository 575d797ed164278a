#include "formats/setup/defaults.h"

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "formats/assets/texture_cache.h"
#include "scene/animation/posing.h"

namespace raywalk {
Sky environmentSky(std::string_view environment, LoadedScene& loaded) {
    if (environment == "none") return {};
    if (environment == "studio") return {.kind = SkyKind::Studio, .ambient = 1};
    const std::filesystem::path& file = loaded.files.emplace_back(environment);
    return {.kind = SkyKind::Image, .image = readTexture(file, loaded.assets.get()), .ambient = 1};
}

void useSunnySky(Scene& scene, SkyKind kind, SunAngles sun, const std::optional<PlaceAndTime>& when) {
    for (std::size_t index = scene.lights.size(); index-- > 0;) {
        if (!scene.lights[index].is<DirectionalLight>()) continue;
        scene.lights.erase(index);
    }
    if (!scene.sky.hasSun()) {
        scene.sky = {.kind = kind, .ambient = 1};
        if (kind == SkyKind::Daylight) scene.sky.ground = kMeadow;
    }
    scene.sky.sun = sun;
    scene.sky.when = when;
}

void frameScene(Scene& scene) {
    const Aabb bounds = boundsOverClip(scene, scene.settings.clipTime.clip);
    if (bounds.empty()) return;
    const vec3 extent = bounds.extent();
    // A three-quarter view, which turns towards the broad side of a flat model.
    vec3 toEye(-0.42f, 0.3f, 0.86f);
    if (extent.y < 0.1f * std::min(extent.x, extent.z)) toEye.y = 0.9f;
    if (extent.x < 0.1f * std::min(extent.y, extent.z)) toEye = {-0.86f, 0.3f, 0.42f};
    toEye = glm::normalize(toEye);

    Camera& camera = scene.camera;
    camera.eye = toEye;
    camera.lookAt = vec3(0);
    camera.up = {0, 1, 0};
    const CameraAxes axes = cameraAxes(camera);
    Camera lens = camera;
    if (lens.projection == Projection::Panorama) lens.projection = Projection::Perspective;
    const ScreenWindow window = cameraWindow(lens, scene.settings.size);
    const float fill = scene.settings.floor ? 0.74f : 0.92f;  // The shadow needs room too.
    float distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 offset = extent * (vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5f);
        const float fitDistance = std::max(std::abs(glm::dot(offset, axes.right)) / window.right,
                                           std::abs(glm::dot(offset, axes.up)) / window.top);
        distance = std::max(distance, glm::dot(offset, toEye) + fitDistance / fill);
    }
    // A file must be able to hold the camera, and floats to tell its two points apart.
    constexpr float kMax = limits::kCoordinate;
    camera.lookAt = glm::clamp(bounds.center(), -0.99f * kMax, 0.99f * kMax);
    camera.focusDistance = std::clamp(distance > 0 ? distance : 1, 1e-5f * glm::length(camera.lookAt), kMax);
    camera.eye = glm::clamp(camera.lookAt + toEye * camera.focusDistance, -kMax, kMax);
}

void addDaylight(Scene& scene) {
    // High enough to reach the floor of a courtyard, and from the left of the framed view, which shows form.
    scene.lights.push_back({.name = "sun",
                            .source = DirectionalLight{},
                            .color = {1, 0.93f, 0.8f},
                            .intensity = 2.9f,
                            .direction = {0.62f, -1, -0.14f}});
    scene.sky = {.kind = SkyKind::Gradient,
                 .color = {0.38f, 0.47f, 0.66f},
                 .horizon = {0.72f, 0.72f, 0.72f},
                 .ground = {0.2f, 0.185f, 0.17f},
                 .ambient = 0.6f};
}

void applyDefaults(LoadedScene& loaded, std::string_view environment) {
    if (!environment.empty()) {
        loaded.scene.sky = environmentSky(environment, loaded);
    } else if (loaded.wantsLight) {
        addDaylight(loaded.scene);
    }
    if (loaded.wantsCamera) frameScene(loaded.scene);
    loaded.wantsCamera = loaded.wantsLight = false;
}

}  // namespace raywalk
