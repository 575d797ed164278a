#include "engine/batch/merge.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outputs.h"

namespace raywalk {

int mergeCommand(const Options& options) {
    const std::vector<std::filesystem::path> shards(options.inputs.begin(), options.inputs.end());
    checkOutputsDiffer(options);
    requireOutput(options);
    MergeOptions merge{.file = options.output, .layers = options.layers, .sampleMap = options.sampleMap};
    if (options.scene.settings.find(&RenderSettings::denoise)) merge.denoiser = options.denoiser;
    const MergeResult result = mergeShards(shards, merge, consoleLog());
    printNote(result.checkpoints == 0
                  ? fmt::format("wrote {} from {}", options.output.string(), counted(shards.size(), "part"))
                  : fmt::format("wrote {}, the picture so far, with up to {} per pixel", options.output.string(),
                                counted(result.samples, "sample")));
    return kExitSuccess;
}

}  // namespace raywalk
