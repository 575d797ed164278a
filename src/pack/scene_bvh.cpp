#include "pack/scene_bvh.h"

#include <algorithm>

#include "pack/shape_boxes.h"
#include "pack/triangle_pieces.h"

namespace raywalk {

Bvh buildBatchBvh(const PackedGeometry& geometry, const Batch& batch, std::uint32_t firstNode,
                  std::uint32_t firstPrimitive) {
    auto items = trianglePieces(std::span(geometry.triangles).subspan(batch.firstPrimitive, batch.primitiveCount));
    return buildBvh(items, {.firstNode = firstNode, .firstPrimitive = firstPrimitive});
}

TopLevel buildTopLevel(const PackedGeometry& geometry, std::span<const StoredBvh> batches, std::uint32_t firstNode,
                       std::uint32_t firstPrimitive) {
    TopLevel top;
    std::vector<Graft> grafts;
    std::vector<BvhItem> items;
    for (const Placement& placement : geometry.placements) {
        if (!placement.inPlace) continue;
        items.emplace_back(placement.bounds, std::uint32_t(grafts.size()));
        grafts.push_back(batches[placement.batch].graft);
    }
    std::vector<shader::Primitive> leaves;
    const auto addLeaf = [&](const shader::Primitive& primitive, const Aabb& bounds) {
        items.emplace_back(widenedForRounding(bounds), std::uint32_t(grafts.size() + leaves.size()));
        leaves.push_back(primitive);
    };
    for (const Placement& placement : geometry.placements) {
        if (placement.inPlace) continue;
        const StoredBvh& batch = batches[placement.batch];
        addLeaf({.tag = shader::kInstance, .material = batch.firstNode, .extra = placement.instance}, placement.bounds);
        top.instanceDepth = std::max(top.instanceDepth, batch.graft.depth);
    }
    std::vector<Aabb> boxes;
    for (std::size_t i = geometry.planeCount; i < geometry.loose.size(); ++i) {
        boxes.clear();
        addBoxesOf(geometry.loose[i], geometry.looseBounds[i], boxes);
        for (const Aabb& box : boxes) addLeaf(geometry.loose[i], box);
    }

    Bvh bvh = buildBvh(items, {.grafts = grafts,
                               .leafSize = top.instanceDepth > 0 ? 1 : BvhNode::kLeafSize,
                               .firstNode = firstNode,
                               .firstPrimitive = firstPrimitive + geometry.planeCount});
    top.nodes = std::move(bvh.nodes);
    top.depth = bvh.depth;
    top.primitives.assign(geometry.loose.begin(), geometry.loose.begin() + geometry.planeCount);
    for (const std::uint32_t number : bvh.order) top.primitives.push_back(leaves[number - grafts.size()]);
    return top;
}

}  // namespace raywalk
