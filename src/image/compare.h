#pragma once

#include <span>

#include "image/image.h"

namespace raywalk {

struct CompareOptions {
    int outlierLevels = 16;  // A pixel is an outlier if a channel differs by more.
};

// In 8-bit levels, 0..255, over red, green and blue. Where alpha differs by more than one of those, it counts in its
// place.
struct ImageDiff {
    double meanError = 0;
    double psnr = 0;  // In decibels; infinite for equal pictures.
    std::size_t outlierPixels = 0;
    double outlierFraction = 0;
    int worstError = 0;
    ivec2 worstPixel{0};  // The first of the worst, in reading order.
};

// The first less the second. Alpha is straight, so the colour counts as far as it shows in either.
[[nodiscard]] glm::ivec4 levelDifference(Rgba8 first, Rgba8 second);

// These throw InputError if the sizes differ. HDR images are compared as sRGB levels that go on past white along the
// curve's logarithmic tangent, so that there one level is 0.9 % of the light. Those with alpha are premultiplied.
[[nodiscard]] ImageDiff compare(const Image<vec4>& first, const Image<vec4>& second,
                                const CompareOptions& options = {});
[[nodiscard]] ImageDiff compare(const ImageF& first, const ImageF& second, const CompareOptions& options = {});
[[nodiscard]] ImageDiff compare(const Image8& first, const Image8& second, const CompareOptions& options = {});
// Black where the pictures agree; then blue at 1 level, through red and yellow, to white at 64.
[[nodiscard]] Image8 heatMap(const Image8& first, const Image8& second);
[[nodiscard]] Image8 heatMap(const ImageF& first, const ImageF& second);
[[nodiscard]] Image8 heatMap(const Image<vec4>& first, const Image<vec4>& second);

// Opaque, with a grey checkerboard where it was transparent.
[[nodiscard]] Image8 overCheckerboard(Image8 ldr);

// From left to right, on black.
[[nodiscard]] Image8 sideBySide(std::span<const Image8> images);

}  // namespace raywalk
