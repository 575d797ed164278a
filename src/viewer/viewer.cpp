#include "viewer/viewer.h"

#include <cstdio>

#include <fmt/core.h>

#include "viewer/frame_loop.h"

namespace raywalk {

bool displayAvailable() {
    try {
        const WindowSystem windows;
        return true;
    } catch (const DeviceError&) {
        return false;
    }
}

SessionReport runViewer(const ViewerOptions& options) {
    const WindowSystem windows;
    Studio studio;
    SceneFiles files(studio, options, WindowSystem::wake);
    // Most bad files fail at once, and then no window need flash by.
    files.update(0.1);
    DesktopWindow window(options.windowSize);
    try {
        return FrameLoop(window, studio, files, options).run();
    } catch (const std::exception&) {
        if (studio.document.hasUnsavedEdits()) {
            fmt::print(stderr, "raywalk: the unsaved edits are in {}\n", rescueScene(studio.document).string());
        }
        throw;
    }
}

}  // namespace raywalk
