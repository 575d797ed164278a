#pragma once

#include <charconv>
#include <string_view>
#include <type_traits>

#include <fast_float/fast_float.h>

namespace raywalk {

// Reads the number that the text starts with, as std::from_chars() does, which libc++ 19 has only for integers. Returns
// its length, or 0 if there is none. A real number that is too large becomes infinite, and one too small 0.
template <typename Number>
std::size_t readNumber(std::string_view text, Number& number) {
    if constexpr (std::is_floating_point_v<Number>) {
        const auto result = fast_float::from_chars(text.data(), text.data() + text.size(), number);
        return result.ec == std::errc::invalid_argument ? 0 : std::size_t(result.ptr - text.data());
    } else {
        const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
        return result.ec == std::errc() ? std::size_t(result.ptr - text.data()) : 0;
    }
}

}  // namespace raywalk
