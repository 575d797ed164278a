#pragma once

#include <array>

#include "render/film.h"

namespace raywalk {

// Gives each pixel of that rectangle of the picture that has no sample the values of a near one that has.
// The film must not be a part's.
void fillHoles(Film& film, Rect rect);

}  // namespace raywalk
