#pragma once

#include <optional>
#include <string>

#include "core/named.h"
#include "image/image.h"

namespace raywalk {

enum class ColorDepth { None, Sixteen, Palette256, True };
// The depths that a user can ask for.
inline constexpr auto kColorDepths = std::to_array<Named<ColorDepth>>({
    {ColorDepth::Sixteen, "16"},
    {ColorDepth::Palette256, "256"},
    {ColorDepth::True, "true"},
});

// 0xRRGGBB under ColorDepth::True, else an index into the terminal's palette.
using CellColor = std::int32_t;
inline constexpr CellColor kDefaultColor = -1;

struct Cell {
    char32_t glyph = U' ';
    CellColor foreground = kDefaultColor;
    CellColor background = kDefaultColor;

    bool operator==(const Cell&) const = default;
};

using Cells = Image<Cell>;

// The nearest colour that the depth has. Sixteen colours are dithered by the position; their own stay exact.
[[nodiscard]] CellColor cellColor(Rgba8 color, ColorDepth depth, ivec2 position);

// Plain lines, for a pipe or for a terminal that goes on scrolling.
[[nodiscard]] std::string linesOf(const Cells& cells, ColorDepth depth);

// What turns a screen that shows `shown` into `wanted`. A screen of another size is cleared and drawn whole.
[[nodiscard]] std::string screenUpdate(const Cells& shown, const Cells& wanted, ColorDepth depth);

}  // namespace raywalk
