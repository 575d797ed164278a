#pragma once

#include <array>

#include "image/image.h"

namespace raywalk::ktx2 {

using BlockTexels = std::array<Rgba8, 16>;  // 4 x 4, row by row.

[[nodiscard]] inline Size sizeInBlocks(Size size) {
    return {(size.width + 3) / 4, (size.height + 3) / 4};
}

// texelsOf(i) gives the ith block, counted row by row. Blocks may overhang the right and bottom edges.
template <typename TexelsOf>
[[nodiscard]] Image8 imageOfBlocks(Size size, TexelsOf texelsOf) {
    Image8 image(size);
    std::size_t block = 0;
    for (int top = 0; top < size.height; top += 4) {
        for (int left = 0; left < size.width; left += 4) {
            const BlockTexels texels = texelsOf(block++);
            for (int y = 0; y < std::min(4, size.height - top); ++y)
                std::copy_n(&texels[4 * y], std::min(4, size.width - left), &image.at(left, top + y));
        }
    }
    return image;
}

}  // namespace raywalk::ktx2
