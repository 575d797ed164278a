#include <algorithm>

#include "core/limits.h"
#include "library/materials.h"

namespace raywalk::api {
namespace {

raywalk::Size checkedImageSize(Size size, int channels, std::size_t count) {
    library::require(channels == 1 || channels == 3 || channels == 4,
                     fmt::format("an image has {} channels; expected 1, 3 or 4", channels));
    library::require(
        std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= limits::kTextureSide,
        fmt::format("an image is {} x {}; expected sides from 1 to {}", size.width, size.height, limits::kTextureSide));
    const raywalk::Size own{size.width, size.height};
    library::require(count == own.area() * std::size_t(channels),
                     fmt::format("an image of {} x {} x {} has {} numbers", size.width, size.height, channels, count));
    return own;
}

template <typename Number>
glm::vec<4, Number> pixelAt(std::span<const Number> numbers, int channels, std::size_t pixel, Number opaque) {
    const Number* own = &numbers[pixel * std::size_t(channels)];
    if (channels == 1) return {own[0], own[0], own[0], opaque};
    return {own[0], own[1], own[2], channels == 4 ? own[3] : opaque};
}

}  // namespace

Image::Image(Size size, int channels, std::span<const std::uint8_t> levels) {
    TextureImage texture{.ldr = Image8(checkedImageSize(size, channels, levels.size()))};
    for (std::size_t pixel = 0; pixel < texture.ldr.pixels.size(); ++pixel)
        texture.ldr.pixels[pixel] = pixelAt<std::uint8_t>(levels, channels, pixel, 255);
    state_ = std::make_shared<const ImageState>(
        ImageState{std::make_shared<const TextureImage>(std::move(texture)), channels});
}

Image::Image(Size size, int channels, std::span<const float> values) {
    TextureImage texture{.hdr = ImageF(checkedImageSize(size, channels, values.size()))};
    library::requireNumbers(values, "an image");
    if (channels == 4) texture.alpha = raywalk::Image<float>(texture.hdr.size);
    for (std::size_t pixel = 0; pixel < texture.hdr.pixels.size(); ++pixel) {
        const vec4 value = glm::max(pixelAt(values, channels, pixel, 1.0f), 0.0f);
        texture.hdr.pixels[pixel] = value;
        if (channels == 4) texture.alpha.pixels[pixel] = std::min(value.w, 1.0f);
    }
    if (std::ranges::all_of(texture.alpha.pixels, [](float alpha) { return alpha == 1; })) texture.alpha = {};
    state_ = std::make_shared<const ImageState>(
        ImageState{std::make_shared<const TextureImage>(std::move(texture)), channels});
}

Size Image::size() const {
    return {state_->texture->size().width, state_->texture->size().height};
}

std::vector<std::uint8_t> Image::levels() const {
    std::vector<std::uint8_t> all;
    for (const Rgba8 pixel : state_->texture->ldr.pixels) all.insert(all.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    return all;
}

std::vector<float> Image::values() const {
    std::vector<float> all;
    for (std::size_t pixel = 0; pixel < state_->texture->hdr.pixels.size(); ++pixel) {
        const vec4 value = state_->texture->value(pixel);
        all.insert(all.end(), {value.r, value.g, value.b, value.a});
    }
    return all;
}

}  // namespace raywalk::api
