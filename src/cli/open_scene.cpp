#include "cli/open_scene.h"

#include <algorithm>

#include "cli/console.h"
#include "core/error.h"
#include "core/platform_process.h"
#include "formats/defaults.h"
#include "formats/native/set.h"

namespace raywalk {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultScene = "default.json";

template <typename Value>
void replaceIfGiven(Value& value, const std::optional<Value>& flag) {
    if (flag) value = *flag;
}

void applySettingFlags(RenderSettings& settings, const SceneFlags& flags) {
    if (flags.size && settings.rows) {  // A strip stays the same share of the picture.
        const auto scaled = [&](int row) { return int(std::int64_t(row) * flags.size->height / settings.size.height); };
        const int first = scaled(settings.rows->first);
        settings.rows = {first, std::max(first, scaled(std::min(settings.rows->last, settings.size.height) + 1) - 1)};
    }
    if (flags.samples) {
        settings.adaptiveThreshold.reset();
        if (settings.sampling == Sampling::Corners) settings.sampling = Sampling::Sequence;
    }
    replaceIfGiven(settings.size, flags.size);
    replaceIfGiven(settings.samples, flags.samples);
    replaceIfGiven(settings.seed, flags.seed);
    replaceIfGiven(settings.sampling, flags.sampling);
    replaceIfGiven(settings.integrator, flags.integrator);
    replaceIfGiven(settings.depth, flags.depth);
    replaceIfGiven(settings.minWeight, flags.minWeight);
    replaceIfGiven(settings.fireflyClamp, flags.fireflyClamp);
    replaceIfGiven(settings.toneMap, flags.toneMap);
    replaceIfGiven(settings.exposureStops, flags.exposureStops);
    replaceIfGiven(settings.show, flags.show);
    settings.denoise = settings.denoise || flags.denoise;
}

void applyLensFlags(Camera& camera, const SceneFlags& flags) {
    if (flags.up == vec3(0)) throw InputError("--up is 0,0,0; expected a direction");
    replaceIfGiven(camera.up, flags.up);
    if (!flags.fovDegrees) return;
    camera.fovDegrees = *flags.fovDegrees;
    camera.projection = Projection::Perspective;
    camera.fovAxis = Axis::Vertical;
    camera.spansPixelCenters = false;
    camera.window.reset();
}

std::optional<fs::path> shippedFolderIfAny() {
    const fs::path beside = programFile().parent_path();
    for (const fs::path& folder : {beside / RAYWALK_INSTALLED_SCENES, beside / "scenes"}) {
        if (fs::exists(folder / kDefaultScene)) return fs::canonical(folder);
    }
    return std::nullopt;
}

}  // namespace

fs::path shippedSceneFolder() {
    if (const auto folder = shippedFolderIfAny()) return *folder;
    const fs::path expected = (programFile().parent_path() / RAYWALK_INSTALLED_SCENES).lexically_normal();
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

void applyFlags(LoadedScene& loaded, const SceneFlags& flags) {
    Scene& scene = loaded.scene;
    // Framing reads the size and the lens, so they go in first; and again last, because a flag beats --set.
    applySettingFlags(scene.settings, flags);
    applyLensFlags(scene.camera, flags);
    applyDefaults(loaded, flags.environment);
    if (!flags.assignments.empty()) setValues(loaded, flags.assignments);
    applySettingFlags(scene.settings, flags);
    applyLensFlags(scene.camera, flags);
    replaceIfGiven(scene.camera.eye, flags.eye);
    replaceIfGiven(scene.camera.lookAt, flags.lookAt);
    replaceIfGiven(scene.navigation.mode, flags.moveMode);
    if ((flags.eye || flags.lookAt) && scene.camera.eye == scene.camera.lookAt) {
        throw InputError("the eye is at the point that it looks at; give another --eye or --look-at");
    }
}

LoadedScene openScene(const fs::path& file, const SceneFlags& flags) {
    LoadedScene loaded = loadScene(file, {flags.course});
    applyFlags(loaded, flags);
    printWarnings(loaded);
    return loaded;
}

void printWarnings(const LoadedScene& loaded) {
    for (const std::string& note : loaded.notes) printNote(note);
    for (const std::string& warning : loaded.warnings) printProblem("warning: " + warning);
}

}  // namespace raywalk
