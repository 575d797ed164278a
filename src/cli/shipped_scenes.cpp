#include "cli/shipped_scenes.h"

#include <algorithm>

#include "cli/console.h"
#include "core/error.h"
#include "core/platform_paths.h"
#include "core/platform_process.h"

namespace raywalk {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultScene = "default.json";

std::optional<fs::path> shippedFolderIfAny() {
    const fs::path beside = programFile().parent_path();
    for (const fs::path& folder : {beside / RAYWALK_INSTALLED_SCENES, beside / "scenes"}) {
        if (fs::exists(folder / kDefaultScene)) return realPath(folder);
    }
    return std::nullopt;
}

}  // namespace

bool hasShippedScenes() {
    return shippedFolderIfAny().has_value();
}

fs::path shippedSceneFolder() {
    if (const auto folder = shippedFolderIfAny()) return *folder;
    const fs::path expected = normalPath(programFile().parent_path() / RAYWALK_INSTALLED_SCENES);
    throw InputError({expected}, "the scenes that come with raywalk are missing; name a scene file");
}

std::vector<fs::path> shippedScenes() {
    const fs::path folder = shippedSceneFolder();
    const auto extensions = sceneExtensions();
    std::vector<fs::path> scenes;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().parent_path().filename() == "assets") continue;
        if (std::ranges::count(extensions, entry.path().extension().string()) == 0) continue;
        scenes.push_back(entry.path().lexically_relative(folder));
    }
    std::ranges::sort(scenes);
    return scenes;
}

fs::path findScene(const std::string& name) {
    std::error_code unreadable;
    if (fs::exists(name, unreadable) || unreadable || !shippedFolderIfAny()) return name;
    for (const fs::path& scene : shippedScenes()) {
        if (name != scene && name != "scenes" / scene && name != scene.stem()) continue;
        fs::path file = shippedSceneFolder() / scene;
        printNote("opening " + file.string());
        return file;
    }
    return name;
}

fs::path chosenScene(const Options& options) {
    return options.inputs.empty() ? shippedSceneFolder() / kDefaultScene : findScene(options.inputs.front());
}

}  // namespace raywalk
