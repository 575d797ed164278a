#pragma once

#include "pack/materials/texel_store.h"
#include "scene/scene.h"

namespace raywalk {

// Marks the materials that a ray may pass: by their alpha, as glass, or for casting no shadow. Empty if there are none.
[[nodiscard]] std::vector<bool> nonOpaqueMaterials(const Collection<Material>& materials);

// Fills the materials, maps and media, and adds their features. The store must hold every map's image.
void packMaterials(PackedScene& packed, const Scene& scene, const TexelStore& texels);

}  // namespace raywalk
