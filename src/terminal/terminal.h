#pragma once

#include "engine/output/report.h"
#include "render/renderer.h"
#include "terminal/look.h"

namespace raywalk {

struct TerminalOptions {
    TerminalStyle style = TerminalStyle::Auto;
    std::optional<ColorDepth> depth;
    std::optional<Size> cells;  // Otherwise the terminal's.
    double targetFps = 30;
    std::string title;
};

struct TerminalResult {
    SessionReport report;
    int endingSignal = 0;  // 0 if the user quit.
};

// A size in square pixels that has the shape of the picture on this terminal.
[[nodiscard]] Size terminalShape(const TerminalOptions& options);

// Moves through the scene until the user quits.
// Throws InputError if standard input and output are not a terminal.
[[nodiscard]] TerminalResult runTerminal(Renderer& renderer, const Scene& scene, const TerminalOptions& options);

// One finished frame, as lines for standard output.
[[nodiscard]] std::string terminalFrame(Renderer& renderer, const Scene& scene, const TerminalOptions& options);

}  // namespace raywalk
