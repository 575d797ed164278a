#pragma once

#include <span>

#include "image/image.h"

namespace raywalk {

struct CompareOptions {
    int outlierLevels = 16;  // A pixel is an outlier if a channel differs by more.
};

// In levels of 0..255, over red, green and blue.
struct ImageDiff {
    double meanError = 0;
    double psnr = 0;  // In decibels; infinite for equal pictures.
    std::size_t outlierPixels = 0;
    double outlierShare = 0;
    int worstError = 0;
    ivec2 worstPixel{0};  // The first of the worst, in reading order.
};

// These two throw InputError if the sizes differ.
[[nodiscard]] ImageDiff compare(const Image8& first, const Image8& second, const CompareOptions& options = {});
// Black where the pictures agree; then blue at 1 level, through red and yellow, to white at 64.
[[nodiscard]] Image8 heatMap(const Image8& first, const Image8& second);

// From left to right, on black.
[[nodiscard]] Image8 sideBySide(std::span<const Image8> images);

// The mean of each block of factor x factor pixels. Blocks at the right and bottom edges may be smaller.
[[nodiscard]] Image8 shrunk(const Image8& image, int factor);

}  // namespace raywalk
