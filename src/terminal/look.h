#pragma once

#include "core/named.h"
#include "terminal/cells.h"

namespace raywalk {

enum class TerminalStyle { Auto, Color, Shades, Ascii };
inline constexpr auto kTerminalStyles = std::to_array<Named<TerminalStyle>>({
    {TerminalStyle::Auto, "auto"},
    {TerminalStyle::Color, "color"},
    {TerminalStyle::Shades, "shades"},
    {TerminalStyle::Ascii, "ascii"},
});

// How pictures are drawn on one terminal.
struct Look {
    TerminalStyle style = TerminalStyle::Ascii;  // Never Auto.
    ColorDepth depth = ColorDepth::Sixteen;      // That the color style uses.
    bool unicode = false;
    bool colorAllowed = false;  // The color style was asked for, or the terminal takes it.
};

// From TERM, COLORTERM, NO_COLOR and the locale's variables. What was asked for beats them.
[[nodiscard]] Look chooseLook(TerminalStyle style, std::optional<ColorDepth> depth, bool toTerminal);

}  // namespace raywalk
