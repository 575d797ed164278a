#pragma once

#include <glm/gtc/quaternion.hpp>

#include "formats/fbx/take.h"

namespace raywalk::fbx {

// `order` names the axes, the first turn first.
[[nodiscard]] glm::dquat eulerRotation(glm::dvec3 degrees, std::string_view order = "xyz");

struct Trs {
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};

    // Any shear is lost.
    [[nodiscard]] static Trs of(const glm::dmat4& matrix);
    [[nodiscard]] glm::dmat4 matrix() const;
};

// How a model takes its parent's scale: along its own axes, as any matrix does, or not at all, as Maya's joints do.
enum class Inheritance { AlongOwnAxes, Plain, None };

// A model's place under its parent. FBX spells it, from the left, as translation, rotation offset, rotation pivot,
// pre-rotation, rotation, inverse post-rotation, inverse rotation pivot, scaling offset, scaling pivot, scaling and
// inverse scaling pivot. All of that is one translation, rotation and scale.
class Placement {
public:
    static constexpr std::array<std::string_view, 3> kProperties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

    explicit Placement(const Object& model);

    // At rest if `take` is null.
    [[nodiscard]] Trs at(const Take* take, Curve::Instant instant = {}) const;
    // Between a value of "Lcl Rotation" and the whole rotation, with those before and after it.
    [[nodiscard]] glm::dquat rotationOf(glm::dvec3 degrees) const;
    [[nodiscard]] glm::dvec3 degreesOf(const glm::dquat& rotation) const;
    // It moves the model's mesh, and not its children.
    [[nodiscard]] glm::dmat4 geometric() const;

    Inheritance inheritance = Inheritance::Plain;

private:
    const Object* model_;
    glm::dvec3 translation_, degrees_, scale_, rotationOffset_, rotationPivot_, scalingOffset_, scalingPivot_;
    glm::dquat preRotation_{1, 0, 0, 0}, postRotation_{1, 0, 0, 0};
    std::string_view order_ = "xyz";
};

}  // namespace raywalk::fbx
