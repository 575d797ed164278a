#include "bvh/node.h"

#include <algorithm>
#include <bit>

namespace raywalk {
namespace {

// Boxes grow by this fraction of a cell, which covers the rounding in placing a plane.
constexpr float kCellMargin = 1.0f / 64;

float roundedUpToHalf(float value) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0xffff) & 0xffff0000);
}

}  // namespace

vec3 BvhNode::cell() const {
    return {std::bit_cast<float>(cellXy << 16), std::bit_cast<float>(cellXy & 0xffff0000), cellZ};
}

void Bvh::shift(std::uint32_t firstNode, std::uint32_t firstPrimitive) {
    for (BvhNode& node : nodes) {
        node.firstChild += firstNode;
        node.firstPrimitive += firstPrimitive;
    }
}

void quantizeBoxes(BvhNode& node, const std::array<Aabb, BvhNode::kWidth>& boxes) {
    Aabb all;
    for (const Aabb& box : boxes) all.add(box);
    if (all.empty()) all = {vec3(0), vec3(0)};
    // Flat boxes get some thickness, and every margin is wide enough for floats to hold.
    const vec3 extent = all.extent();
    const vec3 margin = extent * (1.0f / 4096) + glm::max(glm::abs(all.lower), glm::abs(all.upper)) * 2.4e-7f +
                        (std::max({extent.x, extent.y, extent.z}) * 1e-6f + 1e-30f);
    node.origin = all.lower - margin;
    const vec3 exact = (all.upper - node.origin + margin) * (1.0f / 254.9f);
    const vec3 cell(roundedUpToHalf(exact.x), roundedUpToHalf(exact.y), exact.z);
    node.cellXy = std::bit_cast<std::uint32_t>(cell.x) >> 16 | std::bit_cast<std::uint32_t>(cell.y);
    node.cellZ = cell.z;
    const vec3 cellsPerUnit = 1.0f / cell;
    for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
        if (boxes[slot].empty()) continue;
        const glm::ivec3 lower((boxes[slot].lower - node.origin) * cellsPerUnit - kCellMargin);
        const glm::ivec3 upper((boxes[slot].upper - node.origin) * cellsPerUnit + (1 + kCellMargin));
        for (int axis = 0; axis < 3; ++axis) {
            node.planes[axis][slot] = std::uint8_t(lower[axis]);
            node.planes[axis][BvhNode::kWidth + slot] = std::uint8_t(upper[axis]);
        }
    }
}

std::uint32_t NodeAllocator::allocate(std::uint32_t slots) {
    // Gaps are given up after 40 nodes, which keeps children near their cousins.
    const int used = std::bit_width(taken_);
    const int slide = std::min(std::max(std::countr_one(taken_) - (BvhNode::kWidth - 1), used - 40), used);
    if (slide > 0) {
        taken_ >>= slide;
        window_ += slide;
    }
    int offset = 0;
    while ((taken_ >> offset & slots) != 0) ++offset;
    taken_ |= std::uint64_t(slots) << offset;
    nodes_.resize(window_ + std::bit_width(taken_));
    return std::uint32_t(window_ + offset);
}

}  // namespace raywalk
