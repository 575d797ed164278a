#include "viewer/viewer.h"

#include <cstdio>

#include <fmt/core.h>

#include "core/exit_guard.h"
#include "core/platform_process.h"
#include "core/printable.h"
#include "cpu/embree_pool.h"
#include "viewer/frame_loop.h"

namespace raywalk {

SessionReport runViewer(const ViewerOptions& options) {
    const WindowSystem windows;
    const auto meshBvhs = EmbreePool::share();
    Studio studio;
    SceneFiles files(studio, options, WindowSystem::wake);
    // Most bad files fail at once, and then no window need flash by.
    files.update(0.1);
    DesktopWindow window(options.windowSize);
    try {
        constexpr int kDeviceFailed = 3;
        const ExitGuard lostDisplay([&] { files.close(true); }, kDeviceFailed);
        SessionReport report = FrameLoop(window, studio, files, options).run();
        files.close(interruptSignal() != 0);
        return report;
    } catch (const std::exception&) {
        files.close(true);
        throw;
    }
}

}  // namespace raywalk
