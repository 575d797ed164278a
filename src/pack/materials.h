#pragma once

#include "pack/texel_store.h"
#include "scene/scene.h"

namespace raywalk {

// Fills the materials, maps and media, and adds their features. The store must hold every map's image.
void packMaterials(PackedScene& packed, const Scene& scene, const TexelStore& texels);

}  // namespace raywalk
