#include "viewer/studio/scene_files.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "formats/load.h"
#include "formats/native/write.h"
#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {
namespace {

constexpr std::string_view kNativeFormat = "native";

struct LoadCancelled {};

bool holdsNativeScene(const std::filesystem::path& file) {
    try {
        return loadScene(file).format == kNativeFormat;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

void saveScene(Document& document, const std::filesystem::path& file) {
    if (file.extension() != ".json" && file != document.file()) {
        throw InputError({file}, "scenes are saved in the native format, so the name must end in .json");
    }
    std::error_code unknown;
    const bool own = document.isNative() && file == document.file();
    if (!own && std::filesystem::exists(file, unknown) && !holdsNativeScene(file)) {
        throw InputError({file}, "is not a raywalk scene, so it is left as it is; choose another name");
    }
    writeNative(file, document.scene());
    document.markSaved(file);
}

std::filesystem::path unusedFileName(const std::filesystem::path& wanted) {
    std::filesystem::path file = wanted;
    std::error_code unknown;
    for (int number = 2; std::filesystem::exists(file, unknown); ++number) {
        file.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    }
    return file;
}

std::filesystem::path rescueScene(Document& document) {
    const std::string name = document.file().stem().string() + "-rescued.json";
    try {
        saveScene(document, unusedFileName(document.file().parent_path() / name));
    } catch (const std::runtime_error&) {
        saveScene(document, unusedFileName(std::filesystem::temp_directory_path() / name));
    }
    return document.file();
}

SceneFiles::SceneFiles(Studio& studio, const ViewerOptions& options, std::function<void()> wake)
    : studio_(studio), options_(options), worker_(std::move(wake)) {
    if (!options.gpu.shaderFolder.empty()) {
        shaderWatcher_.watch(shaderFiles(options.gpu.shaderFolder));
    }
    startLoad(options.scene, false);
}

SceneFiles::~SceneFiles() {
    cancelled_ = true;
}

void SceneFiles::startLoad(const std::filesystem::path& file, bool reloads) {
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
            studio_.requests.departure = Departure{loadingFile_};
        }
        return;
    }
    loaded.files.push_back(loadingFile_);
    sceneWatcher_.watch(loaded.files);
    const Camera camera = document.scene().camera;
    const Show show = std::exchange(loaded.scene.settings.show, Show::Color);
    document.replace(std::move(loaded.scene), loadingFile_, loaded.format == kNativeFormat);
    studio_.notices.fileError.clear();
    studio_.notices.offersReload = false;
    studio_.notices.warnings = std::move(loaded.warnings);
    if (reloading_) {
        document.camera() = camera;
        studio_.notices.say("Reloaded " + loadingFile_.filename().string());
    } else {
        studio_.startAfresh();
        studio_.view.show = show;
    }
    studio_.dropStaleSelection();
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
    } catch (const std::runtime_error& error) {
        studio_.notices.fileError = error.what();
        studio_.requests.departure.reset();
    }
    return true;
}

bool SceneFiles::depart() {
    Requests& requests = studio_.requests;
    if (!requests.departure || studio_.dialog != Dialog::None) return false;
    if (studio_.document.hasUnsavedEdits() && !requests.discardEdits) {
        studio_.dialog = Dialog::UnsavedEdits;
        return true;
    }
    if (!requests.departure->file) {
        requests.close = true;
    } else if (worker_.busy()) {
        cancelled_ = studio_.document.isOpen();
        return false;
    } else {
        startLoad(*requests.departure->file, false);
    }
    requests.departure.reset();
    requests.discardEdits = false;
    return true;
}

bool SceneFiles::watch() {
    bool changed = false;
    if (shaderWatcher_.poll()) {
        changed = studio_.requests.reloadShaders = true;
        try {
            shaderWatcher_.watch(shaderFiles(options_.gpu.shaderFolder));
        } catch (const InputError& error) {
            studio_.notices.shaderError = error.what();
        }
    }
    if (worker_.busy() || !studio_.document.isOpen()) return changed;
    const bool asked = std::exchange(studio_.requests.reload, false);
    if (!asked && !sceneWatcher_.poll()) return changed;
    if (asked || !studio_.document.hasUnsavedEdits()) {
        startLoad(studio_.document.file(), true);
    } else {
        studio_.notices.offersReload = true;
    }
    return true;
}

bool SceneFiles::update(double waitSeconds) {
    const std::array changes{finishLoad(waitSeconds), save(), depart(), watch()};
    return std::ranges::count(changes, true) > 0;
}

}  // namespace raywalk
