#include "cli/command_table.h"

#include "cli/commands.h"
#include "cli/option_groups.h"

namespace raywalk {
namespace {

std::vector<OptionGroup> withScene(std::vector<OptionGroup> groups) {
    groups.insert(groups.end(),
                  {settingOptions(Invalidates::Sampling), settingOptions(Invalidates::Display),
                   settingOptions(Invalidates::Staging), cameraOptions(), sceneOptions(), daylightOptions()});
    return groups;
}

OptionGroup outputGroup(std::vector<OptionSpec> options) {
    options.push_back(quietOption());
    return {"Output", std::move(options)};
}

}  // namespace

const std::vector<CommandSpec>& commandTable() {
    const char* const picture = "The picture: .png, .jpg, .ppm, .exr or .hdr";
    static const std::vector<CommandSpec> table{
        {"view", "Fly through a scene and edit it, in a window", "SCENE", 0, false, viewCommand,
         withScene({motionOptions(), outputGroup({statsOption()}), backendOptions()})},
        {"term", "Fly or walk through a scene in the terminal", "SCENE", 0, false, termCommand,
         withScene({terminalOptions(), motionOptions(), outputGroup({statsOption()}), backendOptions()})},
        {"render", "Render a picture, a part of one, or the frames of a film; a folder stands for its scenes", "SCENE",
         0, true, renderCommand,
         withScene({outputGroup({outputOption(picture + std::string("; {name} stands for each scene's")),
                                 layersOption(), aovOption(), denoiserOption(), sampleMapOption(), statsOption()}),
                    batchOptions(), backendOptions()})},
        {"merge",
         "Join the parts that render --part wrote, or show a checkpoint",
         "PART",
         1,
         true,
         mergeCommand,
         {outputGroup({outputOption(picture), layersOption(), denoiserOption(), sampleMapOption()})}},
        {"diff", "Compare scenes on both back ends, or two pictures", "FILE", 1, true, diffCommand,
         withScene({outputGroup({outputOption("Both pictures and a heat map, side by side"), jsonOption()}),
                    diffOptions(), backendOptions()})},
        {"info", "Count what a scene holds, and list its warnings", "SCENE", 1, false, infoCommand,
         withScene({outputGroup({jsonOption(), threadsOption()})})},
        {"convert", "Write a scene in the native format", "SCENE", 1, false, convertCommand,
         withScene({outputGroup({outputOption("The .json file"), threadsOption()})})},
        {"bundle", "Copy a scene, with all that it uses, into a folder", "SCENE", 1, false, bundleCommand,
         withScene({outputGroup({outputOption("The folder"), threadsOption()})})},
        {"trace", "Print a pixel's ray tree", "SCENE", 1, false, traceCommand,
         withScene({pixelOptions(), outputGroup({jsonOption()}), backendOptions()})},
        {"bench", "Measure the shader's speed against Embree's", "SCENE", 0, true, benchCommand,
         withScene({outputGroup({jsonOption(), tuneOption()}), backendOptions()})},
        {"selftest",
         "Check this device against the CPU, and print a report to share",
         "",
         0,
         false,
         selftestCommand,
         {outputGroup({jsonOption()}), backendOptions()}},
        {"devices",
         "List the Vulkan devices, and mark the one that would be used",
         "",
         0,
         false,
         devicesCommand,
         {outputGroup({deviceOption(), jsonOption()})}},
        {"scenes", "List the scenes that come with raywalk", "", 0, false, scenesCommand},
        {"completions", "Print the completions for bash, zsh or fish", "SHELL", 1, false, completionsCommand},
        {"man", "Print the man page, as roff", "", 0, false, manCommand},
    };
    return table;
}

std::string inputUsage(const CommandSpec& command) {
    const std::string usage = command.input + (command.manyInputs ? "..." : "");
    return command.minInputs > 0 || usage.empty() ? usage : "[" + usage + "]";
}

std::string_view programVersion() {
    return RAYWALK_VERSION;
}

}  // namespace raywalk
