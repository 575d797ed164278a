#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/shipped_scenes.h"
#include "core/error.h"
#include "core/files.h"
#include "formats/native/write.h"

namespace raywalk {

int convertCommand(const Options& options) {
    if (options.output.extension() != ".json" && options.output.extension() != ".JSON") {
        throw InputError("convert writes the native format; expected -o FILE.json");
    }
    const SceneOverrides& flags = options.scene;
    LoadedScene loaded = loadScene(chosenScene(options), loadOptions(flags));
    // What no flag touches is left open, so that the new file answers --size and --environment as the old one does.
    const bool placesCamera =
        flags.eye || flags.lookAt || flags.up || !flags.camera.empty() || !flags.assignments.empty();
    const bool setsLight = !flags.environment.empty() || !flags.assignments.empty();
    const bool cameraOpen = !placesCamera && std::exchange(loaded.wantsCamera, false);
    const bool lightOpen = !setsLight && std::exchange(loaded.wantsLight, false);
    applyOverrides(loaded, flags);
    loaded.wantsCamera = cameraOpen;
    loaded.wantsLight = lightOpen;
    logWarnings(loaded, consoleLog());
    checkWritable(options.output, loaded.files);
    writeNative(options.output, loaded);
    printNote("wrote " + options.output.string());
    return kExitSuccess;
}

}  // namespace raywalk
