#pragma once

#include <glm/gtc/quaternion.hpp>
#include <memory>
#include <variant>

#include "core/math.h"

namespace raywalk {

// A quaternion; or Euler angles, which are kept as they were written.
class Rotation {
public:
    Rotation() = default;
    // The quaternion may have any length but 0.
    explicit Rotation(glm::quat quaternion) : value_(quaternion) {}
    // About x, then y, then z.
    [[nodiscard]] static Rotation fromDegrees(vec3 degrees);
    // As Euler angles. The columns must be orthonormal.
    [[nodiscard]] static Rotation fromAxes(const glm::dmat3& axes);

    [[nodiscard]] bool isEuler() const { return std::holds_alternative<vec3>(value_); }
    [[nodiscard]] vec3 degrees() const;
    [[nodiscard]] glm::quat quaternion() const;
    [[nodiscard]] mat3 matrix() const;

    bool operator==(const Rotation&) const = default;

private:
    std::variant<vec3, glm::quat> value_ = vec3(0);
};

// An affine matrix that takes no room while it is the identity, as it is for most nodes.
class OptionalMatrix {
public:
    OptionalMatrix() = default;
    explicit OptionalMatrix(const mat4& matrix)
        : matrix_(matrix == mat4(1) ? nullptr : std::make_shared<const mat4>(matrix)) {}

    explicit operator bool() const { return matrix_ != nullptr; }
    [[nodiscard]] mat4 value() const { return matrix_ ? *matrix_ : mat4(1); }
    bool operator==(const OptionalMatrix& other) const { return matrix_ == other.matrix_ || value() == other.value(); }

private:
    std::shared_ptr<const mat4> matrix_;
};

// Applies `base`, then scales, rotates and translates.
struct Transform {
    vec3 translation{0};
    Rotation rotation;
    vec3 scale{1};
    OptionalMatrix base;

    [[nodiscard]] mat4 matrix() const;
    bool operator==(const Transform&) const = default;
};

// Taken apart, unless it shears.
[[nodiscard]] Transform transformOf(const mat4& affine);

// `inner` first. The result needs its `base` only if it shears.
[[nodiscard]] Transform combined(const Transform& outer, const Transform& inner);

// What makes combined(outer, result) equal `wanted`. It differs from `old` only where it has to.
[[nodiscard]] Transform relativeTo(const Transform& outer, const Transform& wanted, const Transform& old);

}  // namespace raywalk
