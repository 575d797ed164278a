#pragma once

#include <functional>
#include <optional>

#include "engine/engine.h"
#include "engine/output/report.h"
#include "formats/loaded_scene.h"

namespace raywalk {

class Studio;
struct GpuOptions;

struct ViewerOptions {
    std::filesystem::path scene;
    // Reads a file into a scene that is ready to draw, with a camera and lights. It runs on a worker thread: for
    // `scene`, for each reload, and for each file that the user opens. Throws InputError.
    // With `wantsCamera`, a model in orbit mode is framed again, beside the panel.
    // `onFile` is for LoadOptions::onFile: it shows progress, and throws to cancel.
    using FileCallback = std::function<void(const std::filesystem::path&)>;
    std::function<LoadedScene(const std::filesystem::path& file, const FileCallback& onFile)> load;
    std::vector<std::filesystem::path> shippedScenes;
    std::filesystem::path recentFiles;                       // Where their list is kept; empty for nowhere.
    std::vector<std::filesystem::path> unsavedEditsFolders;  // See Autosave.
    std::optional<Size> windowSize;                          // Otherwise a size that suits the screen.
    // Its back end traces at first; the overlay can switch. Its device also shows the window.
    EngineOptions engine;
    Log log;
    bool usesDesktopDialogs = false;  // For files, where the desktop has them.
    float targetFps = 0;              // 0 is the screen's rate on a GPU, and 30 without one.

    // For tests. The first makes a software device show pictures in the way that a GPU does.
    // The second is called on the window's thread after each frame, and five times a second when idle.
    // The third can lower the device's limits.
    bool presentLikeGpu = false;
    std::function<void(Studio&)> observer;
    std::function<void(GpuOptions&)> adjustGpu;
};

// Returns when the window is closed, or interruptSignal() is set. Throws InputError if the first scene cannot be
// read, and DeviceError if there is no display or no usable device. A signal or a failure leaves unsaved edits
// in a copy, which the next start offers.
SessionReport runViewer(const ViewerOptions& options);

}  // namespace raywalk
