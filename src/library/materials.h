#pragma once

#include "library/arguments.h"
#include "scene/material.h"

// Between the library's materials and images, and the engine's.
namespace raywalk::api {

struct ImageState {
    std::shared_ptr<const TextureImage> texture;
    int channels = 4;  // As it was given.

    [[nodiscard]] static const ImageState& of(const Image& image) { return *image.state_; }
    [[nodiscard]] static Image imageOf(std::shared_ptr<const TextureImage> texture) {
        return Image(std::make_shared<const ImageState>(ImageState{std::move(texture)}));
    }
};

// Throws InputError for a value outside its range.
[[nodiscard]] raywalk::Material materialOf(const Material& material);
// Without what the library's has no field for.
[[nodiscard]] Material fieldsOf(const raywalk::Material& material);

}  // namespace raywalk::api
