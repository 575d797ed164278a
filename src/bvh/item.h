#pragma once

#include <bit>

#include "core/math.h"

namespace raywalk {

// The compiler maps these to SSE or NEON, which the BVH builder needs to keep up with Embree's.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

[[nodiscard]] inline Float4 lowest(Float4 a, Float4 b) {
    return a < b ? a : b;
}

[[nodiscard]] inline Float4 highest(Float4 a, Float4 b) {
    return a > b ? a : b;
}

// The fourth lanes mean nothing.
struct WideBox {
    Float4 lower;
    Float4 upper;

    [[nodiscard]] static WideBox none() { return {Float4{} + kInfinity, Float4{} - kInfinity}; }
    void add(const WideBox& other) {
        lower = lowest(lower, other.lower);
        upper = highest(upper, other.upper);
    }
    [[nodiscard]] Float4 twiceCenter() const { return lower + upper; }
    [[nodiscard]] float halfArea() const {
        const Float4 side = upper - lower;
        return side[0] * side[1] + side[1] * side[2] + side[2] * side[0];
    }
    [[nodiscard]] Aabb aabb() const { return {{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}}; }
};

// A box and what it holds. The number rides in a fourth lane, as a float that is never denormal or slow.
struct BvhItem : WideBox {
    BvhItem() = default;
    BvhItem(const Aabb& box, std::uint32_t number)
        : WideBox{{box.lower.x, box.lower.y, box.lower.z, std::bit_cast<float>(number | kNormalFloat)},
                  {box.upper.x, box.upper.y, box.upper.z, 0}} {}

    [[nodiscard]] std::uint32_t number() const { return std::bit_cast<std::uint32_t>(float(lower[3])) & ~kNormalFloat; }

    static constexpr std::uint32_t kNormalFloat = 0x38000000;  // Leaves 27 bits.
};

}  // namespace raywalk
