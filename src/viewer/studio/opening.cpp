#include "viewer/studio/opening.h"

#include <fstream>

#include "core/files.h"
#include "formats/assets/paths.h"
#include "formats/format_table.h"

namespace raywalk {
namespace {

constexpr float kBareModelOcclusion = 0.1f;
constexpr std::size_t kMaxRecentFiles = 10;

}  // namespace

void prepareForWindow(LoadedScene& loaded, SceneOverrides overrides) {
    const bool bare = isModelFormat(loaded.format);
    RenderSettings& settings = loaded.scene.settings;
    if (bare) settings.occlusion = kBareModelOcclusion;
    if (bare && !overrides.cameraValues.hasAny(&Camera::eye)) {
        loaded.scene.navigation.mode = MoveMode::Orbit;
        overrides.studio = true;
    }
    const auto placesCamera = [](const std::string& assignment) { return assignment.starts_with("camera"); };
    const bool frames =
        bare && loaded.wantsCamera && !overrides.view &&
        !overrides.cameraValues.hasAny(&Camera::eye, &Camera::lookAt, &Camera::up, &Camera::projection) &&
        std::ranges::none_of(overrides.assignments, placesCamera);
    applyOverrides(loaded, overrides);
    loaded.wantsCamera = frames;
}

std::vector<std::filesystem::path> readRecentFiles(const std::filesystem::path& list) {
    std::vector<std::filesystem::path> files;
    std::ifstream stream(list);
    for (std::string line; files.size() < kMaxRecentFiles && std::getline(stream, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (fileExists(line)) files.emplace_back(line);
    }
    return files;
}

std::vector<std::filesystem::path> noteRecentFile(const std::filesystem::path& list,
                                                  const std::filesystem::path& file) {
    std::vector<std::filesystem::path> files = readRecentFiles(list);
    std::erase(files, fileIdentity(file));
    files.insert(files.begin(), fileIdentity(file));
    std::string text;
    for (const std::filesystem::path& each : files) text += each.string() + '\n';
    try {
        if (list.empty()) return files;
        create_directories(list.parent_path());
        writeFile(list, text);
    } catch (const std::runtime_error&) {
        return files;  // They last until the window closes.
    }
    return files;
}

}  // namespace raywalk
