#pragma once

#include "core/parallel.h"
#include "render/film.h"

namespace raywalk::shader {

// What the code that is shared with the device needs to read a whole film. It is included in a class that has this
// base.
struct FilmView {
    explicit FilmView(const Film& viewed) : film(viewed), size(viewed.color.size.width, viewed.color.size.height) {}

    [[nodiscard]] vec4 colorAt(ivec2 pixel) const { return film.color.at(pixel.x, pixel.y); }
    [[nodiscard]] vec4 varianceAt(ivec2 pixel) const { return film.variance.at(pixel.x, pixel.y); }
    [[nodiscard]] vec4 albedoAt(ivec2 pixel) const { return film.visibleAlbedo.at(pixel.x, pixel.y); }
    [[nodiscard]] vec4 normalDepthAt(ivec2 pixel) const { return film.visibleNormalDepth.at(pixel.x, pixel.y); }

    const Film& film;
    ivec2 size;
};

// An image with pixelAt(position) in each pixel, made on all cores.
template <typename Function>
[[nodiscard]] auto computedImage(Size size, const Function& pixelAt) {
    Image<decltype(pixelAt(ivec2()))> image(size);
    parallelFor(std::size_t(size.height), [&](std::size_t y) {
        for (int x = 0; x < size.width; ++x) image.at(x, int(y)) = pixelAt(ivec2(x, y));
    });
    return image;
}

}  // namespace raywalk::shader
