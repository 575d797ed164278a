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
    return {
        .file = options.output, .layers = options.layers, .denoiser = options.denoiser, .sampleMap = options.sampleMap};
}

void requireOutput(const Options& options) {
    if (options.output.empty()) throw InputError("-o FILE is missing: say where the picture goes");
}

}  // namespace raywalk
