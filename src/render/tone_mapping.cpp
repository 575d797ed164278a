#include "render/tone_mapping.h"

#include <algorithm>
#include <array>

#include "core/parallel.h"
#include "image/srgb.h"
#include "pack/encoding.h"

namespace raywalk {
namespace {

static_assert(std::uint32_t(ToneMap::None) == shader::kToneNone &&
              std::uint32_t(ToneMap::Neutral) == shader::kToneNeutral);

constexpr std::size_t kPixelsPerTask = 1 << 16;

// The sRGB curve, tabulated by the root of its input, in steps that are finer than 8 bits everywhere.
class SrgbTable {
public:
    SrgbTable() {
        for (std::size_t i = 0; i <= kSteps; ++i) values_[i] = 255 * srgbFromLinear(shader::square(float(i) / kSteps));
        values_[kSteps + 1] = 255;
    }

    [[nodiscard]] float operator()(float hdr) const {
        const float place = std::sqrt(hdr) * kSteps;
        const auto step = std::size_t(place);
        return glm::mix(values_[step], values_[step + 1], place - float(step));
    }

private:
    static constexpr std::size_t kSteps = 4096;
    std::array<float, kSteps + 2> values_{};
};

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

Image8 toneMapped(const ImageF& hdr, const RenderSettings& settings) {
    static const SrgbTable encodeSrgb;
    const bool color = settings.show == Show::Color;
    const float gain = color ? std::exp2(settings.exposureStops) : 1;
    const auto curve = std::uint32_t(color ? settings.toneMap : ToneMap::None);
    const bool srgb = color && settings.transfer == Transfer::Srgb;
    Image8 picture(hdr.size);
    parallelRanges(hdr.pixels.size(), kPixelsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const vec3 exposed = hdr.pixels[i] * gain;
            const vec3 mapped = shader::toneCurve(shader::isFinite(exposed) ? exposed : vec3(0), curve);
            const vec3 ldr =
                srgb ? vec3(encodeSrgb(mapped.x), encodeSrgb(mapped.y), encodeSrgb(mapped.z)) : mapped * 255.0f;
            picture.pixels[i] = Rgba8(roundToWhole(ldr.x), roundToWhole(ldr.y), roundToWhole(ldr.z), 255);
        }
    });
    return picture;
}

}  // namespace raywalk
