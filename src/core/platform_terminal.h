#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/math.h"

namespace raywalk {

enum class StandardStream { Input, Output, Error };

[[nodiscard]] bool isTerminal(StandardStream stream);

// Writes all of the UTF-8 text, and changes no line's end. Returns 0, or a value of errno's: EPIPE if the reader has
// left.
int writeTo(StandardStream stream, std::string_view text);

struct TerminalSize {
    Size cells;
    Size pixels;  // 0 x 0 if the terminal does not tell.
};

// Nothing if the stream is not a terminal, or has no size.
[[nodiscard]] std::optional<TerminalSize> terminalSize(StandardStream stream);

struct TerminalEvents {
    std::string input;
    bool redraw = false;   // It was resized, or the program was suspended and has come back.
    int endingSignal = 0;  // The program was told to end, or the terminal is gone.
};

// Gives the program every key at once and unechoed. The terminal is put back when this object dies, while the
// program is suspended, and if it crashes. There may be only one at a time.
class RawTerminal {
public:
    // `enter` and `leave` are written on taking the terminal and on giving it back; they must be static.
    // Throws InputError unless standard input and output are a terminal.
    RawTerminal(std::string_view enter, std::string_view leave);
    ~RawTerminal();
    RawTerminal(const RawTerminal&) = delete;
    RawTerminal& operator=(const RawTerminal&) = delete;

    // Returns at the first event, or after that long.
    [[nodiscard]] TerminalEvents wait(double seconds);
    void write(std::string_view bytes);
    // What Ctrl+Z does; returns when the program is continued. Windows has no such thing.
    void suspend();
};

}  // namespace raywalk
