#pragma once

#include <cstddef>

#include "image/image.h"

namespace raywalk {

// Resamples a picture bilinearly into size.area() pixels of four bytes. A software device takes five times as long
// to do the same with a blit.
void stretchPicture(const Image8& picture, Size size, bool blueFirst, std::byte* out);

}  // namespace raywalk
