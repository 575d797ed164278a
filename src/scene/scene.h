#pragma once

#include "scene/camera.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/object.h"
#include "scene/settings.h"

namespace raywalk {

// What every format becomes. A plain value: copies share their models and images.
// Every number is finite and every index is in range; loaders and edits see to that.
struct Scene {
    Camera camera;
    RenderSettings settings;
    Rules rules;
    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Light> lights;
    vec3 ambient{0};
    Sky sky;
    std::optional<Fog> fog;
    std::vector<Wave> waves;
    Navigation navigation;
    std::vector<Bookmark> bookmarks;
    CameraPath cameraPath;

    bool operator==(const Scene&) const = default;
};

// Of everything but planes.
[[nodiscard]] Aabb sceneBounds(const Scene& scene);

}  // namespace raywalk
