#include "bvh/triangle_pieces.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace raywalk {
namespace {

// A box of this many mean areas is cut in two, and the pieces grow with the root of that. More gained nothing.
constexpr double kAreasToCut = 3;

// Of the planes that halve the mesh's bounds again and again, the first to cross the middle half of the span.
// Neighbouring triangles are then cut in the same places, where the BVH can part them (Karras and Aila 2013).
float cuttingPlane(float low, float high, float meshLow, float meshHigh) {
    const float quarter = 0.25f * (high - low);
    for (int halvings = 0; halvings < 24; ++halvings) {
        const float plane = 0.5f * (meshLow + meshHigh);
        if (plane >= low + quarter && plane <= high - quarter) return plane;
        (plane < low + quarter ? meshLow : meshHigh) = plane;
    }
    return 0.5f * (low + high);
}

// The boxes around the triangle's parts inside `box`, below and above the plane.
std::array<Aabb, 2> cutBox(const shader::Primitive& triangle, const Aabb& box, int axis, float plane) {
    const std::array corners{triangle.a, triangle.b, triangle.c, triangle.a};
    std::array<Aabb, 2> sides;
    for (int edge = 0; edge < 3; ++edge) {
        const vec3 from = corners[edge];
        const vec3 to = corners[edge + 1];
        sides[from[axis] < plane ? 0 : 1].add(from);
        if ((from[axis] < plane) == (to[axis] < plane)) continue;
        const vec3 crossing = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
        const vec3 rounding = 1e-6f * glm::max(glm::abs(from), glm::abs(to));
        for (Aabb& side : sides) {
            side.add(crossing - rounding);
            side.add(crossing + rounding);
        }
    }
    for (Aabb& side : sides) side = {glm::max(side.lower, box.lower), glm::min(side.upper, box.upper)};
    sides[0].upper[axis] = std::min(sides[0].upper[axis], plane);
    sides[1].lower[axis] = std::max(sides[1].lower[axis], plane);
    return sides;
}

struct Cutter {
    shader::Primitive triangle;
    std::uint32_t number;
    const Aabb& meshBounds;
    std::vector<BvhItem>& pieces;

    void cut(const Aabb& box, int count) const {
        if (count == 1) {
            pieces.emplace_back(box, number);
            return;
        }
        const vec3 extent = box.extent();
        const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
        const float plane =
            cuttingPlane(box.lower[axis], box.upper[axis], meshBounds.lower[axis], meshBounds.upper[axis]);
        const auto [below, above] = cutBox(triangle, box, axis, plane);
        const float belowArea = BvhItem(below, 0).halfArea();
        const float fraction = belowArea / (belowArea + BvhItem(above, 0).halfArea());
        const auto isEmpty = [](const Aabb& side) { return glm::any(glm::greaterThan(side.lower, side.upper)); };
        if (isEmpty(below) || isEmpty(above) || !(fraction > 0 && fraction < 1)) return cut(box, 1);
        const int belowCount = std::clamp(int(std::lround(float(count) * fraction)), 1, count - 1);
        cut(below, belowCount);
        cut(above, count - belowCount);
    }
};

}  // namespace

std::vector<BvhItem> trianglePieces(const Blas& blas) {
    const std::span<const BlasTriangle> triangles = blas.triangles;
    std::vector<BvhItem> items;
    items.reserve(triangles.size() + triangles.size() / 3);
    WideBox bounds = WideBox::none();
    double areas = 0;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        if (triangles[i].isCollapsed()) continue;
        const shader::Primitive triangle = blas.primitive(i);
        const BvhItem& item = items.emplace_back(triangleBounds(triangle.a, triangle.b, triangle.c), i);
        bounds.add(item);
        areas += item.halfArea();
    }
    if (blas.posing) return items;  // A refit would make each piece whole again.
    const Aabb meshBounds = bounds.aabb();
    const std::size_t wholeCount = items.size();
    const double cutArea = kAreasToCut * areas / double(wholeCount);
    for (std::size_t i = 0; i < wholeCount; ++i) {
        const BvhItem whole = items[i];
        if (!(whole.halfArea() > cutArea)) continue;
        const Cutter cutter{blas.primitive(whole.number()), whole.number(), meshBounds, items};
        cutter.cut(whole.aabb(), 1 + int(std::sqrt(whole.halfArea() / cutArea)));
        items[i] = items.back();
        items.pop_back();
    }
    return items;
}

}  // namespace raywalk
