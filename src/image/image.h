#pragma once

#include <memory>
#include <vector>

#include "core/math.h"

namespace raywalk {

using Rgba8 = glm::vec<4, std::uint8_t>;

// Rows run from the top.
template <typename Pixel>
struct Image {
    Size size;
    std::vector<Pixel> pixels;

    Image() = default;
    explicit Image(Size imageSize, Pixel fill = Pixel{}) : size(imageSize), pixels(imageSize.area(), fill) {}

    [[nodiscard]] Pixel& at(int x, int y) { return pixels[std::size_t(y) * size.width + x]; }
    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels[std::size_t(y) * size.width + x]; }
    [[nodiscard]] bool empty() const { return pixels.empty(); }
    bool operator==(const Image&) const = default;
};

using Image8 = Image<Rgba8>;  // LDR, as a file or a screen holds it.
using SharedPicture = std::shared_ptr<const Image8>;
using ImageF = Image<vec3>;  // HDR, linear.

// All that an image file holds. Exactly one of `ldr` and `hdr` has pixels; the others are empty, or as large.
struct StoredImage {
    Image8 ldr;
    ImageF hdr;
    Image8 lowBytes;     // Of 16-bit levels, whose high bytes are `ldr`.
    Image<float> alpha;  // Of `hdr`, which is premultiplied by it.

    StoredImage() = default;
    StoredImage(Image8 levels) : ldr(std::move(levels)) {}
    StoredImage(ImageF light) : hdr(std::move(light)) {}
};

}  // namespace raywalk
