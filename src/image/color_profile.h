#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

// Brings the levels of an image in another colour space, such as Display P3 or Adobe RGB, to sRGB, with Little CMS.
namespace raywalk {

// The ICC profile that an image file holds, or one made of a PNG's gamma and primaries. Empty if the file states no
// colour space, or one that is sRGB to within a level.
[[nodiscard]] std::string colorProfileOf(std::string_view imageBytes);

// The arguments are a StoredImage's, and the result has as many bits. Colours outside sRGB are clipped, and alpha
// stays. Throws InputError if the profile is damaged, or is of neither RGB nor grey.
[[nodiscard]] StoredImage convertedToSrgb(std::string_view profile, const Image8& ldr, const Image8& lowBytes = {});

}  // namespace raywalk
