#pragma once

#include <ImfChromaticities.h>

#include "image/image.h"

// These throw a std::exception if the primaries span no colours.
namespace raywalk::codecs {

// From Y, (R - Y) / Y and (B - Y) / Y.
void rgbFromLuminanceAndChroma(ImageF& image, const Imf::Chromaticities& primaries);

// The file's white becomes D65, by the Bradford transform.
void convertToRec709(ImageF& image, const Imf::Chromaticities& primaries);

}  // namespace raywalk::codecs
