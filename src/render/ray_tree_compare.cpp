#include "render/ray_tree_compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace raywalk {
namespace {

// Rounding grows at every curved bounce; a wrong formula is off by far more.
constexpr float kRayTolerance = 5e-3f;

bool nearlyEqual(vec3 first, vec3 second) {
    const float scale = std::max({1.0f, glm::length(first), glm::length(second)});
    return glm::distance(first, second) <= kRayTolerance * scale;
}

std::string against(std::string_view what, vec3 first, vec3 second) {
    return fmt::format("{} ({:.4g}, {:.4g}, {:.4g}) against ({:.4g}, {:.4g}, {:.4g})", what, first.x, first.y, first.z,
                       second.x, second.y, second.z);
}

// Empty if they agree. Causes come before their effects.
std::string rayDifference(const RayRecord& a, const RayRecord& b) {
    if (a.kind != b.kind) return fmt::format("a {} ray against a {} ray", rayKindName(a.kind), rayKindName(b.kind));
    if (a.id != b.id || a.parent != b.parent) return "another place in the tree";
    if (a.light != b.light) return fmt::format("goes to light {} against {}", a.light, b.light);
    if (!nearlyEqual(a.direction, b.direction)) return against("direction", a.direction, b.direction);
    if (a.hit != b.hit) return a.hit ? "a hit against a miss" : "a miss against a hit";
    if (a.scatteredAt.has_value() != b.scatteredAt.has_value()) return "a medium scatters only one of them";
    // Any of several blockers may end a shadow ray.
    if (a.hit && a.kind != RayKind::Shadow) {
        if (a.object != b.object) return fmt::format("hits object {} against {}", a.object, b.object);
        if (a.material != b.material) return fmt::format("hits material {} against {}", a.material, b.material);
        if (std::abs(a.distance - b.distance) > kRayTolerance * (a.distance + 0.1f * glm::length(a.origin))) {
            return fmt::format("distance {:.6g} against {:.6g}", a.distance, b.distance);
        }
        if (!nearlyEqual(a.normal, b.normal)) return against("normal", a.normal, b.normal);
    }
    if (!nearlyEqual(a.weight, b.weight)) return against("weight", a.weight, b.weight);
    if (!nearlyEqual(a.contribution, b.contribution)) return against("light", a.contribution, b.contribution);
    return {};
}

}  // namespace

std::optional<TreeParting> firstParting(const RayTree& first, const RayTree& second) {
    const std::size_t common = std::min(first.rays.size(), second.rays.size());
    for (std::size_t ray = 0; ray < common; ++ray) {
        std::string cause = rayDifference(first.rays[ray], second.rays[ray]);
        if (!cause.empty()) return TreeParting{ray, std::move(cause)};
    }
    const RayTree& shorter = first.rays.size() == common ? first : second;
    if (first.rays.size() == second.rays.size() || shorter.truncated) return std::nullopt;
    return TreeParting{common, fmt::format("{} rays against {}", first.rays.size(), second.rays.size())};
}

std::string_view rayKindName(RayKind kind) {
    constexpr std::array kNames{"eye", "reflection", "refraction", "diffuse", "shadow"};
    return kNames[std::size_t(kind)];
}

}  // namespace raywalk
