#include "viewer/studio/saving.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "formats/load.h"
#include "formats/native/save.h"
#include "formats/paths.h"

namespace raywalk {
namespace {

constexpr double kAutosaveSeconds = 2;
constexpr std::string_view kAutosaveSuffix = "-autosave.json";

bool holdsNativeScene(const std::filesystem::path& file) {
    try {
        return loadScene(file).format == "native";
    } catch (const InputError&) {
        return false;
    }
}

std::filesystem::path besideScene(const std::filesystem::path& scene, std::string_view suffix) {
    return scene.parent_path() / scene.stem().concat(suffix);
}

// To `file`; or, if that is empty, to a new one that is named after the scene.
std::filesystem::path writeCopy(const LoadedScene& opened, const Scene& edited, const std::filesystem::path& file,
                                const std::filesystem::path& wanted) {
    const auto writeTo = [&](const std::filesystem::path& target) {
        writeFile(target, savedText(opened, edited, target.parent_path()));
        return target;
    };
    try {
        return writeTo(file.empty() ? unusedFileName(wanted) : file);
    } catch (const std::runtime_error&) {
        return writeTo(unusedFileName(std::filesystem::temp_directory_path() / wanted.filename()));
    }
}

}  // namespace

void saveScene(Document& document, const std::filesystem::path& file) {
    const bool own = document.isNative() && fileIdentity(file) == fileIdentity(document.file());
    if (file.extension() != ".json" && !own) {
        throw InputError({file}, "scenes are saved in the native format, so the name must end in .json");
    }
    if (!own && fileExists(file) && !holdsNativeScene(file)) {
        throw InputError({file}, "is not a raywalk scene, so it is left as it is; choose another name");
    }
    if (own && document.fileHash() && fileExists(file) && hashBytes(readRawFile(file)) != document.fileHash()) {
        throw InputError(
            {file},
            "has been changed by another program, so it is left as it is; reload it, or save under another name");
    }
    if (!own) document.editCamera("Keep the view", Camera(document.scene().camera), true);
    document.endEdit();
    const std::string text = savedText(document.opened(), document.storedScene(), file.parent_path());
    writeFile(file, text);
    document.markSaved(file, text);
}

std::filesystem::path unusedFileName(const std::filesystem::path& wanted) {
    std::filesystem::path file = wanted;
    for (int number = 2; fileExists(file); ++number) {
        file.replace_filename(fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    }
    return file;
}

std::filesystem::path Autosave::leftFor(const std::filesystem::path& scene) {
    const std::filesystem::path file = besideScene(scene, kAutosaveSuffix);
    return fileExists(file) ? file : std::filesystem::path();
}

void Autosave::update(const Document& document) {
    if (writing_.valid()) {
        if (writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        file_ = writing_.get();
    }
    if (!document.hasUnsavedEdits() || document.file() != scene_) discard();
    scene_ = document.file();
    if (!document.hasUnsavedEdits() || document.revision() == revision_ || sinceWrite_.seconds() < kAutosaveSeconds)
        return;
    revision_ = document.revision();
    sinceWrite_ = {};
    writing_ = std::async(std::launch::async, writeCopy, document.opened(), document.scene(), file_,
                          besideScene(scene_, kAutosaveSuffix));
}

void Autosave::discard() {
    try {
        if (writing_.valid()) file_ = writing_.get();
    } catch (const std::runtime_error&) {
        revision_ = 0;  // The copy that failed is no longer wanted.
    }
    std::error_code ignored;
    if (!file_.empty()) std::filesystem::remove(std::exchange(file_, {}), ignored);
}

std::filesystem::path Autosave::rescue(const Document& document) {
    std::filesystem::path file =
        writeCopy(document.opened(), document.scene(), {}, besideScene(document.file(), "-rescued.json"));
    discard();
    return file;
}

}  // namespace raywalk
