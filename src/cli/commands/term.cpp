#include "cli/backend.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/open_scene.h"
#include "cli/picture.h"
#include "cli/stats_file.h"
#include "terminal/terminal.h"

namespace raywalk {

int termCommand(const Options& options) {
    const Stopwatch clock;
    const std::filesystem::path file = chosenScene(options);
    const TerminalOptions terminal{options.style, options.colors, options.scene.size, options.targetFps.value_or(30),
                                   file.filename().string()};
    SceneFlags flags = options.scene;
    flags.size = terminalShape(terminal);  // So that a model with no camera is framed for it.
    const LoadedScene loaded = openScene(file, flags);
    const double loadSeconds = clock.seconds();
    checkWritable(options.stats, loaded.files);
    const Backend backend(options);
    const auto renderer = backend.rendererFor(loaded.scene);

    TerminalResult result;
    if (options.once) {
        printResult(terminalFrame(*renderer, loaded.scene, terminal));
        result.report = {renderer->statistics(), {}, loaded.scene.camera, maxSamples(renderer->readFilm())};
    } else {
        result = runTerminal(*renderer, loaded.scene, terminal);
    }
    writeStats(options.stats, result.report, loadSeconds);
    return result.endingSignal == 0 ? kExitSuccess : kExitSignalBase + result.endingSignal;
}

}  // namespace raywalk
