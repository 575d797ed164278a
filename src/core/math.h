#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace raywalk {

using glm::ivec2;
using glm::mat3;
using glm::mat4;
using glm::uvec2;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

inline constexpr float kPi = 3.14159265358979f;
inline constexpr vec3 kLuminanceWeights(0.2126f, 0.7152f, 0.0722f);  // Rec. 709's.
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// How many groups of `size` it takes to hold `count`.
template <std::integral Number>
[[nodiscard]] constexpr Number groupsFor(Number count, std::type_identity_t<Number> size) {
    return (count + size - 1) / size;
}

struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] std::size_t area() const { return std::size_t(width) * std::size_t(height); }
    bool operator==(const Size&) const = default;
};

// In pixels from the top-left corner.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Rect&) const = default;
};

// An axis-aligned box; empty until something is added.
struct Aabb {
    vec3 lower{kInfinity};
    vec3 upper{-kInfinity};

    [[nodiscard]] static Aabb around(vec3 center, vec3 reach) {
        return {center - glm::abs(reach), center + glm::abs(reach)};
    }
    [[nodiscard]] static Aabb enclosing(std::initializer_list<vec3> points) {
        Aabb box;
        for (const vec3 point : points) box.add(point);
        return box;
    }

    void add(vec3 point) { add({point, point}); }
    void add(const Aabb& other) {
        lower = glm::min(lower, other.lower);
        upper = glm::max(upper, other.upper);
    }
    [[nodiscard]] bool empty() const { return lower.x > upper.x; }
    [[nodiscard]] vec3 center() const { return 0.5f * (lower + upper); }
    [[nodiscard]] vec3 extent() const { return upper - lower; }
};

[[nodiscard]] inline Aabb triangleBounds(vec3 a, vec3 b, vec3 c) {
    return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
}

[[nodiscard]] inline vec3 transformPoint(const mat4& matrix, vec3 point) {
    return {matrix * vec4(point, 1.0f)};
}

[[nodiscard]] inline Aabb transformBounds(const mat4& matrix, const Aabb& box) {
    if (box.empty()) return box;
    Aabb moved;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
        moved.add(transformPoint(matrix, glm::mix(box.lower, box.upper, high)));
    }
    return moved;
}

}  // namespace raywalk
