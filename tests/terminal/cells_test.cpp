#include "terminal/cells.h"

#include "core/platform.h"
#include "core/printable.h"
#include "support/catch.h"
#include "terminal/look.h"

namespace raywalk {
namespace {

TEST_CASE("colours go to the nearest of the palette") {
    CHECK(cellColor({1, 2, 3, 255}, ColorDepth::True, {}) == 0x010203);
    CHECK(cellColor({255, 0, 0, 255}, ColorDepth::Palette256, {}) == 196);
    CHECK(cellColor({100, 140, 210, 255}, ColorDepth::Palette256, {}) == 68);
    CHECK(cellColor({118, 118, 118, 255}, ColorDepth::Palette256, {}) == 243);
    int lit = 0;
    for (int place = 0; place < 16; ++place) {
        const ivec2 position(place % 4, place / 4);
        CHECK(cellColor({170, 0, 170, 255}, ColorDepth::Sixteen, position) == 5);
        CHECK(cellColor({85, 255, 255, 255}, ColorDepth::Sixteen, position) == 14);
        CHECK(cellColor({170, 170, 170, 255}, ColorDepth::Sixteen, position) == 7);
        lit += cellColor({42, 42, 42, 255}, ColorDepth::Sixteen, position) == 8 ? 1 : 0;
    }
    CHECK(lit == 8);  // Half way from black to dark grey.
}

TEST_CASE("only the cells that changed are sent, and each colour once") {
    const Cells shown({10, 3}, {U'x'});
    Cells wanted = shown;
    CHECK(screenUpdate(shown, wanted, ColorDepth::True).empty());
    wanted.at(2, 1) = wanted.at(3, 1) = wanted.at(8, 1) = {U'▀', 0x010203, 0x040506};
    CHECK(screenUpdate(shown, wanted, ColorDepth::True) ==
          "\x1b[2;3H\x1b[38;2;1;2;3m\x1b[48;2;4;5;6m▀▀\x1b[4C▀\x1b[0m");
    CHECK(screenUpdate(shown, Cells({2, 1}, {U'y'}), ColorDepth::True) == "\x1b[2J\x1b[1;1Hyy");
}

TEST_CASE("lines end with the colours put back") {
    const Cells cells({2, 1}, {U'▀', 1, 12});
    CHECK(linesOf(cells, ColorDepth::Sixteen) == "\x1b[31m\x1b[104m▀▀\x1b[0m\n");
    CHECK(linesOf(cells, ColorDepth::Palette256) == "\x1b[38;5;1m\x1b[48;5;12m▀▀\x1b[0m\n");
}

TEST_CASE("the look follows the environment unless it is asked for") {
    for (const char* name : {"COLORTERM", "NO_COLOR", "LC_CTYPE", "LANG"}) setEnvironmentVariable(name, "");
    setEnvironmentVariable("LC_ALL", "de_DE.UTF-8");
    const auto automatic = [] { return chooseLook(TerminalStyle::Auto, {}, true); };
    setEnvironmentVariable("TERM", "linux");
    CHECK(automatic().style == TerminalStyle::Color);
    CHECK(automatic().depth == ColorDepth::Sixteen);
    setEnvironmentVariable("TERM", "tmux-256color");
    CHECK(automatic().depth == ColorDepth::Palette256);
    setEnvironmentVariable("COLORTERM", "truecolor");
    CHECK(automatic().depth == ColorDepth::True);
    CHECK(chooseLook(TerminalStyle::Auto, {}, false).style == TerminalStyle::Shades);
    setEnvironmentVariable("NO_COLOR", "1");
    CHECK(automatic().style == TerminalStyle::Shades);
    CHECK(chooseLook(TerminalStyle::Color, {}, true).style == TerminalStyle::Color);
    setEnvironmentVariable("LC_ALL", "C");
    CHECK(automatic().style == TerminalStyle::Ascii);
}

TEST_CASE("text loses its control codes and keeps its letters") {
    CHECK(printable("Größe 日本 🙂") == "Größe 日本 🙂");
    CHECK(printable("a\x1b[2J\r\n\x7f") == R"(a\x1b[2J\x0d\x0a\x7f)");
    CHECK(printable("\xc2\x9b \x9b \xc0\x9b \xe6\x97") == R"(\xc2\x9b \x9b \xc0\x9b \xe6\x97)");
    CHECK(printable("one\ntwo", true) == "one\n  two");
}

}  // namespace
}  // namespace raywalk
