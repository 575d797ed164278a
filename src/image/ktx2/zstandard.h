#pragma once

#include <span>
#include <string_view>

namespace raywalk::ktx2 {

// Returns how many bytes it has written. Fails as require() does.
[[nodiscard]] std::size_t decodeZstandard(std::string_view data, std::span<char> into);

}  // namespace raywalk::ktx2
