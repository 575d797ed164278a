#pragma once

#include <string_view>

#include "scene/geometry/shapes.h"
#include "scene/graph/node.h"

// Where an object's overrides put the entries of its model's PartTree. Apart from entriesCalled(), nothing here takes a
// pass over the model.
namespace raywalk {

class ModelPose;

// The entry of that number, or else every node of that name.
[[nodiscard]] std::vector<std::uint32_t> entriesCalled(const Model& model, std::string_view key);

// Null if the entry has none.
[[nodiscard]] const PartOverride* findOverride(std::span<const PartOverride> overrides, std::uint32_t entry);
// The entry's own, which may change nothing.
[[nodiscard]] PartOverride partOverride(const ModelUse& use, std::uint32_t entry);
// One that changes nothing is dropped, unless `keeps` is set: pack cuts a model anew whenever the list changes.
void setPartOverride(ModelUse& use, const PartOverride& part, bool keeps = false);

// Sets one member of the override of a part of the object's model, and returns its old value.
template <typename Value>
Value changePart(Node& object, std::uint32_t entry, Value PartOverride::* member, std::type_identity_t<Value> value) {
    auto& use = std::get<ModelUse>(object.shape);
    PartOverride part = partOverride(use, entry);
    std::swap(part.*member, value);
    setPartOverride(use, part);
    return value;
}

// From the entry's own space to the model's, as its file has it at rest.
[[nodiscard]] mat4 restFrame(const Model& model, std::uint32_t entry);

// What one override alone does to the points below its entry, in the model's space. Under a pose, a turn or a scale
// goes along with the node, as it would if it were in the file.
[[nodiscard]] mat4 displacementOf(const Model& model, const PartOverride& part, const ModelPose* pose = nullptr);

// From the entry's own space to the world, with the model at rest. `world` places the whole object.
[[nodiscard]] Transform partTransform(const ModelUse& use, const Transform& world, std::uint32_t entry);
// Changes the entry's override so that partTransform() gives `wanted`, unless its file has flattened the node.
void setPartTransform(ModelUse& use, const Transform& world, std::uint32_t entry, const Transform& wanted);

}  // namespace raywalk
