#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace raywalk {

// The number stored at `bytes`, which need not be aligned.
template <typename Number>
[[nodiscard]] Number storedNumber(const char* bytes, std::endian order) {
    std::array<char, sizeof(Number)> copy{};
    std::memcpy(copy.data(), bytes, copy.size());
    if (order != std::endian::native) std::ranges::reverse(copy);
    return std::bit_cast<Number>(copy);
}

template <typename Number>
[[nodiscard]] Number littleEndian(const char* bytes) {
    return storedNumber<Number>(bytes, std::endian::little);
}

}  // namespace raywalk
