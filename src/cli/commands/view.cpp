#include <algorithm>
#include <atomic>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/engine_options.h"
#include "cli/shipped_scenes.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/platform_process.h"
#include "engine/output/report.h"
#include "viewer/studio/autosave.h"
#include "viewer/studio/opening.h"
#include "viewer/viewer.h"

namespace raywalk {
namespace {

// A camera or a --set belongs to the scene that was named, not to those opened later.
SceneOverrides flagsForOtherScenes(SceneOverrides flags) {
    flags.cameraValues.forget(&Camera::eye, &Camera::lookAt, &Camera::up, &Camera::fovDegrees);
    flags.assignments.clear();
    flags.modelScene = flags.camera = flags.variant = flags.animation = "";
    flags.at.reset();
    flags.hidden.clear();
    flags.isolated.clear();
    flags.settings.forget(&RenderSettings::section);
    return flags;
}

Backend firstBackend(const Options& options) {
    const EngineOptions& engine = options.engine;
    // The window settles Auto itself, on the Vulkan instance that it needs anyway.
    return engine.backend == Backend::Auto ? Backend::Auto : resolveBackend(engine, consoleLog());
}

}  // namespace

int viewCommand(const Options& options) {
    const std::filesystem::path named = chosenScene(options);
    checkWritable(options.stats, {&named, 1});
    std::atomic<double> loadSeconds = 0;
    ViewerOptions viewer;
    viewer.scene = named;
    viewer.unsavedEditsFolders = unsavedEditsFolders();
    viewer.load = [&, assets = std::make_shared<AssetCache>()](const std::filesystem::path& file,
                                                               const ViewerOptions::FileCallback& onFile) {
        const Stopwatch clock;
        SceneOverrides flags = file == named ? options.scene : flagsForOtherScenes(options.scene);
        // A copy of unsaved edits holds a model as it had been turned and lit.
        if (std::ranges::count(viewer.unsavedEditsFolders, file.parent_path()) > 0) {
            flags.upAxis.reset();
            flags.studio = false;
        }
        LoadedScene loaded = loadScene(file, {.course = flags.course,
                                              .onFile = onFile,
                                              .keepsSource = true,
                                              .assets = assets,
                                              .modelScene = flags.modelScene});
        prepareForWindow(loaded, flags);
        checkWritable(options.stats, loaded.files);
        // As a setting, which the window can change.
        if (options.engine.scheduler != Scheduler::Auto) loaded.scene.settings.scheduler = options.engine.scheduler;
        logWarnings(loaded, consoleLog());
        loadSeconds = clock.seconds();
        return loaded;
    };
    if (hasShippedScenes()) {
        for (const std::filesystem::path& scene : shippedScenes())
            viewer.shippedScenes.push_back(shippedSceneFolder() / scene);
    }
    if (const std::filesystem::path folder = stateFolder(); !folder.empty()) viewer.recentFiles = folder / "recent.txt";
    viewer.windowSize = options.scene.settings.find(&RenderSettings::size);
    viewer.engine = options.engine;
    viewer.engine.backend = firstBackend(options);
    viewer.engine.scheduler = Scheduler::Auto;
    viewer.log = consoleLog();
    viewer.usesDesktopDialogs = true;
    viewer.targetFps = float(options.targetFps.value_or(0));
    catchInterrupts();
    const SessionReport report = runViewer(viewer);
    writeStats(options.stats, report, loadSeconds);
    return interruptSignal() == 0 ? kExitSuccess : kExitSignalBase + interruptSignal();
}

}  // namespace raywalk
