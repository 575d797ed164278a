#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/math.h"

namespace raywalk {

enum class RayKind { Eye, Reflection, Refraction, Diffuse, Shadow };

// One ray of one sample, as the back end that traced it recorded it.
struct RayRecord {
    // Names the ray's place in the tree, and is the same on both back ends.
    std::uint32_t id = 0;
    int parent = -1;  // An index into the tree.
    RayKind kind = RayKind::Eye;
    int depth = 1;  // A shadow ray has that of the ray whose hit it leaves.
    vec3 origin{0};
    vec3 direction{0};
    bool hit = false;    // For a shadow ray: the light was blocked altogether.
    float distance = 0;  // To the hit or the light; infinite if there is neither.
    int object = -1;     // Indices into the scene; -1 where they do not apply.
    int material = -1;
    int light = -1;
    vec3 normal{0};
    float iorBefore = 1;  // On either side of the surface that was hit.
    float iorAfter = 1;
    vec3 weight{0};        // What light along this ray is multiplied by on its way to the eye.
    vec3 contribution{0};  // What it adds to the sample, without its children. All of them sum to the sample.
    std::optional<float> scatteredAt;  // The distance at which a medium sends its next ray on.
};

// Depth first, parents before children, in the same order on both back ends.
struct RayTree {
    std::vector<RayRecord> rays;
    vec3 color{0};
    bool truncated = false;  // There were more rays than are recorded.
};

}  // namespace raywalk
