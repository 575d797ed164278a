#include "terminal/cells.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/text.h"

namespace raywalk {
namespace {

using glm::ivec3;

int squaredDistance(ivec3 first, ivec3 second) {
    const ivec3 step = first - second;
    return 2 * step.r * step.r + 4 * step.g * step.g + step.b * step.b;
}

// VGA's colours, in ANSI order.
ivec3 basicColor(int index) {
    if (index == 3) return {170, 85, 0};
    return 170 * ivec3(index & 1, index >> 1 & 1, index >> 2 & 1) + (index >= 8 ? 85 : 0);
}

CellColor nearestBasic(ivec3 color, ivec2 position) {
    constexpr std::array kBayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    color += 5 * kBayer[position.y % 4 * 4 + position.x % 4] - 37;
    int best = 0;
    for (int index = 1; index < 16; ++index) {
        if (squaredDistance(color, basicColor(index)) < squaredDistance(color, basicColor(best))) best = index;
    }
    return best;
}

// xterm's 6 x 6 x 6 cube, with levels 0, 95, 135 ... 255, and its 24 greys.
CellColor nearestOf256(ivec3 color) {
    ivec3 steps(0);
    ivec3 inCube(0);
    for (int channel = 0; channel < 3; ++channel) {
        steps[channel] = color[channel] < 48 ? 0 : std::max(1, (color[channel] - 35) / 40);
        inCube[channel] = steps[channel] == 0 ? 0 : 55 + 40 * steps[channel];
    }
    const int grey = std::clamp(((color.r + color.g + color.b) / 3 - 3) / 10, 0, 23);
    if (squaredDistance(color, ivec3(8 + 10 * grey)) < squaredDistance(color, inCube)) return 232 + grey;
    return 16 + 36 * steps.r + 6 * steps.g + steps.b;
}

// Writes cells, and a colour only when it differs from the one in force.
class Pen {
public:
    Pen(std::string& text, ColorDepth depth) : text_(text), depth_(depth) {}

    void draw(const Cell& cell) {
        if (cell.glyph != U' ') setColor(foreground_, cell.foreground, 30);
        setColor(background_, cell.background, 40);
        appendUtf8(text_, cell.glyph);
    }

    void reset() {
        if (foreground_ != kDefaultColor || background_ != kDefaultColor) text_ += "\x1b[0m";
        foreground_ = background_ = kDefaultColor;
    }

private:
    void setColor(CellColor& current, CellColor color, int base) {
        if (color == current) return;
        current = color;
        if (color == kDefaultColor) {
            text_ += fmt::format("\x1b[{}m", base + 9);
        } else if (depth_ == ColorDepth::True) {
            text_ += fmt::format("\x1b[{};2;{};{};{}m", base + 8, color >> 16, color >> 8 & 255, color & 255);
        } else if (depth_ == ColorDepth::Palette256) {
            text_ += fmt::format("\x1b[{};5;{}m", base + 8, color);
        } else {
            text_ += fmt::format("\x1b[{}m", color < 8 ? base + color : base + 52 + color);
        }
    }

    std::string& text_;
    ColorDepth depth_;
    CellColor foreground_ = kDefaultColor;
    CellColor background_ = kDefaultColor;
};

}  // namespace

CellColor cellColor(Rgba8 color, ColorDepth depth, ivec2 position) {
    switch (depth) {
        case ColorDepth::True: return color.r << 16 | color.g << 8 | color.b;
        case ColorDepth::Palette256: return nearestOf256(ivec3(color));
        case ColorDepth::Sixteen: return nearestBasic(ivec3(color), position);
        case ColorDepth::None: break;
    }
    return kDefaultColor;
}

std::string linesOf(const Cells& cells, ColorDepth depth) {
    std::string text;
    Pen pen(text, depth);
    for (int y = 0; y < cells.size.height; ++y) {
        for (int x = 0; x < cells.size.width; ++x) pen.draw(cells.at(x, y));
        pen.reset();
        text += '\n';
    }
    return text;
}

std::string screenUpdate(const Cells& shown, const Cells& wanted, ColorDepth depth) {
    const bool whole = shown.size != wanted.size;
    std::string text = whole ? "\x1b[2J" : "";
    Pen pen(text, depth);
    for (int y = 0; y < wanted.size.height; ++y) {
        int cursor = -1;
        for (int x = 0; x < wanted.size.width; ++x) {
            if (wanted.at(x, y) == (whole ? Cell{} : shown.at(x, y))) continue;
            if (cursor < 0) {
                text += fmt::format("\x1b[{};{}H", y + 1, x + 1);
            } else if (cursor != x) {
                text += fmt::format("\x1b[{}C", x - cursor);
            }
            pen.draw(wanted.at(x, y));
            cursor = x + 1;
        }
    }
    pen.reset();
    return text;
}

}  // namespace raywalk
