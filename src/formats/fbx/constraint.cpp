#include "formats/fbx/constraint.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <fmt/core.h>

namespace raywalk::fbx {
namespace {

// In the order of Constraint::Kind.
constexpr std::array<std::string_view, 5> kConstraintTypes{"Position From Positions", "Rotation From Rotations",
                                                           "Scale From Scales", "Parent-Child", "Aim"};

// Its columns are `forward`, the part of `up` that is square to it, and their cross product.
std::optional<glm::dmat3> aimFrame(glm::dvec3 forward, glm::dvec3 up) {
    const glm::dvec3 side = glm::cross(forward, up);
    if (!(glm::length(side) > 1e-9 * glm::length(forward) * glm::length(up))) return std::nullopt;
    return glm::dmat3(glm::normalize(forward), glm::normalize(glm::cross(side, forward)), glm::normalize(side));
}

glm::dvec3 pivotOf(const Object& model, const glm::dmat4& outerFromModel) {
    return outerFromModel * glm::dvec4(model.vector("RotationPivot"), 1);
}

}  // namespace

// Finds where a constraint wants its model in the world. The translation is that of the model's pivot.
class Constraint::Solver {
public:
    Solver(const Constraint& constraint, const Surroundings& around, const Take& take, Curve::Instant instant)
        : object_(*constraint.object_), kind_(constraint.kind_), around_(around), take_(take), instant_(instant) {}

    // Nothing if no source has a weight.
    [[nodiscard]] std::optional<Trs> goal(const Trs& now) const {
        std::optional<Trs> goal = meanOfSources();
        if (!goal) return goal;
        if (kind_ == Kind::Position) goal->translation += value("Translation", glm::dvec3(0));
        if (kind_ == Kind::Rotation) goal->rotation *= eulerRotation(value("Rotation", glm::dvec3(0)));
        if (kind_ == Kind::Scale) goal->scale *= value("Scaling", glm::dvec3(1));
        if (kind_ == Kind::Aim) goal->rotation = aimedAt(goal->translation, now);
        return goal;
    }

    [[nodiscard]] glm::dvec3 value(std::string_view property, glm::dvec3 otherwise) const {
        return take_.valueOf({&object_, property}, object_.vector(property, otherwise), instant_);
    }

private:
    [[nodiscard]] std::optional<Trs> meanOfSources() const {
        Trs sum{glm::dvec3(0), {0, 0, 0, 0}, glm::dvec3(0)};
        double total = 0;
        for (const auto& [source, role] : object_.sources) {
            if (role != "Source" && role != "Source (Parent)" && role != "Aim At Object") continue;
            const auto own = [&](std::string_view property, double otherwise) {
                return value(fmt::format("{}.{}", source->name, property), glm::dvec3(otherwise));
            };
            const double weight = own("Weight", 100).x;
            if (!(weight > 0)) continue;
            const Trs offset{source->vector("RotationPivot") + own("Offset T", 0), eulerRotation(own("Offset R", 0)),
                             own("Offset S", 1)};
            const Trs place = Trs::of(around_.worldFromModel(*source) * offset.matrix());
            sum.translation += weight * place.translation;
            sum.rotation += place.rotation * (glm::dot(sum.rotation, place.rotation) < 0 ? -weight : weight);
            sum.scale += weight * place.scale;
            total += weight;
        }
        if (total == 0) return std::nullopt;
        return Trs{sum.translation / total, glm::normalize(sum.rotation), sum.scale / total};
    }

    [[nodiscard]] glm::dvec3 worldUp(const Trs& now, glm::dvec3 ownUp) const {
        constexpr int kScene = 0, kTowardsObject = 1, kObjectsAxis = 2, kVector = 3;
        const double type = object_.number("WorldUpType", kScene);
        const glm::dvec3 stated = value("WorldUpVector", {0, 1, 0});
        const auto link = std::ranges::find(object_.sources, "World Up Object", &Object::Link::property);
        const glm::dmat4 guide = link != object_.sources.end() ? around_.worldFromModel(*link->object) : glm::dmat4(1);
        if (type == kScene) return around_.up;
        if (type == kTowardsObject) return glm::dvec3(guide[3]) - now.translation;
        if (type == kObjectsAxis) return glm::dmat3(guide) * stated;
        return type == kVector ? stated : now.rotation * ownUp;
    }

    [[nodiscard]] glm::dquat aimedAt(glm::dvec3 target, const Trs& now) const {
        const glm::dvec3 forward = value("AimVector", {1, 0, 0}), up = value("UpVector", {0, 1, 0});
        const auto own = aimFrame(forward, up);
        auto world = aimFrame(target - now.translation, worldUp(now, up));
        if (!world) world = aimFrame(target - now.translation, now.rotation * -forward);  // It looks straight up.
        if (!own || !world) return now.rotation;
        return glm::quat_cast(*world * glm::transpose(*own)) * eulerRotation(value("RotationOffset", glm::dvec3(0)));
    }

    const Object& object_;
    Kind kind_;
    const Surroundings& around_;
    const Take& take_;
    Curve::Instant instant_;
};

Constraint::Constraint(const Object& object, const Object& model)
    : object_(&object),
      model_(&model),
      kind_(Kind(std::ranges::find(kConstraintTypes, object.subkind()) - kConstraintTypes.begin())) {}

std::vector<Constraint> Constraint::allOn(const Object& model) {
    std::vector<Constraint> found;
    for (const auto& [object, role] : model.destinations) {
        const bool isMoved =
            role == "Constrained Object" || role == "Constrained object (Child)" || role == "First Joint";
        if (isMoved && object->kind() == "Constraint" && object->number("Active", 1) != 0)
            found.push_back({*object, model});
    }
    return found;
}

bool Constraint::isOn(std::size_t property, int axis) const {
    if (axis < 0) return isOn(property, 0) || isOn(property, 1) || isOn(property, 2);
    constexpr std::array kParts{"Translation", "Rotation", "Scaling"};
    if (kind_ == Kind::Parent)
        return object_->number(fmt::format("Affect{}{}", kParts.at(property), "XYZ"[axis]), property == 2 ? 0 : 1) != 0;
    const std::size_t own = kind_ == Kind::Position ? 0 : kind_ == Kind::Scale ? 2 : 1;
    return property == own && object_->number(fmt::format("Affect{}", "XYZ"[axis]), 1) != 0;
}

bool Constraint::drives(std::size_t property, const Take& take) const {
    return take.aovsOf({model_, Placement::kProperties.at(property)}).empty() && isOn(property, -1);
}

void Constraint::apply(Trs& own, const Placement& placement, const Surroundings& around, const Take& take,
                       Curve::Instant instant) const {
    if (!isFollowed() || glm::determinant(around.worldFromParent) == 0) return;
    const glm::dquat parentRotation = Trs::of(around.worldFromParent).rotation;
    glm::dvec3 pivot = pivotOf(*model_, own.matrix());
    const Solver solver(*this, around, take, instant);
    const std::optional<Trs> goal =
        solver.goal({around.worldFromParent * glm::dvec4(pivot, 1), parentRotation * own.rotation});
    if (!goal) return;
    const double weight = std::clamp(solver.value("Weight", glm::dvec3(100)).x / 100, 0.0, 1.0);
    // Axes are switched on and off in the model's own properties.
    const auto chosen = [&](std::size_t property, glm::dvec3 old, glm::dvec3 wanted) {
        for (int axis = 0; drives(property, take) && axis < 3; ++axis) {
            if (isOn(property, axis)) old[axis] = wanted[axis];
        }
        return old;
    };
    const glm::dvec3 place = glm::inverse(around.worldFromParent) * glm::dvec4(goal->translation, 1);
    pivot = glm::mix(pivot, chosen(0, pivot, place), weight);
    if (drives(1, take)) {
        const glm::dvec3 degrees = placement.degreesOf(glm::conjugate(parentRotation) * goal->rotation);
        own.rotation = glm::slerp(own.rotation,
                                  placement.rotationOf(chosen(1, placement.degreesOf(own.rotation), degrees)), weight);
    }
    own.scale = glm::mix(own.scale, chosen(2, own.scale, goal->scale / around.inheritedScale), weight);
    own.translation += pivot - pivotOf(*model_, own.matrix());
}

}  // namespace raywalk::fbx
