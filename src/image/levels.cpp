#include "image/levels.h"

namespace raywalk {
namespace {

template <typename Pixel>
void turnUpright(Image<Pixel>& image, Orientation orientation) {
    const Size size = image.size;
    Image<Pixel> turned(orientation.upright(size));
    for (int row = 0; row < size.height; ++row) {
        const int y = orientation.flipsRows ? size.height - 1 - row : row;
        for (int column = 0; column < size.width; ++column) {
            const int x = orientation.flipsWithinRows ? size.width - 1 - column : column;
            (orientation.rowsAreColumns ? turned.at(y, x) : turned.at(x, y)) = image.at(column, row);
        }
    }
    image = std::move(turned);
}

}  // namespace

StoredImage storedLevels(const Image16& levels) {
    StoredImage image(Image8(levels.size));
    image.lowBytes = Image8(levels.size);
    for (std::size_t at = 0; at < levels.pixels.size(); ++at) {
        const glm::uvec4 level(levels.pixels[at]);
        image.ldr.pixels[at] = Rgba8(level >> 8u);
        image.lowBytes.pixels[at] = Rgba8(level & 255u);
    }
    if (image.lowBytes == image.ldr) image.lowBytes = Image8();
    return image;
}

StoredImage upright(StoredImage image, Orientation orientation) {
    if (orientation == Orientation()) return image;
    turnUpright(image.ldr, orientation);
    turnUpright(image.hdr, orientation);
    turnUpright(image.lowBytes, orientation);
    turnUpright(image.alpha, orientation);
    return image;
}

}  // namespace raywalk
