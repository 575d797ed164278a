#include "viewer/studio/scene_files.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "core/platform_paths.h"
#include "core/printable.h"
#include "formats/assets/paths.h"
#include "formats/format_table.h"
#include "formats/load.h"
#include "gpu/vulkan/shader_compiler.h"
#include "viewer/studio/opening.h"
#include "viewer/studio/placing.h"

namespace raywalk {
namespace {

struct LoadCancelled {};

}  // namespace

SceneFiles::SceneFiles(Studio& studio, const ViewerOptions& options, std::function<void()> wake)
    : studio_(studio), options_(options), worker_(std::move(wake)) {
    if (!options.engine.shaderFolder.empty()) {
        shaderWatcher_.watch(shaderFiles(options.engine.shaderFolder));
    }
    studio.status.shippedScenes = options.shippedScenes;
    studio.view.desktopDialogs = options.usesDesktopDialogs;
    claimLeftEdits();
    startLoad(options.scene, false);
}

SceneFiles::~SceneFiles() {
    cancelled_ = true;
}

// Unsaved edits of the scene that is being opened are offered first.
void SceneFiles::claimLeftEdits() {
    std::vector<UnsavedCopy>& left = studio_.notices.leftEdits = claimLeftCopies(options_.unsavedEditsFolders);
    const std::filesystem::path opening = fileIdentity(options_.scene);
    std::ranges::stable_partition(left, [&](const UnsavedCopy& copy) { return copy.origin.file == opening; });
    for (const UnsavedCopy& copy : left)
        options_.log.note(located({copy.file}, "holds unsaved edits of " + copy.origin.file.string()));
}

void SceneFiles::startLoad(const std::filesystem::path& file, bool reloads) {
    restoring_.reset();
    for (const UnsavedCopy& copy : studio_.notices.leftEdits) {
        if (fileIdentity(copy.file) == fileIdentity(file)) restoring_ = copy;
    }
    loadingFile_ = file;
    reloading_ = reloads;
    revisionAtStart_ = studio_.document.revision();
    sinceLoadStart_ = {};
    cancelled_ = false;
    filesRead_ = {file};
    if (reloads) sceneWatcher_.acceptAll();
    if (!studio_.document.isOpen()) sceneWatcher_.accept(file);
    worker_.start([this] {
        loaded_ = options_.load(loadingFile_, [this](const std::filesystem::path& next) {
            if (cancelled_) throw LoadCancelled();
            const std::lock_guard lock(progressMutex_);
            filesRead_.push_back(next);
        });
        if (cancelled_) throw LoadCancelled();
    });
}

bool SceneFiles::finishLoad(double waitSeconds) {
    if (std::exchange(studio_.requests.cancelLoad, false)) cancelled_ = true;
    if (!worker_.busy()) return false;
    studio_.status.loading.clear();
    try {
        if (worker_.finish(waitSeconds)) {
            adopt();
        } else if (const double seconds = sinceLoadStart_.seconds(); seconds > 0.25 || !reloading_) {
            const std::lock_guard lock(progressMutex_);
            studio_.status.loading =
                fmt::format("Reading {}   {:.0f} s", filesRead_.back().filename().string(), seconds);
        }
    } catch (const LoadCancelled&) {
        loaded_ = {};
        if (!studio_.document.isOpen()) studio_.requests.close = true;
    } catch (const std::exception& error) {
        if (!studio_.document.isOpen()) throw;
        studio_.notices.fileError = error.what();
        // The fault may lie in a file that the last good scene did not use.
        if (reloading_) {
            for (const auto& file : filesRead_) sceneWatcher_.alsoWatch(file);
        }
    }
    return true;
}

void SceneFiles::adopt() {
    Document& document = studio_.document;
    LoadedScene loaded = std::exchange(loaded_, {});
    if (document.revision() != revisionAtStart_ && document.hasUnsavedEdits()) {
        // Edits were made while the file was read, and nobody has agreed to lose those.
        if (reloading_) {
            studio_.notices.offersReload = true;
        } else {
            studio_.requests.pendingClose = PendingClose{loadingFile_};
        }
        return;
    }
    const std::optional<UnsavedCopy> restored = std::exchange(restoring_, std::nullopt);
    if (restored) {
        std::erase(loaded.files, loadingFile_);  // Autosaving the copy must not look like a change to the scene.
        std::erase_if(studio_.notices.leftEdits, [&](const UnsavedCopy& copy) { return copy.file == restored->file; });
        loadingFile_ = restored->origin.file;
    }
    loaded.files.push_back(loadingFile_);
    sceneWatcher_.watch(loaded.files);
    watchedFile_ = loadingFile_;
    // The view stays where it is, but takes what the file has changed of its lens.
    Camera camera = document.scene().camera;
    followLens(camera, document.opened().scene.camera, loaded.scene.camera);
    const bool orbitsModel = isModelFormat(loaded.format) && loaded.scene.navigation.mode == MoveMode::Orbit;
    const Show show = std::exchange(loaded.scene.settings.show, Show::Color);
    studio_.notices.warnings = std::move(loaded.warnings);
    if (restored) {
        document.replaceByUnsaved(std::move(loaded), restored->origin);
        autosave_.adopt(*restored, document);
    } else {
        document.replace(std::move(loaded), loadingFile_);
    }
    studio_.notices.fileError.clear();
    studio_.notices.offersReload = false;
    if (reloading_) {
        document.camera() = camera;
        studio_.notices.say("Reloaded " + loadingFile_.filename().string());
    } else {
        studio_.startAfresh();
        studio_.view.show = show;
        studio_.view.besidePanel = studio_.requests.settleView = orbitsModel;
        if (orbitsModel && !studio_.view.tab) studio_.view.tab = SideTab::Scene;
        studio_.status.recentFiles = noteRecentFile(options_.recentFiles, loadingFile_);
    }
    studio_.selectSamePlaces();
}

// Its file is only a name to propose, which does not exist yet.
void SceneFiles::startNewScene() {
    watchedFile_ = unusedFileName(absolutePath("untitled.json"));
    sceneWatcher_.watch({});
    studio_.document.replace(newScene(), watchedFile_);
    studio_.notices.fileError.clear();
    studio_.notices.warnings.clear();
    studio_.notices.offersReload = false;
    studio_.startAfresh();
    studio_.view.show = Show::Color;
    studio_.view.besidePanel = true;
    studio_.view.tab = SideTab::Scene;
}

bool SceneFiles::save() {
    const auto file = std::exchange(studio_.requests.saveTo, std::nullopt);
    if (!file) return false;
    try {
        saveScene(studio_.document, *file);
        sceneWatcher_.accept(*file);
        studio_.notices.fileError.clear();
        studio_.notices.offersReload = false;
        studio_.notices.say("Saved " + file->string());
        studio_.status.recentFiles = noteRecentFile(options_.recentFiles, *file);
        if (studio_.document.homeCamera().eye != studio_.scene().camera.eye)
            studio_.notices.say("The file keeps its own camera; Ctrl+K gives it this view");
    } catch (const std::runtime_error& error) {
        studio_.notices.fileError = error.what();
        studio_.requests.pendingClose.reset();
    }
    return true;
}

bool SceneFiles::requestClose() {
    Requests& requests = studio_.requests;
    if (!requests.pendingClose || studio_.dialog != Dialog::None) return false;
    if (studio_.document.hasUnsavedEdits() && !requests.discardEdits) {
        studio_.dialog = Dialog::UnsavedEdits;
        return true;
    }
    if (!requests.pendingClose->file && !requests.pendingClose->startsNewScene) {
        requests.close = true;
    } else if (worker_.busy()) {
        cancelled_ = studio_.document.isOpen();
        return false;
    } else if (requests.pendingClose->startsNewScene) {
        startNewScene();
    } else {
        startLoad(*requests.pendingClose->file, false);
    }
    requests.pendingClose.reset();
    requests.discardEdits = false;
    return true;
}

bool SceneFiles::watch() {
    bool changed = false;
    if (shaderWatcher_.poll()) {
        changed = studio_.requests.reloadShaders = true;
        try {
            shaderWatcher_.watch(shaderFiles(options_.engine.shaderFolder));
        } catch (const InputError& error) {
            studio_.notices.shaderError = error.what();
        }
    }
    if (worker_.busy() || !studio_.document.isOpen()) return changed;
    if (std::exchange(watchedFile_, studio_.document.file()) != studio_.document.file()) {
        for (const auto& file : studio_.document.opened().files) sceneWatcher_.alsoWatch(file);
        sceneWatcher_.alsoWatch(watchedFile_);
    }
    const bool asked = std::exchange(studio_.requests.reload, false);
    if (!asked && !sceneWatcher_.poll()) return changed;
    if (asked || !studio_.document.hasUnsavedEdits()) {
        startLoad(studio_.document.file(), true);
    } else {
        studio_.notices.offersReload = true;
    }
    return true;
}

bool SceneFiles::autosave() {
    try {
        autosave_.update(studio_.document);
        return false;
    } catch (const std::runtime_error& error) {
        studio_.notices.fileError = std::string("The edits could not be autosaved. ") + error.what();
        return true;
    }
}

void SceneFiles::close(bool keepsEdits) {
    if (!keepsEdits || !studio_.document.hasUnsavedEdits()) return autosave_.discard();
    if (const std::filesystem::path file = autosave_.rescue(studio_.document); !file.empty())
        fmt::print(stderr, "raywalk: the unsaved edits are in {}, which the next start offers\n",
                   printable(file.string()));
}

bool SceneFiles::update(double waitSeconds) {
    const std::array changes{finishLoad(waitSeconds),
                             save(),
                             requestClose(),
                             watch(),
                             autosave(),
                             !worker_.busy() && !studio_.requests.pendingClose && importer_.update(studio_),
                             renderJob_.update(studio_)};
    return std::ranges::count(changes, true) > 0;
}

}  // namespace raywalk
