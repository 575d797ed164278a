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
    float squares = 0;
    float least = kInfinity;
    for (const PixelId pixel : cell.pixels) {
        const vec4 color = valueAt(film.color, pixel);
        const float mean = exposure * glm::dot(vec3(color), vec3(0.2126f, 0.7152f, 0.0722f));
        const float deviations = std::max(valueAt(film.spread, pixel).w, 0.0f);
        const float error = std::min(exposure * std::sqrt(deviations / (color.w * (color.w - 1))), 1e30f);
        const float shown = (shownBrightness(mean + error, settings) - shownBrightness(mean - error, settings)) / 2;
        if (std::isfinite(shown)) squares += shown * shown;
        least = std::min(least, color.w);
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
