#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/platform.h"

namespace raywalk {

// ASCII letters only, so that no locale changes the result.
[[nodiscard]] inline std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
    }
    return lower;
}

// The fewest edits away. `known` must not be empty.
[[nodiscard]] std::string_view nearestWord(std::string_view word, std::span<const std::string_view> known);

// As the system's shell takes it for one word: a POSIX shell, or Windows' PowerShell.
[[nodiscard]] std::string shellWord(std::string_view text, System system = kSystem);

// A surrogate, or a code past Unicode's last, becomes U+FFFD.
void appendUtf8(std::string& text, char32_t code);

// Such as "1 sample" or "4 samples".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

// Such as "0.4 s", "3 min 20 s" or "2 h 05 min".
[[nodiscard]] std::string durationText(double seconds);

// Names in the order of these keys are in a file manager's: letter case aside, and with 9 before 10.
[[nodiscard]] std::string sortingKey(std::string_view name);

}  // namespace raywalk
