#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "core/error.h"

namespace raywalk::test {

// The message of the InputError that `action` throws.
template <typename Action>
[[nodiscard]] std::string refusalOf(Action action) {
    try {
        (void)action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "nothing was refused";
}

// Compares equal to any text that holds it, so that a failed CHECK shows both.
struct Holding {
    std::string_view part;

    friend bool operator==(const std::string& text, const Holding& holding) {
        return text.find(holding.part) != std::string::npos;
    }
    friend std::ostream& operator<<(std::ostream& stream, const Holding& holding) {
        return stream << "a text with: " << holding.part;
    }
};

}  // namespace raywalk::test
