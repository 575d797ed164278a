#include "core/absent_library.h"
#include "core/error.h"
#include "image/color_profile.h"
#include "image/stated_colors.h"

namespace raywalk {

// Only a profile's name can tell here that it is sRGB.
std::string colorProfileOf(std::string_view imageBytes) {
    const codecs::StatedColors stated = codecs::statedColors(imageBytes);
    if (stated.gamma && std::abs(*stated.gamma * 2.2 - 1) > 0.05) return "gamma";
    return stated.iccProfile.find("sRGB") == std::string::npos ? stated.iccProfile : "";
}

StoredImage convertedToSrgb(std::string_view /*profile*/, const Image8& /*ldr*/, const Image8& /*lowBytes*/) {
    throw InputError(needsLibrary("its colour profile needs", "Little CMS 2"));
}

}  // namespace raywalk
