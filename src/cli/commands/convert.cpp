#include "cli/commands.h"
#include "cli/console.h"
#include "cli/open_scene.h"
#include "cli/picture.h"
#include "core/error.h"
#include "formats/native/write.h"

namespace raywalk {

int convertCommand(const Options& options) {
    if (options.output.extension() != ".json" && options.output.extension() != ".JSON") {
        throw InputError("convert writes the native format; expected -o FILE.json");
    }
    const LoadedScene loaded = openScene(chosenScene(options), options.scene);
    checkWritable(options.output, loaded.files);
    writeNative(options.output, loaded.scene);
    printNote("wrote " + options.output.string());
    return kExitSuccess;
}

}  // namespace raywalk
