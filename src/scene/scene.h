#pragma once

#include "scene/camera.h"
#include "scene/graph/collection.h"
#include "scene/graph/node.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/settings.h"
#include "scene/unit.h"

namespace raywalk {

// What every format becomes. Copies are cheap, and share their models, images and unchanged items.
// validate() says what a renderer needs of it.
struct Scene {
    Camera camera;
    RenderSettings settings;
    Rules rules;
    Collection<Material> materials;
    Collection<Node> nodes;  // A tree, depth first: a group's children follow it, one deeper. See scene/graph/tree.h.
    Collection<Light> lights;
    vec3 ambient{0};
    Sky sky;
    std::optional<Fog> fog;
    std::vector<Wave> waves;
    std::optional<LengthUnit> unit;  // Of its lengths. It changes no picture.
    Navigation navigation;
    std::vector<Bookmark> bookmarks;
    CameraPath cameraPath;
    std::vector<Clip> clips;  // See scene/animation/posing.h.
    // The clips that came with included scenes. They are not the file's own, and are numbered after its models'.
    std::vector<Clip> includedClips;

    bool operator==(const Scene&) const = default;
};

// The box of all that is shown, except planes, which have no end.
[[nodiscard]] Aabb sceneBounds(const Scene& scene);

}  // namespace raywalk
