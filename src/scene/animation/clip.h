#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/math.h"
#include "scene/animation/track.h"
#include "scene/graph/collection.h"

namespace raywalk {

// Changes one value of one item over time. It does nothing if that item or value is gone.
struct Channel {
    enum class Target { Node, Light, Material, Camera };

    Target target = Target::Node;
    // In a scene's clip, the item's id; 0 for the camera. A model never changes, so its own clips use its numbers: of
    // the node, of the material among the model's, or of the light or camera in the file.
    ItemId item = 0;
    std::string key;  // As scene/animation/values.h names it. A model's nodes also take kVisibleKey and kWeightsKey.
    std::shared_ptr<const Track> track;
    std::shared_ptr<const Track> gain;  // Multiplies the value, unless it is null.
    std::uint32_t firstWeight = 0;      // The morph target that the first number of kWeightsKey is for.

    [[nodiscard]] std::vector<float> valueAt(float seconds, std::vector<float> reused = {}) const;  // See Track::at().
    [[nodiscard]] float lastKeySeconds() const;
    // Whether it sets a node's translation, quaternion or scale.
    [[nodiscard]] bool placesNode() const;
    bool operator==(const Channel& other) const;
};

inline constexpr std::array<const char*, 3> kPlacementKeys{"translate", "quaternion", "scale"};
inline constexpr const char* kVisibleKey = "visible";
inline constexpr const char* kWeightsKey = "weights";

[[nodiscard]] Channel makeChannel(Channel::Target target, ItemId item, std::string key, Track track,
                                  std::uint32_t firstWeight = 0);

// The channel with each key's value taken through an affine map. `linear` and `shift` act on values of three numbers;
// any other value is multiplied by linear[0][0].
[[nodiscard]] Channel withMappedKeys(Channel channel, const glm::dmat3& linear, glm::dvec3 shift = glm::dvec3(0));

// A scene's or a model's.
struct Clip {
    std::string name;
    std::vector<Channel> channels;
    float seconds = 0;  // A model's clip has its length here. A scene's lasts until the last key that has an effect.

    bool operator==(const Clip&) const = default;
};

// One of the clips of a scene and its models, and a time in it. Without a clip, the scene is at rest.
struct ClipTime {
    std::optional<int> clip;
    float seconds = 0;

    bool operator==(const ClipTime&) const = default;
};

}  // namespace raywalk
