#pragma once

#include <array>
#include <vector>

#include "core/math.h"

namespace raywalk {

// Eight children in 80 bytes, after Ylitie, Karras and Laine 2017. Slots are ordered by octant (bit 0: +x,
// bit 1: +y, bit 2: +z), so a ray finds the nearer children without sorting.
//
// Unlike theirs, an inner child lives at firstChild + slot, with other nodes' children filling the gaps.
// A stack entry is then one word, and a step down needs no bit count.
struct BvhNode {
    static constexpr int kWidth = 8;
    static constexpr int kLeafSize = 3;
    static constexpr std::size_t kMaxNodes = std::size_t(1) << 24;

    vec3 origin;
    // Bit `slot` for an inner child. A leaf has a bit for each primitive, from bit 8 + 3 slot.
    std::uint32_t contents;
    std::uint32_t firstChild;
    std::uint32_t firstPrimitive;  // The leaves' primitives follow each other, in the order of their bits.
    std::uint32_t cellXy;          // The upper halves of two floats, y's on top.
    float cellZ;
    // For each axis, the lower and then the upper planes, in cells from the origin.
    std::array<std::array<std::uint8_t, 2 * kWidth>, 3> planes;

    [[nodiscard]] vec3 cell() const;
};

static_assert(sizeof(BvhNode) == 80, "must match shaders/traversal/bvh.glsl");

struct Bvh {
    std::vector<BvhNode> nodes;        // The root is first. Gaps have no contents.
    std::vector<std::uint32_t> order;  // The item at each place in the leaves. A split triangle has several places.
    int depth = 1;                     // In nodes.

    // For a BVH that is stored behind others.
    void shift(std::uint32_t firstNode, std::uint32_t firstPrimitive);
};

// Sets the origin, the cells and the planes, so that each slot's box holds that of `boxes`, if not empty.
void quantizeBoxes(BvhNode& node, const std::array<Aabb, BvhNode::kWidth>& boxes);

// Finds room for the children of nodes, filling the gaps that earlier ones left.
class NodeAllocator {
public:
    explicit NodeAllocator(std::vector<BvhNode>& nodes) : nodes_(nodes), window_(nodes.size()) {}

    // Returns firstChild for children in these slots.
    [[nodiscard]] std::uint32_t allocate(std::uint32_t slots);

private:
    std::vector<BvhNode>& nodes_;
    std::size_t window_;       // Gaps before this are given up.
    std::uint64_t taken_ = 0;  // A bit for each node from window_ on.
};

}  // namespace raywalk
