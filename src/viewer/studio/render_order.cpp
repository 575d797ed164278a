#include "viewer/studio/render_order.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/text.h"
#include "formats/assets/paths.h"
#include "image/image_file.h"
#include "viewer/studio/saving.h"

namespace raywalk {
namespace {

// The checksum shows whether anyone has edited the rest.
std::string storedSceneHeading(std::string_view text) {
    return fmt::format("// The render dialog stored this scene, and replaces it unless it is edited. {}\n",
                       digestOf(text));
}

bool isUntouchedStoredScene(const std::filesystem::path& file) {
    try {
        const std::string content = readRawFile(file);
        return content.starts_with(storedSceneHeading(std::string_view(content).substr(content.find('\n') + 1)));
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::filesystem::path RenderOrder::outputFile() const {
    return typedPath(output);
}

void RenderOrder::chooseSceneFile(std::span<const std::filesystem::path> inputs) {
    const auto isInput = [&](const std::filesystem::path& input) {
        std::error_code missing;
        return equivalent(input, sceneFile, missing);
    };
    sceneFile = outputFile().replace_extension(".render.json");
    for (int number = 2;
         fileExists(sceneFile) && (std::ranges::any_of(inputs, isInput) || !isUntouchedStoredScene(sceneFile));
         ++number)
        sceneFile = outputFile().replace_extension(fmt::format(".render-{}.json", number));
}

void RenderOrder::storeScene(std::string_view text) const {
    writeFile(sceneFile, storedSceneHeading(text).append(text));
}

bool RenderOrder::makesVideo() const {
    return kind != RenderKind::Still && !hasImageExtension(output);
}

FilmMotion RenderOrder::motion() const {
    if (kind == RenderKind::Turntable) return {std::max(int(std::lround(turntableSeconds * framesPerSecond)), 1), turn};
    return {.repeats = kind == RenderKind::Animation ? repeats : 1};
}

std::string RenderOrder::command(bool onCpu) const {
    const auto word = [](const std::string& file) { return shellWord(file.starts_with('-') ? "./" + file : file); };
    std::string line = fmt::format("raywalk render {} {} {}", word(sceneFile.string()), makesVideo() ? "--video" : "-o",
                                   word(outputFile().string()));
    if (const FilmMotion own = motion(); own.turntableFrames) {
        line += fmt::format(" --turntable {} --turn {}", *own.turntableFrames, rowOf(kTurns, turn).key);
    } else if (kind != RenderKind::Still) {
        line += frames ? fmt::format(" --frames {}-{}", frames->first, frames->last.value_or(0)) : " --frames all";
        if (own.repeats > 1) line += fmt::format(" --repeat {}", own.repeats);
    }
    if (const int samples = rowOf(kQualities, quality).pathSamples; samples > 0)
        line += fmt::format(" --integrator path --spp {} --denoise", samples);
    return line + (onCpu ? " --backend cpu" : " --backend vulkan");
}

}  // namespace raywalk
