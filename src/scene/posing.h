#pragma once

#include "scene/scene.h"

// A scene at a moment of a clip.
namespace raywalk {

struct ClipInfo {
    std::string name;
    float seconds = 0;
    std::shared_ptr<const Model> model;  // Null for the scene's own. Every object of this model plays it.
    std::uint32_t index = 0;             // Among the model's or the scene's.
};

// The scene's own, and then its models', in order.
[[nodiscard]] std::vector<ClipInfo> clipsOf(const Scene& scene);

[[nodiscard]] std::vector<std::string> clipNames(const Scene& scene);

// With its keyed values set, and each model's object told its time. The camera is left as it is. A time outside the
// clip gives its nearer end, and a clip that is not there the rest pose.
[[nodiscard]] Scene posedScene(Scene scene, Moment moment);

// Where the clip takes this camera: by the scene's own keys, or with the node of the model that it came from.
[[nodiscard]] Camera posedCamera(const Scene& scene, Moment moment, Camera camera);

// As sceneBounds(), for the whole of a clip.
[[nodiscard]] Aabb boundsOverClip(const Scene& scene, std::optional<int> clip);

// Keeps the scene's clips true when `count` items come to stand in place of the one at `index`.
void replaceTarget(Scene& scene, Channel::Target target, std::size_t index, std::size_t count);

}  // namespace raywalk
