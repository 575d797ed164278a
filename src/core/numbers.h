#pragma once

#include <charconv>
#include <type_traits>

#include <fast_float/fast_float.h>

namespace raywalk {

// Reads a number as std::from_chars() does, which libc++ 19 has only for integers. Returns its end, or null if there is
// none. A real number that is too large becomes infinite, and one too small 0.
template <typename Number>
const char* readNumber(const char* first, const char* last, Number& number) {
    if constexpr (std::is_floating_point_v<Number>) {
        const auto result = fast_float::from_chars(first, last, number);
        return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
    } else {
        const auto result = std::from_chars(first, last, number);
        return result.ec == std::errc() ? result.ptr : nullptr;
    }
}

}  // namespace raywalk
