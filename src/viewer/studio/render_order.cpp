#include "viewer/studio/render_order.h"

#include <fmt/core.h>

#include "core/text.h"
#include "image/image_file.h"

namespace raywalk {

std::filesystem::path RenderOrder::sceneFile() const {
    return std::filesystem::path(output).replace_extension(".render.json");
}

bool RenderOrder::makesVideo() const {
    return kind != RenderKind::Still && !hasImageExtension(output);
}

std::string RenderOrder::command(bool onCpu) const {
    const auto word = [](const std::string& file) { return shellWord(file.starts_with('-') ? "./" + file : file); };
    std::string line = fmt::format("raywalk render {} {} {}", word(sceneFile().string()),
                                   makesVideo() ? "--video" : "-o", word(output));
    if (kind == RenderKind::Turntable) line += fmt::format(" --turntable {}", turntableFrames);
    if (kind == RenderKind::Path) line += " --frames all";
    if (const int samples = rowOf(kQualities, quality).pathSamples; samples > 0)
        line += fmt::format(" --integrator path --spp {} --denoise", samples);
    return line + (onCpu ? " --backend cpu" : " --backend vulkan");
}

}  // namespace raywalk
