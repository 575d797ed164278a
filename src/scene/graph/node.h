#pragma once

#include <span>
#include <string>

#include "scene/geometry/shapes.h"
#include "scene/graph/transform.h"

namespace raywalk {

// A group, or an object: any node that is not a group.
struct Node {
    std::string name;
    Shape shape;
    Transform transform;         // To its parent's space.
    std::uint32_t material = 0;  // Its place in Scene::materials, which a material keeps while it is used.
    std::uint32_t depth = 0;     // How many groups it is in.
    bool hidden = false;         // Only objects can be.

    [[nodiscard]] bool isGroup() const { return std::holds_alternative<Group>(shape); }
    // A model's material for each slot; empty if the whole object has `material`.
    [[nodiscard]] std::span<const std::uint32_t> slotMaterials() const {
        const auto* use = std::get_if<ModelUse>(&shape);
        return use != nullptr ? std::span(use->materials) : std::span<const std::uint32_t>();
    }
    [[nodiscard]] std::uint32_t materialOfSlot(std::uint32_t slot) const {
        return slotMaterials().empty() ? material : slotMaterials()[slot];
    }
    // For every slot. A part that was given a material keeps it.
    void setMaterial(std::uint32_t index);
    bool operator==(const Node&) const = default;
};

// For a model that moves to a scene in which its materials start at `first`.
void shiftMaterials(ModelUse& use, std::uint32_t first);

// Before the node's transform. Empty for a plane and a group.
[[nodiscard]] Aabb shapeBounds(const Shape& shape);
// In its parent's space; empty if it is hidden.
[[nodiscard]] Aabb objectBounds(const Node& object);

}  // namespace raywalk
