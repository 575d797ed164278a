#pragma once

#include "formats/gltf/document.h"
#include "scene/animation/rig.h"
#include "scene/material.h"

namespace raywalk::gltf {

// Materials whose maps have no images yet.
struct Materials {
    std::vector<Material> materials;
    std::vector<ImageSource> images;          // Only the images that a material uses.
    std::vector<std::size_t> imageOfMap;      // Indices into `images`, for all the materials' maps in turn.
    std::vector<std::size_t> withGlossiness;  // Indices into `materials`, for GlossinessConverter.
};

// The file's materials at these indices, where -1 is glTF's default one. The clips name them by their places among
// `indices`. Throws InputError.
[[nodiscard]] Materials readMaterials(Document& document, std::span<const int> indices, std::span<const Clip> clips);

// The back of a solid piece of glass is always there, since rays must leave through it.
[[nodiscard]] bool isSingleSided(const Property& source, const Material& material);

}  // namespace raywalk::gltf
