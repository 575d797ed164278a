#pragma once

#include <string_view>

#include "cpu/embree_scene.h"
#include "scene/scene.h"

namespace raywalk {

struct RaySet {
    std::string_view kind;
    bool anyHit = false;
    std::vector<Segment> rays;
};

// The camera's rays, in the tiles in which the shader takes them; from each of their hits, one ray to the first
// light; and one in a random direction, cosine weighted. A kind that has no rays is left out.
[[nodiscard]] std::vector<RaySet> raySetsOf(const Scene& scene, const PackedScene& packed, const EmbreeScene& embree);

}  // namespace raywalk
