#pragma once

#include <functional>
#include <vector>

#include "formats/fbx/placement.h"

namespace raywalk::fbx {

// A rule that places a model by others: by their position, rotation or scale, as a parent would, or aimed at them.
// A file holds its result at rest. A take that keys a model's property has the result baked in, and its keys win.
class Constraint {
public:
    // Those that act on the model, in the file's order.
    [[nodiscard]] static std::vector<Constraint> allOn(const Object& model);

    // What applying one needs to know of the scene at that moment, in the file's own axes.
    struct Surroundings {
        std::function<glm::dmat4(const Object&)> worldFromModel;
        glm::dmat4 worldFromParent{1};
        glm::dvec3 inheritedScale{1};
        glm::dvec3 up{0, 1, 0};
    };

    [[nodiscard]] std::string_view name() const { return object_->name; }
    // False for inverse kinematics, and for the kinds that are a program's own.
    [[nodiscard]] bool isFollowed() const { return kind_ != Kind::Other; }
    // Whether it sets that one of Placement::kProperties in the take.
    [[nodiscard]] bool drives(std::size_t property, const Take& take) const;
    [[nodiscard]] bool mayScale() const { return isOn(2, -1); }

    // Changes `own`, the model's place under its parent.
    void apply(Trs& own, const Placement& placement, const Surroundings& around, const Take& take,
               Curve::Instant instant) const;

private:
    enum class Kind { Position, Rotation, Scale, Parent, Aim, Other };
    class Solver;

    Constraint(const Object& object, const Object& model);
    // For any axis, if `axis` is negative.
    [[nodiscard]] bool isOn(std::size_t property, int axis) const;

    const Object* object_;
    const Object* model_;
    Kind kind_;
};

}  // namespace raywalk::fbx
