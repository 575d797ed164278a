#pragma once

#include "pack/packed_scene.h"

namespace raywalk {

// Just under the lowest point of the objects before `objectCount`, planes aside; 0 if there is none.
[[nodiscard]] float floorHeight(const PackedGeometry& geometry, std::size_t objectCount);

// Between the grid's fine lines: a power of ten.
[[nodiscard]] float gridStep(const Aabb& bounds);

// A HitRecord in the scene's terms.
struct HitPlace {
    std::uint32_t object = shader::kNone;
    // The triangle's number in the object's model; for a point, that of its cloud's first. kNone on an analytic shape.
    std::uint32_t triangle = shader::kNone;
    vec2 barycentrics{0};
};

[[nodiscard]] HitPlace placeOfHit(const PackedGeometry& geometry, const shader::HitRecord& hit);

}  // namespace raywalk
