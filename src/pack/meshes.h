#pragma once

#include <span>

#include "pack/packed_scene.h"
#include "scene/node.h"

namespace raywalk {

struct BlasUse {
    std::uint32_t blas = 0;
    mat4 modelFromBlas{1};
};

// Appends a model's BLASes. Parts are merged into one, since rays cross one BVH faster than many that overlap;
// only meshes that repeat enough to cost memory stay instances.
[[nodiscard]] std::vector<BlasUse> appendBlases(PackedGeometry& geometry, const Model& model);

// Only the faces that can be seen.
[[nodiscard]] Mesh wallMesh(const WallGrid& grid);

}  // namespace raywalk
