#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace raywalk {

// XXH3, which guards against accidents and not forgery. Pass the last result as `seed` to hash several pieces.
[[nodiscard]] std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed = 0);

inline constexpr std::size_t kDigestLength = 16;
// The hash, in hexadecimal.
[[nodiscard]] std::string digestOf(std::string_view bytes);

}  // namespace raywalk
