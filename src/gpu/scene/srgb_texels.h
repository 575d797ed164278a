#pragma once

#include <cstdint>
#include <span>

#include "core/math.h"

// The reference blends sRGB levels as squares, and a sampler blends their light. Halfway from black to white the two
// are 7 levels apart. So an image with sharp contrast goes to the device as its squares, which take twice the memory.
namespace raywalk {

// Whether a sampler's own sRGB filtering stays within a level of the reference, on average over any patch of the image.
// `texels` holds all of the image's mip levels.
[[nodiscard]] bool filtersAlikeAsSrgb(std::span<const std::uint32_t> texels, Size size);

// As four halves each: the squares of red, green and blue, and alpha as it is.
void writeSquares(std::span<const std::uint32_t> texels, std::span<std::byte> target);

}  // namespace raywalk
