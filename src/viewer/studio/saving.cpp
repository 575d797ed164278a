#include "viewer/studio/saving.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/platform.h"
#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/load.h"
#include "formats/native/save.h"

namespace raywalk {
namespace {

bool holdsNativeScene(const std::filesystem::path& file) {
    try {
        return loadScene(file).format == "native";
    } catch (const InputError&) {
        return false;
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

std::filesystem::path typedPath(const std::string& typed) {
    const std::string home = homeFolder().string();
    return !home.empty() && typed.substr(0, typed.find_first_of(kSlashes)) == "~" ? home + typed.substr(1) : typed;
}

}  // namespace raywalk
