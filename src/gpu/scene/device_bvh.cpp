#include "gpu/scene/device_bvh.h"
#include "gpu/scene/table_writer.h"

#include <algorithm>

#include <fmt/core.h>

namespace raywalk {
namespace {

// `tree` has been shifted to start at `firstNode`.
std::vector<std::vector<std::uint32_t>> nodesByDepth(const Bvh& tree, std::uint32_t firstNode) {
    std::vector<std::vector<std::uint32_t>> levels;
    for (std::vector level{firstNode}; !level.empty();) {
        for (const std::uint32_t number : levels.emplace_back(std::exchange(level, {}))) {
            const BvhNode& node = tree.nodes[number - firstNode];
            for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
                if ((node.contents >> slot & 1) != 0) level.push_back(node.firstChild + slot);
            }
        }
    }
    return levels;
}

void requireNodeNumbers(std::size_t count) {
    if (count <= BvhNode::kMaxNodes) return;
    throw DeviceMemoryError(
        fmt::format("the scene needs {} BVH nodes, but the shader can address {}", count, BvhNode::kMaxNodes),
        Hint::UseCpu);
}

}  // namespace

shader::Roots DeviceBvh::update(const PackedGeometry& geometry) {
    replaceBlases(geometry);
    const shader::Roots roots{.node = std::uint32_t(nodeRanges_.end()),
                              .firstPlane = std::uint32_t(primitiveRanges_.end())};
    const Tlas top = buildTlas(geometry, blases_, roots.node, roots.firstPlane);
    requireNodeNumbers(nodeRanges_.end() + top.nodes.size());
    nodes_.mirror(bytesOf(top.nodes), nodeRanges_.end() * sizeof(BvhNode));
    primitives_.mirror(bytesOf(top.primitives), primitiveRanges_.end() * sizeof(shader::Primitive));
    // A node's siblings are stacked only when it has children, so the last level needs no entry.
    neededStacks_ = {std::max(top.depth - 2, 1), std::max(top.instanceDepth - 2, 1)};
    stacks_ = {std::max(neededStacks_.top, stacks_.top), std::max(neededStacks_.instance, stacks_.instance)};
    return roots;
}

StackSizes DeviceBvh::stacksForEditing() const {
    int deepest = 1;
    for (const StoredBvh& blas : blases_) deepest = std::max(deepest, blas.graft.depth);
    return {std::max(stacks_.top, deepest) + 2, deepest};
}

void DeviceBvh::replaceBlases(const PackedGeometry& geometry) {
    blases_.resize(geometry.blases.size());
    residences_.resize(blases_.size());
    std::vector<std::pair<std::size_t, Bvh>> fresh;
    for (std::size_t i = 0; i < blases_.size(); ++i) {
        const Revision revision = geometry.blases[i].revision;
        if (revision != 0 && residences_[i].revision == revision) continue;
        nodeRanges_.free(residences_[i].nodes);
        primitiveRanges_.free(residences_[i].primitives);
        residences_[i] = {};
        blases_[i] = {};
        if (revision != 0) fresh.emplace_back(i, buildBlas(geometry.blases[i]));
    }

    const std::size_t keptNodes = nodeRanges_.end();
    const std::size_t keptPrimitives = primitiveRanges_.end();
    for (const auto& [index, tree] : fresh) {
        residences_[index] = {0, nodeRanges_.allocate(tree.nodes.size()), primitiveRanges_.allocate(tree.order.size())};
    }
    requireNodeNumbers(nodeRanges_.end());
    nodes_.reserve(nodeRanges_.end() * sizeof(BvhNode), keptNodes * sizeof(BvhNode));
    primitives_.reserve(primitiveRanges_.end() * sizeof(shader::Primitive), keptPrimitives * sizeof(shader::Primitive));

    TableWriter<BvhNode> nodes(nodes_);
    TableWriter<shader::Primitive> primitives(primitives_);
    for (auto& [index, built] : fresh) {
        Bvh tree = std::move(built);
        const Blas& blas = geometry.blases[index];
        Residence& place = residences_[index];
        tree.shift(std::uint32_t(place.nodes.first), std::uint32_t(place.primitives.first));
        blases_[index] = {std::uint32_t(place.nodes.first), {tree.nodes[0], tree.depth}};
        if (blas.posing) place.levels = nodesByDepth(tree, std::uint32_t(place.nodes.first));
        nodes.fill(place.nodes, [&](std::size_t i) { return tree.nodes[i]; });
        primitives.fill(place.primitives, [&](std::size_t i) { return blas.primitive(tree.order[i]); });
    }
    nodes.flush();
    primitives.flush();
    // The revisions are noted last, so that after a failure the fresh BLASes are built again.
    for (const auto& entry : fresh) residences_[entry.first].revision = geometry.blases[entry.first].revision;
}

}  // namespace raywalk
