#pragma once

#include <string_view>

#include "image/ktx2/blocks.h"

namespace raywalk::ktx2 {

inline constexpr std::size_t kUastcBlockBytes = 16;

// A block that is not valid is magenta.
[[nodiscard]] BlockTexels decodeUastcBlock(std::string_view block, bool srgb);

}  // namespace raywalk::ktx2
