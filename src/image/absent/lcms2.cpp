#include "core/absent_library.h"
#include "core/error.h"
#include "image/color_profile.h"
#include "image/stated_colors.h"

namespace raywalk {

// Only a profile's name can tell here that it is sRGB.
std::string colorProfileOf(std::string_view imageBytes) {
    const codecs::StatedColors stated = codecs::statedColors(imageBytes);
    if (stated.gamma && std::abs(1 / *stated.gamma - 2.2) >= 0.03) return "another gamma";
    for (std::size_t point = 0; stated.chromaticities && point < codecs::kSrgbChromaticities.size(); ++point) {
        if (glm::distance(stated.chromaticities->at(point), codecs::kSrgbChromaticities[point]) > 0.002)
            return "other primaries";
    }
    return stated.iccProfile.find("sRGB") == std::string::npos ? stated.iccProfile : "";
}

StoredImage convertedToSrgb(std::string_view /*profile*/, const Image8& /*ldr*/, const Image8& /*lowBytes*/) {
    throw InputError(needsLibrary("its colour profile needs", "Little CMS 2"));
}

}  // namespace raywalk
