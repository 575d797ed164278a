#include "viewer/viewer.h"

#include <cstdio>

#include <fmt/core.h>

#include "core/platform_process.h"
#include "core/printable.h"
#include "viewer/frame_loop.h"

namespace raywalk {
namespace {

void rescueEdits(Document& document) {
    if (!document.hasUnsavedEdits()) return;
    fmt::print(stderr, "raywalk: the unsaved edits are in {}\n", printable(rescueScene(document).string()));
}

}  // namespace

SessionReport runViewer(const ViewerOptions& options) {
    const WindowSystem windows;
    Studio studio;
    SceneFiles files(studio, options, WindowSystem::wake);
    // Most bad files fail at once, and then no window need flash by.
    files.update(0.1);
    DesktopWindow window(options.windowSize);
    try {
        SessionReport report = FrameLoop(window, studio, files, options).run();
        if (interruptSignal() != 0) rescueEdits(studio.document);
        return report;
    } catch (const std::exception&) {
        rescueEdits(studio.document);
        throw;
    }
}

}  // namespace raywalk
