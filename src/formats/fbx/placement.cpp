#include "formats/fbx/placement.h"

#include <cmath>

namespace raywalk::fbx {

glm::dquat eulerRotation(glm::dvec3 degrees, std::string_view order) {
    glm::dquat rotation(1, 0, 0, 0);
    for (const char letter : order)
        rotation = glm::angleAxis(glm::radians(degrees[letter - 'x']), glm::dmat3(1)[letter - 'x']) * rotation;
    return rotation;
}

Trs Trs::of(const glm::dmat4& matrix) {
    glm::dmat3 axes(matrix);
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int axis = 0; axis < 3; ++axis) axes[axis] = scale[axis] != 0 ? axes[axis] / scale[axis] : glm::dmat3(1)[axis];
    return {matrix[3], glm::normalize(glm::quat_cast(axes)), scale};
}

glm::dmat4 Trs::matrix() const {
    glm::dmat4 result = glm::mat4_cast(rotation);
    for (int axis = 0; axis < 3; ++axis) result[axis] *= scale[axis];
    result[3] = glm::dvec4(translation, 1);
    return result;
}

Placement::Placement(const Object& model)
    : model_(&model),
      translation_(model.vector(kProperties[0])),
      degrees_(model.vector(kProperties[1])),
      scale_(model.vector(kProperties[2], glm::dvec3(1))),
      rotationOffset_(model.vector("RotationOffset")),
      rotationPivot_(model.vector("RotationPivot")),
      scalingOffset_(model.vector("ScalingOffset")),
      scalingPivot_(model.vector("ScalingPivot")) {
    const double inherit = model.number("InheritType", 1);
    inheritance = inherit == 0 ? Inheritance::AlongOwnAxes : inherit == 2 ? Inheritance::None : Inheritance::Plain;
    if (model.number("RotationActive", 1) == 0) return;
    preRotation_ = eulerRotation(model.vector("PreRotation"));
    postRotation_ = eulerRotation(model.vector("PostRotation"));
    constexpr std::array<std::string_view, 6> kOrders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    if (const double order = model.number("RotationOrder", 0); order >= 0 && order < 6) order_ = kOrders[int(order)];
}

Trs Placement::at(const Take* take, Curve::Instant instant) const {
    Trs own{translation_, eulerRotation(degrees_, order_), scale_};
    if (take != nullptr) {
        own.translation = take->valueOf({model_, kProperties[0]}, translation_, instant);
        for (const Take::Layer& layer : take->aovsOf({model_, kProperties[1]})) {
            const glm::dquat keyed = eulerRotation(layer.at(instant), order_);
            own.rotation = glm::slerp(own.rotation, layer.adds ? own.rotation * keyed : keyed, layer.weight);
        }
        for (const Take::Layer& layer : take->aovsOf({model_, kProperties[2]}))
            own.scale = glm::mix(own.scale, layer.at(instant) * (layer.adds ? own.scale : glm::dvec3(1)), layer.weight);
    }
    own.rotation = glm::normalize(preRotation_ * own.rotation * glm::conjugate(postRotation_));
    own.translation += rotationOffset_ + rotationPivot_ +
                       own.rotation * (scalingOffset_ + scalingPivot_ - own.scale * scalingPivot_ - rotationPivot_);
    return own;
}

glm::dquat Placement::rotationOf(glm::dvec3 degrees) const {
    return preRotation_ * eulerRotation(degrees, order_) * glm::conjugate(postRotation_);
}

glm::dvec3 Placement::degreesOf(const glm::dquat& rotation) const {
    const glm::dmat3 m = glm::mat3_cast(glm::conjugate(preRotation_) * rotation * postRotation_);
    const int i = order_[0] - 'x', j = order_[1] - 'x', k = order_[2] - 'x';
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const double cosine = std::hypot(m[i][i], m[i][j]);
    const bool isLocked = cosine < 1e-7;  // The first and the last axis coincide, so the first takes all.
    glm::dvec3 radians(0);
    radians[i] = isLocked ? std::atan2(-sign * m[k][j], m[j][j]) : std::atan2(sign * m[j][k], m[k][k]);
    radians[j] = std::atan2(-sign * m[i][k], cosine);
    radians[k] = isLocked ? 0 : std::atan2(sign * m[i][j], m[i][i]);
    return glm::degrees(radians);
}

glm::dmat4 Placement::geometric() const {
    return Trs{model_->vector("GeometricTranslation"), eulerRotation(model_->vector("GeometricRotation")),
               model_->vector("GeometricScaling", glm::dvec3(1))}
        .matrix();
}

}  // namespace raywalk::fbx
