#include <fmt/core.h>
#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/shipped_scenes.h"
#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/assets/bundle.h"
#include "formats/native/write.h"

namespace raywalk {

namespace {

// What no flag touches is left open, so that the new file answers --size and --environment as the old one does.
LoadedScene sceneToStore(const std::filesystem::path& file, const SceneOverrides& flags) {
    LoadedScene loaded = loadScene(file, loadOptions(flags));
    const bool placesCamera =
        flags.cameraValues.hasAny(&Camera::eye, &Camera::lookAt, &Camera::up, &Camera::projection) || flags.view ||
        !flags.camera.empty() || !flags.assignments.empty();
    const bool setsLight = !flags.environment.empty() || flags.sun || flags.when || !flags.assignments.empty();
    const bool cameraOpen = !placesCamera && std::exchange(loaded.wantsCamera, false);
    const bool lightOpen = !setsLight && std::exchange(loaded.wantsLight, false);
    applyOverrides(loaded, flags);
    loaded.wantsCamera = cameraOpen;
    loaded.wantsLight = lightOpen;
    logWarnings(loaded, consoleLog());
    return loaded;
}

}  // namespace

int bundleCommand(const Options& options) {
    if (options.output.empty()) throw InputError("-o FOLDER is missing: say where the bundle goes");
    const std::filesystem::path file = chosenScene(options);
    const Bundle bundle = writeBundle(sceneToStore(file, options.scene), file, options.output);
    for (const std::filesystem::path& source : bundle.fromOutside)
        consoleLog().warn(
            located({source}, "is in the bundle, and came from outside the folder of the file that uses it"));
    for (const std::string& warning : bundle.warnings) consoleLog().warn(warning);
    printNote(fmt::format("wrote {}, with {}", bundle.scene.string(), counted(bundle.files, "file")));
    return kExitSuccess;
}

int convertCommand(const Options& options) {
    if (options.output.extension() != ".json" && options.output.extension() != ".JSON") {
        throw InputError("convert writes the native format; expected -o FILE.json");
    }
    const LoadedScene loaded = sceneToStore(chosenScene(options), options.scene);
    checkWritable(options.output, loaded.files);
    writeNative(options.output, loaded);
    printNote("wrote " + options.output.string());
    return kExitSuccess;
}

}  // namespace raywalk
