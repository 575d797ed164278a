#pragma once

#include <optional>

#include "pack/materials/texel_store.h"
#include "pack/sky/sky_sun.h"
#include "scene/scene.h"

namespace raywalk {

// Nothing for a sky that is not an image.
[[nodiscard]] std::optional<TexelKey> texelKeyOf(const Sky& sky);

[[nodiscard]] std::optional<SkySun> sunOfMap(const PackedScene& packed, const MipChain& image);

// Fills the world's sky and ambient light. The store must hold the environment map. Returns its sun as a light, which
// the ambient light then lacks.
std::optional<Light> packSky(PackedScene& packed, const Scene& scene, const TexelStore& texels,
                             const std::optional<SkySun>& sun);

[[nodiscard]] uvec2 environmentCells(const MipChain& image);

// Fills the table of shaders/lights/environment.h, and returns World::evenSkyFraction. The sky must be packed.
[[nodiscard]] float packEnvironmentAliases(PackedScene& packed, const MipChain& image);

}  // namespace raywalk
