#include "cli/outputs.h"

#include <map>

#include <fmt/core.h>

#include "cli/shipped_scenes.h"
#include "core/error.h"
#include "core/platform_paths.h"

namespace raywalk {
namespace {

// The files that a scene reads. A broken scene gives the files that were reached before its fault.
std::vector<std::filesystem::path> inputsOf(const Options& scene) {
    std::vector<std::filesystem::path> inputs{scene.scene.environment};
    LoadOptions load = loadOptions(scene.scene);
    load.onFile = [&](const std::filesystem::path& file) { inputs.push_back(file); };
    LoadedScene loaded;
    try {
        loaded = loadScene(chosenScene(scene), load);
        if (!scene.scene.assignments.empty()) applyOverrides(loaded, scene.scene);  // They may name more.
    } catch (const InputError&) {
        inputs.emplace_back(scene.inputs.front());  // Its own turn reports the fault.
    }
    inputs.insert(inputs.end(), loaded.files.begin(), loaded.files.end());
    return inputs;
}

struct NamedInput {
    std::string file;
    std::string name;
};

// Files of one folder that differ only in their extension, as exports often do, keep it in their names.
std::vector<NamedInput> namedInputs(std::span<const std::string> inputs) {
    std::vector<NamedInput> named;
    for (const std::string& input : inputs) {
        if (std::error_code unknown; !std::filesystem::is_directory(input, unknown)) {
            named.push_back({input, std::filesystem::path(input).stem().string()});
            continue;
        }
        const std::vector<std::filesystem::path> files = scenesInFolder(input);
        if (files.empty()) throw InputError({input}, "is a folder with no scene or model directly in it");
        std::map<std::filesystem::path, int> stems;
        for (const std::filesystem::path& file : files) ++stems[file.stem()];
        for (const std::filesystem::path& file : files)
            named.push_back({file.string(), (stems[file.stem()] > 1 ? file.filename() : file.stem()).string()});
    }
    return named;
}

}  // namespace

void checkOutputsDiffer(const Options& options) {
    std::map<std::filesystem::path, const char*> writers;
    for (const auto& [file, option] : {std::pair{options.output, "-o"},
                                       {options.sampleMap, "--sample-map"},
                                       {options.stats, "--stats"},
                                       {options.batch.checkpoint.file, "--checkpoint"},
                                       {options.batch.video, "--video"},
                                       {options.diff.html, "--html"}}) {
        if (file.empty()) continue;
        const auto [first, isNew] = writers.emplace(realPath(file), option);
        if (!isNew) throw InputError({file}, fmt::format("is named by both {} and {}", first->second, option));
    }
}

PictureOutput pictureOutputOf(const Options& options) {
    return {.file = options.output,
            .layers = options.layers,
            .denoiser = options.denoiser,
            .sampleMap = options.sampleMap,
            .aovs = options.aovs};
}

std::vector<Options> optionsOfEachScene(const Options& options) {
    constexpr std::string_view kMark = "{name}";
    if (options.inputs.empty()) return {options};
    Options common = options;
    common.inputs.clear();
    std::vector<Options> each;
    std::map<std::filesystem::path, std::string> writers;
    const std::vector<NamedInput> inputs = namedInputs(options.inputs);
    for (const auto& [input, name] : inputs) {
        Options& own = each.emplace_back(common);
        own.inputs = {input};
        own.sceneName = name;
        for (std::filesystem::path* file :
             {&own.output, &own.sampleMap, &own.stats, &own.batch.checkpoint.file, &own.batch.video}) {
            const std::string text = file->string();
            if (text.find(kMark) == text.npos && !text.empty() && inputs.size() > 1)
                throw InputError({*file},
                                 "would be written for every scene; put {name} in it, as in -o 'out/{name}.png'");
            if (text.find(kMark) == text.npos) continue;
            *file = withSceneName(*file, name);
            own.newFolders.push_back(absolutePath(*file).parent_path());
            if (const auto [first, isNew] = writers.emplace(*file, input); !isNew && first->second != input)
                throw InputError({*file}, fmt::format("would be written for both {} and {}", first->second, input));
        }
    }
    return each;
}

void checkNoInputIsReplaced(std::span<const Options> scenes) {
    std::multimap<std::uintmax_t, std::filesystem::path> replaced;  // By size, so that few pairs are compared.
    std::error_code missing;
    for (const Options& scene : scenes) {
        const BatchFlags& batch = scene.batch;
        for (const std::filesystem::path& file :
             {scene.output, scene.sampleMap, scene.stats, batch.checkpoint.file, batch.video}) {
            if (const std::uintmax_t size = file_size(file, missing); !missing) replaced.emplace(size, file);
        }
    }
    if (replaced.empty()) return;
    for (const Options& scene : scenes) {
        for (const std::filesystem::path& input : inputsOf(scene)) {
            const auto [first, end] = replaced.equal_range(file_size(input, missing));
            for (auto output = first; output != end; ++output) {
                if (!equivalent(output->second, input, missing)) continue;
                throw InputError(
                    {output->second},
                    fmt::format("is one of the inputs of {}, so it is not overwritten; choose another name",
                                scene.inputs.front()));
            }
        }
    }
}

void requireOutput(const Options& options) {
    if (options.output.empty()) throw InputError("-o FILE is missing: say where the picture goes");
}

}  // namespace raywalk
