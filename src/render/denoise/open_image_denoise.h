#pragma once

#include "render/film.h"

namespace raywalk {

[[nodiscard]] bool hasOpenImageDenoise();

// The film's colour, through Intel's network on a GPU where the library has one. Throws DeviceError.
[[nodiscard]] Image<vec4> openImageDenoised(const Film& film);

}  // namespace raywalk
