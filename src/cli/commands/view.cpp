#include <atomic>

#include "cli/backend.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/open_scene.h"
#include "cli/picture.h"
#include "cli/stats_file.h"
#include "core/platform_process.h"
#include "viewer/viewer.h"

namespace raywalk {
namespace {

// A camera or a --set belongs to the scene that was named, not to those opened later.
SceneFlags flagsForOtherScenes(SceneFlags flags) {
    flags.eye = flags.lookAt = flags.up = std::nullopt;
    flags.fovDegrees.reset();
    flags.assignments.clear();
    return flags;
}

ViewerBackend firstBackend(const Options& options) {
    BackendFlags flags = options.backend;
    // Only Vulkan filters moving pictures.
    if (flags.choice == BackendChoice::Auto && options.scene.denoise) flags.choice = BackendChoice::Vulkan;
    return resolveBackend(flags) == BackendChoice::Cpu ? ViewerBackend::Cpu : ViewerBackend::Vulkan;
}

}  // namespace

int viewCommand(const Options& options) {
    const std::filesystem::path named = chosenScene(options);
    checkWritable(options.stats, {&named, 1});
    std::atomic<double> loadSeconds = 0;
    ViewerOptions viewer;
    viewer.scene = named;
    viewer.load = [&](const std::filesystem::path& file, const ViewerOptions::FileCallback& onFile) {
        const Stopwatch clock;
        LoadedScene loaded = loadScene(file, {.course = options.scene.course, .onFile = onFile, .keepsSource = true});
        applyFlags(loaded, file == named ? options.scene : flagsForOtherScenes(options.scene));
        printWarnings(loaded);
        loadSeconds = clock.seconds();
        return loaded;
    };
    viewer.windowSize = options.scene.size;
    viewer.backend = firstBackend(options);
    viewer.device = options.backend.device;
    viewer.gpu = gpuOptions(options.backend, true);  // The overlay shows rays a second.
    viewer.targetFps = float(options.targetFps.value_or(0));
    catchInterrupts();
    const SessionReport report = runViewer(viewer);
    writeStats(options.stats, report, loadSeconds);
    return interruptSignal() == 0 ? kExitSuccess : kExitSignalBase + interruptSignal();
}

}  // namespace raywalk
