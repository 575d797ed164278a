#pragma once

#include <string>
#include <string_view>

namespace raywalk {

// ASCII letters only, so that no locale changes the result.
[[nodiscard]] inline std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    return lower;
}

}  // namespace raywalk
