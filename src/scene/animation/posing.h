#pragma once

#include "scene/scene.h"

// A scene at a moment of a clip.
namespace raywalk {

struct ClipInfo {
    std::string name;
    float seconds = 0;
    std::shared_ptr<const Model> model;  // Null for a scene's. Every object of this model plays it.
    std::uint32_t index = 0;             // Among the model's, the scene's own or the included ones.
    bool included = false;
};

// The scene's own clips, then its models', and then the clips of included scenes.
[[nodiscard]] std::vector<ClipInfo> clipsOf(const Scene& scene);

[[nodiscard]] std::vector<std::string> clipNames(const Scene& scene);

// With its keyed values set, and each model's object told its time. The camera is left as it is. A time outside the
// clip gives its nearer end, and a clip that is not there the rest pose.
[[nodiscard]] Scene posedScene(Scene scene, ClipTime clipTime);

// Only the nodes, with no model's clip started.
[[nodiscard]] Collection<Node> posedNodes(const Scene& scene, ClipTime clipTime);

// Where the clip takes this camera: by the scene's own keys, or with the node of the model that it came from.
[[nodiscard]] Camera posedCamera(const Scene& scene, ClipTime clipTime, Camera camera);

// As sceneBounds(), for the whole of a clip.
[[nodiscard]] Aabb boundsOverClip(const Scene& scene, std::optional<int> clip);

// Finds the items that a scene's channels name.
class ChannelTargets {
public:
    // No item may come or go while this lives.
    explicit ChannelTargets(const Scene& scene)
        : nodes_(scene.nodes), lights_(scene.lights), materials_(scene.materials) {}

    // In its list; nothing if it is gone.
    [[nodiscard]] std::optional<std::size_t> indexOf(const Channel& channel);

private:
    ItemFinder<Node> nodes_;
    ItemFinder<Light> lights_;
    ItemFinder<Material> materials_;
};

// Takes channels out of the scene's own clips and the included ones.
template <typename Test>
void eraseChannels(Scene& scene, const Test& isErased) {
    for (std::vector<Clip>* clips : {&scene.clips, &scene.includedClips}) {
        for (Clip& clip : *clips) std::erase_if(clip.channels, isErased);
    }
}

// Makes the included clips the scene's own, as in a file that spells the whole scene out. The same clip stays chosen.
void adoptIncludedClips(Scene& scene);

}  // namespace raywalk
