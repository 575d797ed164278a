#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "scene/track.h"

namespace raywalk {

// Changes one value of one of the scene's items. It does nothing if that item or value is gone.
struct Channel {
    enum class Target { Node, Light, Material, Camera };

    Target target = Target::Node;
    std::uint32_t index = 0;
    std::string key;  // As scene/values.h names it.
    std::shared_ptr<const Track> track;

    bool operator==(const Channel& other) const {
        return target == other.target && index == other.index && key == other.key &&
               (track == other.track || *track == *other.track);
    }
};

// One of a scene's own clips.
struct Clip {
    std::string name;
    std::vector<Channel> channels;

    bool operator==(const Clip&) const = default;
};

// One of the clips of a scene and its models, and a time in it. Without a clip, the scene is at rest.
struct Moment {
    std::optional<int> clip;
    float seconds = 0;

    bool operator==(const Moment&) const = default;
};

}  // namespace raywalk
