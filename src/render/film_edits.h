#pragma once

#include <array>

#include "render/film.h"

namespace raywalk {

inline constexpr std::array kFilmLayers{&Film::color, &Film::spread, &Film::albedo, &Film::normalDepth};

// Gives each pixel of the rectangle that has no sample the values of a near one that has.
void fillHoles(Film& film, Rect rect);

// The rectangle must lie inside the film.
[[nodiscard]] Film cropped(const Film& film, Rect rect);

}  // namespace raywalk
