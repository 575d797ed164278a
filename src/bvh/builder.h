#pragma once

#include <span>

#include "bvh/item.h"
#include "bvh/node.h"

namespace raywalk {

// A finished BVH, stored elsewhere, that becomes a branch of a new one.
struct Graft {
    BvhNode root;
    int depth = 1;
};

struct BvhOptions {
    // Item number i is grafts[i] for i below their count; it takes no place in the leaves.
    std::span<const Graft> grafts;
    int leafSize = BvhNode::kLeafSize;  // 1 suits items that cost far more than a node.
    // Where the new nodes and leaves will be stored.
    std::uint32_t firstNode = 0;
    std::uint32_t firstPrimitive = 0;
};

// Reorders the items. Uses all cores, and gives the same tree on any number of them.
[[nodiscard]] Bvh buildBvh(std::span<BvhItem> items, const BvhOptions& options = {});

}  // namespace raywalk
