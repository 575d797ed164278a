#pragma once

#include <span>

#include "scene/material.h"

namespace raywalk {

// Each is made for a thing that is one unit across.
[[nodiscard]] std::span<const Material> materialLibrary();

// With its pattern, its tint and its cloudiness as they would look on a thing that many times as large.
[[nodiscard]] Material scaledMaterial(Material material, float factor);
// The size of the thing on which the material looks as the library's do on theirs.
[[nodiscard]] float suitedSize(const Material& material);

}  // namespace raywalk
