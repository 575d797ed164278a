#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/math.h"

namespace raywalk::codecs {

// Of white, red, green and blue.
inline constexpr std::array<glm::dvec2, 4> kSrgbChromaticities{
    {{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};

// What an image file says of its colour space. It says nothing, or sRGB, if all of these are empty.
struct StatedColors {
    std::string iccProfile;
    // A PNG's gAMA and cHRM chunks, which count only without a profile.
    std::optional<double> gamma;                              // The exponent that encoded the light.
    std::optional<std::array<glm::dvec2, 4>> chromaticities;  // Of white, red, green and blue.
};

// Of a PNG, JPEG, WebP or TIFF file. Damage is left for the decoder to report.
[[nodiscard]] StatedColors statedColors(std::string_view bytes);

}  // namespace raywalk::codecs
