#include "formats/gltf/slots.h"

#include <fmt/format.h>

#include <set>

#include "core/limits.h"

namespace raywalk::gltf {

Slots::Slots(const Document& document)
    : document_(document), variants_(document.root.extension("KHR_materials_variants")["variants"], "variant") {}

std::uint32_t Slots::add(const Property& primitive) {
    Slot slot{document_.materials.indexOf(primitive["material"])};
    for (const Property& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        const int material = document_.materials.indexOf(mapping.at("material"));
        for (const Property& variant : mapping["variants"].items()) {
            if (variant) slot.materialOfVariant.try_emplace(variants_.indexOf(variant), material);
        }
    }
    const auto [entry, isNew] = numbers_.try_emplace(slot, slots_.size());
    if (isNew) slots_.push_back(std::move(slot));
    if (slots_.size() * std::size_t(variants_.size()) > limits::kVariantSlots) {
        primitive.fail(
            fmt::format("the variants times the material slots are past the limit of {}", limits::kVariantSlots));
    }
    return entry->second;
}

void Slots::need(int material) {
    if (placeOfMaterial_.try_emplace(material, materials_.size()).second) materials_.push_back(material);
}

void Slots::finish() {
    if (slots_.empty()) slots_.emplace_back();
    for (const Slot& slot : slots_) need(slot.material);
    for (const Slot& slot : slots_) {
        for (const auto& [variant, material] : slot.materialOfVariant) need(material);
    }
}

std::vector<std::uint32_t> Slots::materialsOf(std::uint32_t slot) const {
    std::vector<std::uint32_t> places{placeOfMaterial_.at(slots_[slot].material)};
    for (const auto& [variant, material] : slots_[slot].materialOfVariant)
        places.push_back(placeOfMaterial_.at(material));
    return places;
}

std::vector<MaterialVariant> Slots::variants() const {
    if (variants_.size() == 0) return {};
    MaterialVariant defaults;
    for (const Slot& slot : slots_) defaults.materials.push_back(placeOfMaterial_.at(slot.material));
    std::vector<MaterialVariant> all(std::size_t(variants_.size()) + 1, defaults);
    std::set<std::string> taken;
    for (int index = 0; index < variants_.size(); ++index) {
        std::string name = variants_[index].name();
        if (name.empty()) name = fmt::format("variant {}", index);
        while (!taken.insert(name).second) name += fmt::format("~{}", index);
        all[index + 1].name = std::move(name);
    }
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        for (const auto& [variant, material] : slots_[slot].materialOfVariant) {
            all[variant + 1].materials[slot] = placeOfMaterial_.at(material);
        }
    }
    return all;
}

}  // namespace raywalk::gltf
