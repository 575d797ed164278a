#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace raywalk {

// The item that a user means by a number from 0, or else by a name; letter case matters only where it has to.
// Throws an InputError that lists the names. `noun` names one item.
[[nodiscard]] std::size_t chosenIndex(std::string_view wanted, std::span<const std::string> names,
                                      std::string_view noun);

// Whether the object has its model's own materials, and those have variants.
[[nodiscard]] bool hasVariants(const ModelUse& use);
// The index into the model's variants; an empty name means the defaults. Throws InputError.
[[nodiscard]] std::uint32_t variantIndex(const Model& model, std::string_view name);
// The scene's material for each slot, in the object's variant. It must have variants.
[[nodiscard]] std::vector<std::uint32_t> variantMaterials(const ModelUse& use);
// A slot that was given another material than its variant's keeps that.
void chooseVariant(ModelUse& use, std::uint32_t variant);

// The variants of all objects, each once.
[[nodiscard]] std::vector<std::string> variantNames(const Scene& scene);
// For every object that has it. Throws InputError if none does.
void chooseVariant(Scene& scene, std::string_view name);

}  // namespace raywalk
