#pragma once

#include "formats/gltf/document.h"

namespace raywalk::gltf {

// The file's materials at these indices, where -1 is glTF's default one, with their images. Throws InputError.
[[nodiscard]] std::vector<Material> readMaterials(Document& document, std::span<const int> indices,
                                                  TextureCache& textures, LoadedScene& report);

// The back of a solid piece of glass is always there, since rays must leave through it.
[[nodiscard]] bool isSingleSided(const Document& document, int index, const Material& material);

}  // namespace raywalk::gltf
