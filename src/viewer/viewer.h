#pragma once

#include <functional>
#include <optional>

#include "formats/loaded_scene.h"
#include "gpu/gpu_renderer.h"
#include "navigation/session_report.h"

namespace raywalk {

class Studio;

// The one that traces at first. The overlay can switch.
enum class ViewerBackend { Vulkan, Cpu };

struct ViewerOptions {
    std::filesystem::path scene;
    // Reads a file into a scene that is ready to draw, with a camera and lights. It runs on a worker thread: for
    // `scene`, for each reload, and for each file that the user opens. Throws InputError.
    // `onFile` is for LoadOptions::onFile: it shows progress, and throws to cancel.
    using FileCallback = std::function<void(const std::filesystem::path&)>;
    std::function<LoadedScene(const std::filesystem::path& file, const FileCallback& onFile)> load;
    std::optional<Size> windowSize;  // Otherwise a size that suits the screen.
    ViewerBackend backend = ViewerBackend::Vulkan;
    std::string device;  // Also shows the window when the CPU traces.
    GpuOptions gpu;
    float targetFps = 0;  // 0 is the screen's rate on a GPU, and 30 without one.

    // For tests. The first makes a software device show pictures in the way that a GPU does.
    // The second is called on the window's thread after each frame, and five times a second when idle.
    bool presentLikeGpu = false;
    std::function<void(Studio&)> observer;
};

// Returns when the window is closed, or interruptSignal() is set. Throws InputError if the first scene cannot be
// read, and DeviceError if there is no display or no usable device. A signal or a failure saves unsaved edits
// under a new name.
SessionReport runViewer(const ViewerOptions& options);

}  // namespace raywalk
