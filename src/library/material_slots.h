#pragma once

#include <set>

#include "scene/scene.h"

namespace raywalk::library {

// The materials that came with added nodes, and go with them. One that is freed leaves a blank for the next to take,
// so that every other material keeps its id.
class MaterialSlots {
public:
    [[nodiscard]] std::uint32_t add(Scene& scene, Material material);
    void freeUnused(Scene& scene);

private:
    std::set<std::uint32_t> taken_;
    std::set<std::uint32_t> blank_;
};

// Calls visit(index) for the materials that an object shows, or that one of its variants would.
template <typename Visit>
void forEachMaterialOf(const Node& node, const Visit& visit) {
    const auto* use = std::get_if<ModelUse>(&node.shape);
    if (!node.isGroup() && node.slotMaterials().empty()) visit(node.material);
    if (use == nullptr) return;
    for (const std::uint32_t material : use->materials) visit(material);
    for (const PartOverride& edit : use->parts) {
        if (edit.material) visit(*edit.material);
    }
    if (!use->firstVariantMaterial || use->materials.empty()) return;
    for (const MaterialVariant& variant : use->model->variants) {
        for (const std::uint32_t material : variant.materials) visit(*use->firstVariantMaterial + material);
    }
}

}  // namespace raywalk::library
