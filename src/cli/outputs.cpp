#include "cli/outputs.h"

#include <map>

#include <fmt/core.h>

#include "core/error.h"

namespace raywalk {

void checkOutputsDiffer(const Options& options) {
    std::map<std::filesystem::path, const char*> writers;
    for (const auto& [file, option] : {std::pair{options.output, "-o"},
                                       {options.sampleMap, "--sample-map"},
                                       {options.stats, "--stats"},
                                       {options.batch.checkpoint.file, "--checkpoint"},
                                       {options.batch.video, "--video"},
                                       {options.diff.html, "--html"}}) {
        if (file.empty()) continue;
        const auto [first, isNew] = writers.emplace(weakly_canonical(absolute(file)), option);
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
    for (const std::string& input : options.inputs) {
        Options& own = each.emplace_back(common);
        own.inputs = {input};
        const std::string name = std::filesystem::path(input).stem().string();
        for (std::filesystem::path* file :
             {&own.output, &own.sampleMap, &own.stats, &own.batch.checkpoint.file, &own.batch.video}) {
            std::string text = file->string();
            if (text.find(kMark) == text.npos && !text.empty() && options.inputs.size() > 1)
                throw InputError({*file},
                                 "would be written for every scene; put {name} in it, as in -o 'out/{name}.png'");
            if (text.find(kMark) == text.npos) continue;
            for (std::size_t at = 0; (at = text.find(kMark, at)) != text.npos; at += name.size())
                text.replace(at, kMark.size(), name);
            *file = text;
            own.newFolders.push_back(absolute(*file).parent_path());
            if (const auto [first, isNew] = writers.emplace(*file, input); !isNew && first->second != input)
                throw InputError({*file}, fmt::format("would be written for both {} and {}", first->second, input));
        }
    }
    return each;
}

void requireOutput(const Options& options) {
    if (options.output.empty()) throw InputError("-o FILE is missing: say where the picture goes");
}

}  // namespace raywalk
