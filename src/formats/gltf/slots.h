#pragma once

#include <map>
#include <vector>

#include "formats/gltf/document.h"
#include "scene/geometry/mesh.h"

namespace raywalk::gltf {

// A model's material slots. Primitives share one if they have the same material in every variant.
class Slots {
public:
    explicit Slots(const Document& document);

    // Throws InputError.
    std::uint32_t add(const Property& primitive);
    // After the last add(). It leaves at least one slot.
    void finish();

    // The file's index of each material that is needed, those of the defaults first; -1 is the default material.
    [[nodiscard]] const std::vector<int>& materials() const { return materials_; }
    // Indices into materials(): the slot's default, then whatever the variants give it.
    [[nodiscard]] std::vector<std::uint32_t> materialsOf(std::uint32_t slot) const;
    // For Model::variants.
    [[nodiscard]] std::vector<MaterialVariant> variants() const;

private:
    struct Slot {
        int material = -1;
        std::map<int, int> materialOfVariant;
        auto operator<=>(const Slot&) const = default;
    };
    void need(int material);

    const Document& document_;
    IndexedList variants_;
    std::vector<Slot> slots_;
    std::map<Slot, std::uint32_t> numbers_;
    std::vector<int> materials_;
    std::map<int, std::uint32_t> placeOfMaterial_;
};

}  // namespace raywalk::gltf
