#pragma once

#include <string_view>

#include "image/image.h"

namespace raywalk::ktx2 {

// The finest level of a BasisLZ file that has `imageCount` images. A second slice, if there is one, becomes alpha.
[[nodiscard]] Image8 decodeEtc1s(std::string_view globalData, std::uint32_t imageCount, std::string_view level,
                                 Size size);

}  // namespace raywalk::ktx2
