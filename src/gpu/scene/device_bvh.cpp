#include "gpu/scene/device_bvh.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/parallel.h"

namespace raywalk {
namespace {

// Gathers small pieces into large uploads.
template <typename Item>
class TableAppender {
public:
    TableAppender(Table& table, std::size_t first) : table_(table), next_(first) {}

    // Room for the next items, to be filled before the next call.
    std::span<Item> extend(std::size_t count) {
        if (pending_.size() + count > kPieceSize) flush();
        pending_.resize(pending_.size() + count);
        return std::span(pending_).last(count);
    }

    void flush() {
        table_.write(next_ * sizeof(Item), bytesOf(pending_));
        next_ += pending_.size();
        pending_.clear();
    }

    static constexpr std::size_t kPieceSize = 1 << 16;

private:
    Table& table_;
    std::size_t next_;
    std::vector<Item> pending_;
};

void requireNodeNumbers(std::size_t count) {
    if (count <= BvhNode::kMaxNodes) return;
    throw DeviceMemoryError(
        fmt::format("the scene needs {} BVH nodes, but the shader can address {}", count, BvhNode::kMaxNodes),
        Hint::UseCpu);
}

}  // namespace

shader::Roots DeviceBvh::update(const PackedGeometry& geometry) {
    if (geometry.epoch != epoch_) {
        blases_.clear();
        nodeCount_ = primitiveCount_ = 0;
        epoch_ = geometry.epoch;
    }
    addBlases(geometry);
    const shader::Roots roots{.node = std::uint32_t(nodeCount_), .firstPlane = std::uint32_t(primitiveCount_)};
    const Tlas top = buildTlas(geometry, blases_, roots.node, roots.firstPlane);
    requireNodeNumbers(nodeCount_ + top.nodes.size());
    nodes_.mirror(bytesOf(top.nodes), nodeCount_ * sizeof(BvhNode));
    primitives_.mirror(bytesOf(top.primitives), primitiveCount_ * sizeof(shader::Primitive));
    // A node's siblings are stacked only when it has children, so the last level needs no entry.
    stacks_ = {std::max(top.depth - 2, 1), std::max(top.instanceDepth - 2, 1)};
    return roots;
}

StackSizes DeviceBvh::stacksForEditing() const {
    int deepest = 1;
    for (const StoredBvh& blas : blases_) deepest = std::max(deepest, blas.graft.depth);
    return {std::max(stacks_.top, deepest) + 2, deepest};
}

void DeviceBvh::addBlases(const PackedGeometry& geometry) {
    const auto fresh = std::span(geometry.blases).subspan(blases_.size());
    std::vector<Bvh> trees;
    std::size_t nodeCount = nodeCount_;
    std::size_t primitiveCount = primitiveCount_;
    for (const Blas& blas : fresh) {
        trees.push_back(buildBlas(geometry, blas, std::uint32_t(nodeCount), std::uint32_t(primitiveCount)));
        nodeCount += trees.back().nodes.size();
        primitiveCount += trees.back().order.size();
    }
    requireNodeNumbers(nodeCount);
    nodes_.reserve(nodeCount * sizeof(BvhNode), nodeCount_ * sizeof(BvhNode));
    primitives_.reserve(primitiveCount * sizeof(shader::Primitive), primitiveCount_ * sizeof(shader::Primitive));

    using PrimitiveAppender = TableAppender<shader::Primitive>;
    TableAppender<BvhNode> nodes(nodes_, nodeCount_);
    PrimitiveAppender primitives(primitives_, primitiveCount_);
    std::vector<StoredBvh> stored;
    std::size_t firstNode = nodeCount_;
    for (std::size_t i = 0; i < fresh.size(); ++i) {
        const Bvh tree = std::move(trees[i]);
        stored.push_back({std::uint32_t(firstNode), {tree.nodes[0], tree.depth}});
        firstNode += tree.nodes.size();
        for (const BvhNode& node : tree.nodes) nodes.extend(1)[0] = node;
        const shader::Primitive* triangles = geometry.triangles.data() + fresh[i].firstPrimitive;
        for (std::size_t done = 0; done < tree.order.size(); done += PrimitiveAppender::kPieceSize) {
            const auto piece = primitives.extend(std::min(PrimitiveAppender::kPieceSize, tree.order.size() - done));
            parallelRanges(piece.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
                for (std::size_t place = begin; place < end; ++place)
                    piece[place] = triangles[tree.order[done + place]];
            });
        }
    }
    nodes.flush();
    primitives.flush();
    blases_.insert(blases_.end(), stored.begin(), stored.end());
    nodeCount_ = nodeCount;
    primitiveCount_ = primitiveCount;
}

}  // namespace raywalk
