#pragma once

#include "render/coverage.h"

namespace raywalk {

struct CellNoise {
    std::span<const PixelId> pixels;
    int samples = 0;  // Of its least sampled pixel.
    // The root mean square of its pixels' standard errors, in brightness as shown: black is 0 and white is 1.
    float noise = 0;
};

// `pixels` come cell by cell, and have a sample each at least. The film needs its variance.
[[nodiscard]] std::vector<CellNoise> cellNoise(const Film& film, const RenderSettings& settings,
                                               std::span<const PixelId> pixels);

}  // namespace raywalk
