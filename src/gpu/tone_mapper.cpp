#include "gpu/tone_mapper.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

// As in shaders/tone_map.comp.
struct ToneMapConstants {
    ivec2 rows;
    float batchSize;
    alignas(16) vec3 background;
    alignas(16) vec3 gain;
};

ToneMapConstants toneMapConstants(const RenderSettings& settings) {
    const RowRange rows = settings.rows.value_or(RowRange{0, settings.size.height});
    return {.rows = {rows.first, rows.last},
            .batchSize = float(settings.adaptiveThreshold ? settings.samples : 1),
            .background = settings.backgroundColor,
            .gain = displayGain(settings)};
}

PassShader toneMapShader(const RenderSettings& settings) {
    const bool color = settings.show == Show::Color;
    const auto flag = [](bool set) { return set ? "true" : "false"; };
    return {"tone_map.comp",
            {{"TONE_CURVE", std::to_string(int(color ? settings.toneMap : ToneMap::None)) + "u"},
             {"SRGB", flag(color && settings.transfer == Transfer::Srgb)},
             {"TRANSPARENCY", flag(settings.tracksTransparency())},
             {"OVER", std::to_string(backgroundKind(settings)) + "u"},
             {"CORNERS", flag(settings.sampling == Sampling::Corners)},
             {"SAMPLE_COUNTS", flag(settings.show == Show::SampleCount)}}};
}

}  // namespace

VkImageView ToneMapper::toneMap(VkImageView hdr, VkImageView transparency, const RenderSettings& settings) {
    size_ = settings.size;
    passes_.reserve(ldr_, size_, VK_FORMAT_R8G8B8A8_UNORM, "the picture");
    ldr_.transition(passes_.stream().commands(), VK_IMAGE_LAYOUT_GENERAL);
    passes_.add(toneMapShader(settings), size_, {hdr, ldr_.view(), transparency}, toneMapConstants(settings));
    passes_.record();
    return ldr_.view();
}

DisplayImage ToneMapper::display() {
    ldr_.transition(passes_.stream().commands(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return {ldr_.handle(), size_};
}

}  // namespace raywalk
