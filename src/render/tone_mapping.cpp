#include "render/tone_mapping.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "pack/encoding.h"

namespace raywalk {
namespace {

static_assert(std::uint32_t(ToneMap::None) == shader::kToneNone &&
              std::uint32_t(ToneMap::Neutral) == shader::kToneNeutral);

constexpr std::size_t kPixelsPerTask = 1 << 16;

// The sRGB level of each 1/4096th of the root of the light, which is finer than a level everywhere.
class SrgbLevels {
public:
    SrgbLevels() {
        for (std::size_t i = 0; i <= kSteps; ++i) levels_[i] = 255 * shader::toSrgb(shader::square(float(i) / kSteps));
        levels_[kSteps + 1] = 255;
    }

    [[nodiscard]] float operator()(float light) const {
        const float place = std::sqrt(light) * kSteps;
        const auto step = std::size_t(place);
        return glm::mix(levels_[step], levels_[step + 1], place - float(step));
    }

private:
    static constexpr std::size_t kSteps = 4096;
    std::array<float, kSteps + 2> levels_{};
};

}  // namespace

ImageF resolveFilm(const Film& film, const RenderSettings& settings) {
    const int extra = settings.sampling == Sampling::Corners ? 1 : 0;
    ImageF light({film.color.size.width - extra, film.color.size.height - extra});
    const auto batch = float(settings.adaptiveThreshold ? settings.samples : 1);
    const auto value = [&](int x, int y) {
        const vec4 pixel = film.color.at(x, y);
        return settings.show == Show::SampleCount ? shader::sampleCountColor(pixel.w, batch) : vec3(pixel);
    };
    for (int y = 0; y < light.size.height; ++y) {
        if (settings.rows && (y < settings.rows->first || y > settings.rows->last)) continue;
        for (int x = 0; x < light.size.width; ++x) {
            light.at(x, y) = extra == 0
                                 ? value(x, y)
                                 : 0.25f * (value(x, y) + value(x + 1, y) + value(x, y + 1) + value(x + 1, y + 1));
        }
    }
    return light;
}

Image8 toneMapped(const ImageF& light, const RenderSettings& settings) {
    static const SrgbLevels srgbLevel;
    const bool color = settings.show == Show::Color;
    const float gain = color ? std::exp2(settings.exposureStops) : 1;
    const auto curve = std::uint32_t(color ? settings.toneMap : ToneMap::None);
    const bool srgb = color && settings.transfer == Transfer::Srgb;
    Image8 picture(light.size);
    parallelRanges(light.pixels.size(), kPixelsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const vec3 exposed = light.pixels[i] * gain;
            const vec3 mapped = shader::toneCurve(shader::isFinite(exposed) ? exposed : vec3(0), curve);
            const vec3 levels =
                srgb ? vec3(srgbLevel(mapped.x), srgbLevel(mapped.y), srgbLevel(mapped.z)) : mapped * 255.0f;
            picture.pixels[i] = Rgba8(roundToWhole(levels.x), roundToWhole(levels.y), roundToWhole(levels.z), 255);
        }
    });
    return picture;
}

}  // namespace raywalk
