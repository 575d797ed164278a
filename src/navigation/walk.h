#pragma once

#include "cpu/scene_probe.h"

namespace raywalk {

// An upright cylinder that hangs from the eye.
struct Body {
    vec3 up{0, 1, 0};
    float eyeHeight = 1.7f;
    float radius = 0.3f;
    std::optional<float> ground;  // The height along `up` of an endless floor that rays do not meet.
};

// Where the eye ends up after a level stride that takes this long. It slides along walls, climbs steps of up to a
// third of its height, and sinks to the floor; over nothing it keeps its height. Every move of the eye follows a ray
// that was found clear, so no stride is long enough to pass through a surface.
[[nodiscard]] vec3 walked(const SceneProbe& probe, const Body& body, vec3 eye, vec3 stride, float seconds);

}  // namespace raywalk
