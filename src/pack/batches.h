#pragma once

#include <span>

#include "pack/packed_scene.h"
#include "scene/node.h"

namespace raywalk {

struct BatchUse {
    std::uint32_t batch = 0;
    mat4 modelFromBatch{1};
};

// Appends a model's batches. Parts are merged into one, since rays cross one BVH faster than many that overlap;
// only meshes that repeat enough to cost memory stay instances.
[[nodiscard]] std::vector<BatchUse> appendBatches(PackedGeometry& geometry, const Model& model);

// Only the faces that can be seen.
[[nodiscard]] Mesh wallMesh(const WallGrid& grid);

}  // namespace raywalk
