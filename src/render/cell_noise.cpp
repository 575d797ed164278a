#include "render/cell_noise.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace raywalk {
namespace {

// Close enough to every tone map and to sRGB to tell visible noise from invisible.
float shownBrightness(float exposed, const RenderSettings& settings) {
    float value = std::max(exposed, 0.0f);
    value = settings.toneMap == ToneMap::None ? std::min(value, 1.0f) : value / (1 + value);
    return settings.transfer == Transfer::Srgb ? std::sqrt(value) : value;
}

void measureCell(CellNoise& cell, const Film& film, const RenderSettings& settings) {
    const float exposure = std::exp2(settings.exposureStops);
    const auto brightness = [&](PixelId pixel) {
        return exposure * glm::dot(vec3(film.at(&Film::color, pixel)), vec3(0.2126f, 0.7152f, 0.0722f));
    };
    float squares = 0;
    float least = kInfinity;
    for (const PixelId pixel : cell.pixels) {
        const float count = film.at(&Film::color, pixel).w;
        const float mean = brightness(pixel);
        const float deviations = std::max(film.at(&Film::variance, pixel).w, 0.0f);
        // One sample has no variance, so another pixel of the cell stands in for a second.
        const float error = count > 1 ? exposure * std::sqrt(deviations / (count * (count - 1)))
                                      : std::abs(mean - brightness(cell.pixels[cell.pixels.size() / 2])) / 2;
        const float shown = (shownBrightness(mean + error, settings) - shownBrightness(mean - error, settings)) / 2;
        if (std::isfinite(shown)) squares += shown * shown;
        least = std::min(least, count);
    }
    cell.samples = int(least);
    cell.noise = std::sqrt(squares / float(cell.pixels.size()));
}

}  // namespace

std::vector<CellNoise> cellNoise(const Film& film, const RenderSettings& settings, std::span<const PixelId> pixels) {
    std::vector<CellNoise> cells;
    for (std::size_t begin = 0, end = 0; begin < pixels.size(); begin = end) {
        while (end < pixels.size() && inSameCell(pixels[begin], pixels[end])) ++end;
        cells.push_back({pixels.subspan(begin, end - begin)});
    }
    parallelRanges(cells.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin; cell < end; ++cell) measureCell(cells[cell], film, settings);
    });
    return cells;
}

}  // namespace raywalk
