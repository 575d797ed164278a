#include "image/color_profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

#include "core/error.h"
#include "core/parallel.h"
#include "image/levels.h"
#include "image/stated_colors.h"

namespace raywalk {
namespace {

using ProfileHandle = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

std::string profileOfPngChunks(const codecs::StatedColors& stated) {
    constexpr std::array kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    const std::array<glm::dvec2, 4> xy = stated.chromaticities.value_or(codecs::kSrgbChromaticities);
    const cmsCIExyY white{xy[0].x, xy[0].y, 1};
    const cmsCIExyYTRIPLE primaries{{xy[1].x, xy[1].y, 1}, {xy[2].x, xy[2].y, 1}, {xy[3].x, xy[3].y, 1}};
    // Writers give 1 / 2.2 for sRGB, as the PNG specification tells them to.
    const double exponent = 1 / stated.gamma.value_or(1 / 2.2);
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
        std::abs(exponent - 2.2) < 0.03 ? cmsBuildParametricToneCurve(nullptr, 4, kSrgbCurve.data())
                                        : cmsBuildGamma(nullptr, exponent),
        cmsFreeToneCurve);
    const std::array curves{curve.get(), curve.get(), curve.get()};
    const ProfileHandle profile(curve ? cmsCreateRGBProfile(&white, &primaries, curves.data()) : nullptr,
                                cmsCloseProfile);
    cmsUInt32Number length = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &length) == 0) return {};
    std::string bytes(length, '\0');
    return cmsSaveProfileToMem(profile.get(), bytes.data(), &length) != 0 ? bytes : "";
}

template <typename Level>
Image<glm::vec<4, Level>> levelsInSrgb(std::string_view profile, Image<glm::vec<4, Level>> image) {
    const ProfileHandle own(cmsOpenProfileFromMem(profile.data(), cmsUInt32Number(profile.size())), cmsCloseProfile);
    const ProfileHandle srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (!own) throw InputError("its colour profile is damaged");
    const bool isGrey = cmsGetColorSpace(own.get()) == cmsSigGrayData;
    if (!isGrey && cmsGetColorSpace(own.get()) != cmsSigRgbData)
        throw InputError("its colour profile is of neither RGB nor grey");
    const cmsUInt32Number rgba = sizeof(Level) == 1 ? TYPE_RGBA_8 : TYPE_RGBA_16;
    const cmsUInt32Number grey = COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(sizeof(Level));
    // The library speeds up all but 8-bit matrices with a coarse table, which is off by several levels in the darks.
    const bool isExactWhenFast = sizeof(Level) == 1 && !isGrey && cmsIsMatrixShaper(own.get()) != 0;
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        cmsCreateTransform(own.get(), isGrey ? grey : rgba, srgb.get(), rgba, INTENT_RELATIVE_COLORIMETRIC,
                           isExactWhenFast ? 0 : cmsFLAGS_NOOPTIMIZE),
        cmsDeleteTransform);
    if (!transform) throw InputError("its colour profile is damaged");
    parallelRanges(image.pixels.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        cmsDoTransform(transform.get(), &image.pixels[begin], &image.pixels[begin], cmsUInt32Number(end - begin));
    });
    return image;
}

// The many profiles that stand for sRGB differ in their rounding.
bool leavesLevelsAlone(std::string_view profile) {
    Image8 probes({16, 4});
    for (int step = 0; step < 16; ++step) {
        const int level = 17 * step;
        probes.at(step, 0) = Rgba8(level, level, level, 255);
        // A grey profile's image has no other colours. Pure ones would magnify the rounding of its primaries.
        const bool isGrey = profile.size() >= 20 && profile.substr(16, 4) == "GRAY";
        for (int channel = 0; channel < 3; ++channel) {
            probes.at(step, 1 + channel) = isGrey ? probes.at(step, 0) : Rgba8(96, 96, 96, 255);
            probes.at(step, 1 + channel)[channel] = std::uint8_t(isGrey ? level : std::max(level, 48));
        }
    }
    try {
        return std::ranges::equal(probes.pixels, levelsInSrgb(profile, probes).pixels, [](Rgba8 one, Rgba8 other) {
            return glm::all(glm::lessThanEqual(glm::abs(glm::ivec4(one) - glm::ivec4(other)), glm::ivec4(1)));
        });
    } catch (const InputError&) {
        return false;  // convertedToSrgb() says why, if the image turns out to hold colours.
    }
}

}  // namespace

std::string colorProfileOf(std::string_view imageBytes) {
    const codecs::StatedColors stated = codecs::statedColors(imageBytes);
    const std::string profile = stated.gamma || stated.chromaticities ? profileOfPngChunks(stated) : stated.iccProfile;
    return profile.empty() || leavesLevelsAlone(profile) ? "" : profile;
}

StoredImage convertedToSrgb(std::string_view profile, const Image8& ldr, const Image8& lowBytes) {
    if (lowBytes.empty()) return levelsInSrgb(profile, ldr);
    Image16 levels(ldr.size);
    std::ranges::transform(ldr.pixels, lowBytes.pixels, levels.pixels.begin(),
                           [](Rgba8 high, Rgba8 low) { return Rgba16(glm::uvec4(high) << 8u | glm::uvec4(low)); });
    return storedLevels(levelsInSrgb(profile, std::move(levels)));
}

}  // namespace raywalk
