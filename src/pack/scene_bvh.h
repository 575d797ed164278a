#pragma once

#include "pack/bvh_builder.h"
#include "pack/packed_scene.h"

namespace raywalk {

// Its leaves name primitives within the batch.
[[nodiscard]] Bvh buildBatchBvh(const PackedGeometry& geometry, const Batch& batch, std::uint32_t firstNode,
                                std::uint32_t firstPrimitive);

// The level that edits change: loose shapes, instances, and the batches that stand in place as its branches.
struct TopLevel {
    std::vector<BvhNode> nodes;
    std::vector<shader::Primitive> primitives;  // The planes, then the leaves.
    int depth = 1;
    int instanceDepth = 0;  // Of the deepest batch that is entered through an instance.
};

// Where a batch's BVH is stored.
struct StoredBvh {
    std::uint32_t firstNode = 0;
    Graft graft;
};

[[nodiscard]] TopLevel buildTopLevel(const PackedGeometry& geometry, std::span<const StoredBvh> batches,
                                     std::uint32_t firstNode, std::uint32_t firstPrimitive);

}  // namespace raywalk
