#include "terminal/look.h"

#include <algorithm>
#include <cctype>

#include "core/platform.h"

namespace raywalk {
namespace {

ColorDepth offeredDepth() {
    // Windows' consoles set no TERM, and have all colours.
    const std::string term = environmentVariable("TERM").value_or(kSystem == System::Windows ? "direct" : "dumb");
    const std::string colorTerm = environmentVariable("COLORTERM").value_or("");
    if (term == "dumb" || term.starts_with("vt") || term.ends_with("-mono")) return ColorDepth::None;
    if (colorTerm == "truecolor" || colorTerm == "24bit") return ColorDepth::True;
    // SSH passes TERM on but not COLORTERM.
    for (const char* name : {"direct", "kitty", "ghostty", "alacritty", "wezterm", "foot"}) {
        if (term.find(name) != std::string::npos) return ColorDepth::True;
    }
    // Containers and xterm itself say only "xterm", and every such terminal of today has 256 colours.
    return term == "xterm" || term.find("256") != std::string::npos ? ColorDepth::Palette256 : ColorDepth::Sixteen;
}

// With no locale at all, as in containers and over many SSH logins, the terminal is most likely a modern one.
bool localeIsUnicode() {
    for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        if (auto locale = environmentVariable(name)) {
            std::ranges::transform(*locale, locale->begin(), [](unsigned char c) { return char(std::tolower(c)); });
            return locale->find("utf") != std::string::npos;
        }
    }
    return true;
}

}  // namespace

Look chooseLook(TerminalStyle style, std::optional<ColorDepth> depth, bool toTerminal) {
    const ColorDepth offered = offeredDepth();
    Look look{style, depth.value_or(std::max(offered, ColorDepth::Sixteen))};
    look.unicode = localeIsUnicode() || style == TerminalStyle::Shades;
    look.colorAllowed = style == TerminalStyle::Color || depth ||
                        (toTerminal && offered != ColorDepth::None && !environmentVariable("NO_COLOR"));
    if (style == TerminalStyle::Auto) {
        const TerminalStyle plain = look.unicode ? TerminalStyle::Shades : TerminalStyle::Ascii;
        look.style = look.colorAllowed ? TerminalStyle::Color : plain;
    }
    return look;
}

}  // namespace raywalk
