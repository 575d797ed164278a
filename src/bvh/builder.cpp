#include "bvh/builder.h"

#include <algorithm>
#include <memory>

#include "bvh/split.h"
#include "core/parallel.h"

namespace raywalk {
namespace {

constexpr int kWidth = BvhNode::kWidth;
constexpr std::size_t kItemsPerTask = 1 << 14;
// Below this level ranges are halved, so no tree is deeper than 22 levels.
constexpr int kLastFreeLevel = 13;
// What visiting a node costs, in primitive tests.
constexpr float kNodeCost = 1.5f;

struct Children {
    std::array<ItemRange, kWidth> ranges;
    int count = 0;
};

// A node that is still to be made.
struct Pending {
    ItemRange range;
    std::uint32_t node = 0;
    int level = 1;
};

// Splits the child with the largest area until there are eight.
Children childrenOf(const Pending& pending) {
    Children children;
    const std::span<BvhItem> items = pending.range.items;
    if (items.size() <= kWidth) {
        for (BvhItem& item : items) children.ranges[children.count++] = {{&item, 1}, item, item};
        return children;
    }
    const bool evenly = pending.level > kLastFreeLevel;
    std::array<float, kWidth> urgency{};
    const auto rate = [&](int child) {
        const ItemRange& range = children.ranges[child];
        urgency[child] = range.items.size() == 1 ? -1 : evenly ? float(range.items.size()) : range.bounds.halfArea();
    };
    children.ranges[children.count++] = pending.range;
    while (children.count < kWidth) {
        const auto child = int(std::max_element(urgency.begin(), urgency.begin() + children.count) - urgency.begin());
        const ItemRange whole = children.ranges[child];
        splitRange(whole, evenly, children.ranges[child], children.ranges[children.count]);
        rate(child);
        rate(children.count++);
    }
    return children;
}

// Gives each inner child the free octant that it lies farthest into. Leaves need no order, and take the rest.
std::array<int, kWidth> slotsOf(const Children& children, std::uint32_t inner, const WideBox& bounds) {
    std::array<std::array<float, kWidth>, kWidth> leaning;
    for (std::uint32_t left = inner; left != 0; left &= left - 1) {
        const int child = std::countr_zero(left);
        const Float4 offset = children.ranges[child].bounds.twiceCenter() - bounds.twiceCenter();
        for (int slot = 0; slot < kWidth; ++slot) {
            leaning[child][slot] = (slot & 1 ? offset[0] : -offset[0]) + (slot & 2 ? offset[1] : -offset[1]) +
                                   (slot & 4 ? offset[2] : -offset[2]);
        }
    }
    std::array<int, kWidth> slots{};
    std::uint32_t free = 0xff;
    for (std::uint32_t unplaced = inner; unplaced != 0;) {
        int bestChild = std::countr_zero(unplaced);
        int bestSlot = std::countr_zero(free);
        for (std::uint32_t left = unplaced; left != 0; left &= left - 1) {
            for (std::uint32_t open = free; open != 0; open &= open - 1) {
                if (leaning[std::countr_zero(left)][std::countr_zero(open)] <= leaning[bestChild][bestSlot]) continue;
                bestChild = std::countr_zero(left);
                bestSlot = std::countr_zero(open);
            }
        }
        slots[bestChild] = bestSlot;
        unplaced &= ~(1u << bestChild);
        free &= ~(1u << bestSlot);
    }
    for (int child = 0; child < children.count; ++child) {
        if (inner >> child & 1) continue;
        slots[child] = std::countr_zero(free);
        free &= free - 1;
    }
    return slots;
}

class TreeWriter {
public:
    explicit TreeWriter(const BvhOptions& options) : options_(options) {}

    // Writes one node, and calls next() for each child that is still to be made.
    template <typename Next>
    void write(const Pending& pending, const Children& children, const Next& next) {
        std::uint32_t inner = 0;
        for (int child = 0; child < children.count; ++child) inner |= isLeaf(children.ranges[child]) ? 0 : 1u << child;
        const std::array<int, kWidth> slots = slotsOf(children, inner, pending.range.bounds);

        BvhNode node{};
        std::array<Aabb, kWidth> boxes;
        std::array<std::span<const BvhItem>, kWidth> leaves;
        for (int child = 0; child < children.count; ++child) {
            boxes[slots[child]] = children.ranges[child].bounds.aabb();
            if (inner >> child & 1) node.contents |= 1u << slots[child];
            if (!(inner >> child & 1)) leaves[slots[child]] = children.ranges[child].items;
        }
        quantizeBoxes(node, boxes);
        if (inner != 0) node.firstChild = allocator_.allocate(node.contents);
        node.firstPrimitive = std::uint32_t(bvh.order.size());
        for (int slot = 0; slot < kWidth; ++slot) {
            node.contents |= ((1u << leaves[slot].size()) - 1) << (kWidth + BvhNode::kLeafSize * slot);
            for (const BvhItem& item : leaves[slot]) bvh.order.push_back(item.number());
        }
        bvh.nodes[pending.node] = node;
        bvh.depth = std::max(bvh.depth, pending.level);

        for (int child = 0; child < children.count; ++child) {
            if (!(inner >> child & 1)) continue;
            const Pending below{children.ranges[child], node.firstChild + slots[child], pending.level + 1};
            if (below.range.items.size() > 1) {
                next(below);
                continue;
            }
            const std::uint32_t graft = below.range.items[0].number();
            grafts.emplace_back(below.node, graft);
            bvh.depth = std::max(bvh.depth, pending.level + options_.grafts[graft].depth);
        }
    }

    void writeSubtree(const Pending& pending) {
        write(pending, childrenOf(pending), [this](const Pending& below) { writeSubtree(below); });
    }

    Bvh bvh{.nodes = {BvhNode{}}};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> grafts;  // Which node is which graft's root.

private:
    [[nodiscard]] bool isLeaf(const ItemRange& range) const {
        if (range.items.size() > std::size_t(options_.leafSize)) return false;
        float itemAreas = 0;
        for (const BvhItem& item : range.items) {
            if (item.number() < options_.grafts.size()) return false;
            itemAreas += item.halfArea();
        }
        return !((float(range.items.size()) - kNodeCost) * range.bounds.halfArea() > itemAreas);
    }

    const BvhOptions& options_;
    NodeAllocator allocator_{bvh.nodes};
};

// Makes the top of the tree a level at a time, and returns the subtrees that are small enough for one thread.
std::vector<Pending> writeTop(TreeWriter& writer, const Pending& root) {
    std::vector<Pending> tasks;
    for (std::vector<Pending> level{root}; !level.empty();) {
        std::vector<Children> children(level.size());
        parallelFor(level.size(), [&](std::size_t i) { children[i] = childrenOf(level[i]); });
        std::vector<Pending> next;
        for (std::size_t i = 0; i < level.size(); ++i) {
            writer.write(level[i], children[i], [&](const Pending& below) {
                (below.range.items.size() > kItemsPerTask ? next : tasks).push_back(below);
            });
        }
        level = std::move(next);
    }
    return tasks;
}

void appendSubtree(TreeWriter& top, std::uint32_t root, TreeWriter& subtree) {
    Bvh& bvh = top.bvh;
    // The subtree's root takes the place that its parent kept for it.
    const auto offset = std::uint32_t(bvh.nodes.size() - 1);
    subtree.bvh.shift(offset, std::uint32_t(bvh.order.size()));
    bvh.nodes[root] = subtree.bvh.nodes[0];
    bvh.nodes.insert(bvh.nodes.end(), subtree.bvh.nodes.begin() + 1, subtree.bvh.nodes.end());
    bvh.order.insert(bvh.order.end(), subtree.bvh.order.begin(), subtree.bvh.order.end());
    bvh.depth = std::max(bvh.depth, subtree.bvh.depth);
    for (const auto& [node, graft] : subtree.grafts) top.grafts.emplace_back(node + offset, graft);
}

}  // namespace

Bvh buildBvh(std::span<BvhItem> items, const BvhOptions& options) {
    if (items.size() == 1 && items[0].number() < options.grafts.size()) {
        const Graft& only = options.grafts[items[0].number()];
        return {.nodes = {only.root}, .depth = only.depth};
    }
    TreeWriter top(options);
    const std::vector<Pending> tasks = writeTop(top, {rangeOf(items)});
    std::vector<std::unique_ptr<TreeWriter>> subtrees(tasks.size());
    parallelFor(tasks.size(), [&](std::size_t i) {
        subtrees[i] = std::make_unique<TreeWriter>(options);
        subtrees[i]->bvh.order.reserve(tasks[i].range.items.size());
        subtrees[i]->writeSubtree({tasks[i].range, 0, tasks[i].level});
    });
    std::size_t nodeCount = top.bvh.nodes.size();
    for (const auto& subtree : subtrees) nodeCount += subtree->bvh.nodes.size();
    top.bvh.nodes.reserve(nodeCount);
    top.bvh.order.reserve(items.size());
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        appendSubtree(top, tasks[i].node, *subtrees[i]);
        subtrees[i].reset();
    }
    top.bvh.shift(options.firstNode, options.firstPrimitive);
    for (const auto& [node, graft] : top.grafts) top.bvh.nodes[node] = options.grafts[graft].root;
    return std::move(top.bvh);
}

}  // namespace raywalk
