#pragma once

#include <optional>

#include "pack/texel_store.h"
#include "scene/scene.h"

namespace raywalk {

// Nothing for a sky that is not an image.
[[nodiscard]] std::optional<TexelKey> texelKeyOf(const Sky& sky);

// Fills the world's sky and ambient light. The store must hold the environment map.
void packSky(PackedScene& packed, const Scene& scene, const TexelStore& texels);

[[nodiscard]] uvec2 environmentCells(const MipChain& image);

// Picks those cells by their light. The sky must be packed.
[[nodiscard]] std::vector<shader::AliasEntry> environmentAliases(const PackedScene& packed, const MipChain& image);

}  // namespace raywalk
