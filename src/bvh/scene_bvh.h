#pragma once

#include "bvh/builder.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Its leaves name primitives within the BLAS.
[[nodiscard]] Bvh buildBlas(const Blas& blas);

// The level that edits change: analytic shapes, instances, and the BLASes that stand in place as its branches.
struct Tlas {
    std::vector<BvhNode> nodes;
    std::vector<shader::Primitive> primitives;  // The planes, then the leaves.
    int depth = 1;
    int instanceDepth = 0;  // Of the deepest BLAS that is entered through an instance.
};

// Where a BLAS's BVH is stored.
struct StoredBvh {
    std::uint32_t firstNode = 0;
    Graft graft;
};

[[nodiscard]] Tlas buildTlas(const PackedGeometry& geometry, std::span<const StoredBvh> blases, std::uint32_t firstNode,
                             std::uint32_t firstPrimitive);

}  // namespace raywalk
