#include "render/tone_mapping.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "pack/kernel/encoding.h"

namespace raywalk {
namespace {

static_assert(std::uint32_t(ToneMap::None) == shader::kToneNone &&
              std::uint32_t(ToneMap::Neutral) == shader::kToneNeutral);

constexpr std::size_t kPixelsPerTask = 1 << 16;

// Finds a level of sRGB by the leading bits of the light. No bin holds the ends of two levels.
class SrgbLevels {
public:
    SrgbLevels() {
        for (std::size_t level = 0; level < ends_.size(); ++level) ends_[level] = shader::srgbLevelEnd(float(level));
        for (std::uint32_t bin = 0; bin < firstLevels_.size(); ++bin) {
            const auto light = std::bit_cast<float>(kDarkestBits + (bin << kBinShift));
            firstLevels_[bin] = std::uint8_t(std::ranges::upper_bound(ends_, light) - ends_.begin());
        }
    }

    // The 8-bit level of light from 0 to 1.
    [[nodiscard]] int operator()(float light) const {
        const auto bits = std::max(std::bit_cast<std::int32_t>(light), std::int32_t(kDarkestBits));
        const int level = firstLevels_[(std::uint32_t(bits) - kDarkestBits) >> kBinShift];
        return level + (light < ends_[level] ? 0 : 1);
    }

private:
    static constexpr auto kDarkestBits = std::bit_cast<std::uint32_t>(0x1p-13f);
    static constexpr std::uint32_t kBinShift = 15;

    std::array<float, 256> ends_{};
    std::array<std::uint8_t, ((std::bit_cast<std::uint32_t>(1.0f) - kDarkestBits) >> kBinShift) + 1> firstLevels_{};
};

// Linear sRGB of luminance 1. As on a camera's dial, a low temperature means a glowing body, by Krystek's (1985) fit to
// the Planckian locus, and a high one means the CIE's daylight, which is defined from 4000 K and holds sRGB's white.
glm::dvec3 lightOfTemperature(double kelvin) {
    const double u = (0.860117757 + (1.54118254e-4 + 1.28641212e-7 * kelvin) * kelvin) /
                     (1 + (8.42420235e-4 + 7.08145163e-7 * kelvin) * kelvin);
    const double v = (0.317398726 + (4.22806245e-5 + 4.20481691e-8 * kelvin) * kelvin) /
                     (1 + (-2.89741816e-5 + 1.61456053e-7 * kelvin) * kelvin);
    const glm::dvec2 glowing = glm::dvec2(3 * u, 2 * v) / (2 * u - 8 * v + 4);
    const double t = 1000 / kelvin;
    const double x = kelvin <= 7000 ? 0.244063 + (0.09911 + (2.9678 - 4.6070 * t) * t) * t
                                    : 0.237040 + (0.24748 + (1.9018 - 2.0064 * t) * t) * t;
    const glm::dvec2 daylight(x, (2.87 - 3 * x) * x - 0.275);
    const glm::dvec2 xy = glm::mix(glowing, daylight, glm::smoothstep(4000.0, 5000.0, kelvin));
    const glm::dmat3 rgbFromXyz(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314,
                                0.0415560, 1.0572252);
    return rgbFromXyz * glm::dvec3(xy.x, xy.y, 1 - xy.x - xy.y) / xy.y;
}

}  // namespace

ImageF resolveFilm(const Film& film, const RenderSettings& settings) {
    const int extra = settings.sampling == Sampling::Corners ? 1 : 0;
    ImageF hdr({film.color.size.width - extra, film.color.size.height - extra});
    const auto batch = float(settings.adaptiveThreshold ? settings.samples : 1);
    const auto value = [&](int x, int y) {
        const vec4 pixel = film.color.at(x, y);
        return settings.show == Show::SampleCount ? shader::sampleCountColor(pixel.w, batch) : vec3(pixel);
    };
    for (int y = 0; y < hdr.size.height; ++y) {
        if (settings.rows && (y < settings.rows->first || y > settings.rows->last)) continue;
        for (int x = 0; x < hdr.size.width; ++x) {
            hdr.at(x, y) = extra == 0 ? value(x, y)
                                      : 0.25f * (value(x, y) + value(x + 1, y) + value(x, y + 1) + value(x + 1, y + 1));
        }
    }
    return hdr;
}

ImageF resolveTransparency(const Film& film, const RenderSettings& settings) {
    return film.transparency.empty() ? ImageF() : resolveFilm({.color = film.transparency}, settings);
}

std::uint32_t backgroundKind(const RenderSettings& settings) {
    if (settings.background == Background::Color) return shader::kOverColor;
    return settings.background == Background::Checker ? shader::kOverChecker : shader::kOverNothing;
}

vec3 backgroundAt(const RenderSettings& settings, Size size, std::size_t pixel) {
    return shader::backgroundAt(backgroundKind(settings), settings.backgroundColor,
                                ivec2(pixel % size.width, pixel / size.width), size.height);
}

RenderSettings croppedSettings(RenderSettings settings, const FilmSubset& subset) {
    if (const auto region = subset.region) {
        settings.size = {region->width, region->height};
        if (settings.rows) settings.rows = {settings.rows->first - region->y, settings.rows->last - region->y};
    }
    return settings;
}

float exposureGain(const RenderSettings& settings) {
    return settings.show == Show::Color ? std::exp2(settings.exposureStops) : 1;
}

vec3 displayGain(const RenderSettings& settings) {
    if (settings.show != Show::Color) return vec3(1);
    const glm::dvec3 balance =
        lightOfTemperature(RenderSettings{}.whiteBalanceKelvin) / lightOfTemperature(settings.whiteBalanceKelvin);
    return exposureGain(settings) * vec3(balance);
}

Image8 toneMapped(const ImageF& hdr, const RenderSettings& settings, const ImageF& transparency) {
    static const SrgbLevels srgbLevel;
    const bool color = settings.show == Show::Color;
    const vec3 gain = displayGain(settings);
    const auto curve = std::uint32_t(color ? settings.toneMap : ToneMap::None);
    const bool srgb = color && settings.transfer == Transfer::Srgb;
    Image8 picture(hdr.size);
    parallelRanges(hdr.pixels.size(), kPixelsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const vec3 exposed = hdr.pixels[i] * gain;
            const bool finite = shader::isFinite(exposed);
            const vec3 value = finite ? exposed : vec3(0);
            const vec4 mapped =
                transparency.empty()
                    ? vec4(shader::toneCurve(value, curve), 1)
                    : shader::overBackground(value, finite ? transparency.pixels[i] : vec3(0), curve,
                                             backgroundKind(settings), backgroundAt(settings, hdr.size, i));
            const auto level = [&](float light) { return srgb ? srgbLevel(light) : int(roundToWhole(light * 255)); };
            picture.pixels[i] =
                Rgba8(level(mapped.x), level(mapped.y), level(mapped.z), int(roundToWhole(mapped.w * 255)));
        }
    });
    return picture;
}

}  // namespace raywalk
