#include "formats/fbx/placement.h"

namespace raywalk::fbx {
namespace {

// `order` names the axes, the first turn first.
glm::dquat eulerRotation(glm::dvec3 degrees, std::string_view order = "xyz") {
    glm::dquat rotation(1, 0, 0, 0);
    for (const char letter : order)
        rotation = glm::angleAxis(glm::radians(degrees[letter - 'x']), glm::dmat3(1)[letter - 'x']) * rotation;
    return rotation;
}

}  // namespace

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

glm::dmat4 Placement::geometric() const {
    return Trs{model_->vector("GeometricTranslation"), eulerRotation(model_->vector("GeometricRotation")),
               model_->vector("GeometricScaling", glm::dvec3(1))}
        .matrix();
}

}  // namespace raywalk::fbx
