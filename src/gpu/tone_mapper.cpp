#include "gpu/tone_mapper.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace raywalk {
namespace {

// As in shaders/tone_map.comp.
struct ToneMapConstants {
    ivec2 size;
    ivec2 rows;
    float gain;
    std::uint32_t srgb;
    float batchSize;
};

ToneMapConstants toneMapConstants(const RenderSettings& settings) {
    const bool color = settings.show == Show::Color;
    const RowRange rows = settings.rows.value_or(RowRange{0, settings.size.height});
    const auto batchSize = float(settings.adaptiveThreshold ? settings.samples : 1);
    return {.size = {settings.size.width, settings.size.height},
            .rows = {rows.first, rows.last},
            .gain = color ? std::exp2(settings.exposureStops) : 1,
            .srgb = color && settings.transfer == Transfer::Srgb ? 1u : 0u,
            .batchSize = settings.show == Show::SampleCount ? batchSize : 0};
}

}  // namespace

ToneMapper::ToneMapper(Device& device)
    : device_(device),
      commands_(device, "tone mapping"),
      set_(device, {{0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}, {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}},
           sizeof(ToneMapConstants)) {}

DisplayImage ToneMapper::toneMap(const ShaderCompiler& compiler, VkImageView hdr, const RenderSettings& settings) {
    const Size size = settings.size;
    const Size held = display_.size();
    if (size.width > held.width || size.height > held.height) {
        device_.waitIdle();  // The window may still be reading the old one.
        display_ = StorageImage(device_, {std::max(size.width, held.width), std::max(size.height, held.height)},
                                VK_FORMAT_R8G8B8A8_UNORM, "the picture");
    }
    set_.setImage(0, hdr);
    set_.setImage(1, display_.view());
    const auto run = [&](const ComputePipeline& pipeline, Size covered) {
        const ToneMapConstants constants = toneMapConstants(settings);
        commands_.run([&](VkCommandBuffer commands) {
            display_.transition(commands, VK_IMAGE_LAYOUT_GENERAL);
            pipeline.dispatch(commands, set_, &constants, (covered.width + 31) / 32, (covered.height + 3) / 4);
            display_.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        });
    };

    const std::pair key(settings.show == Show::Color ? settings.toneMap : ToneMap::None,
                        settings.sampling == Sampling::Corners);
    if (!pipelines_.contains(key)) {
        const Stopwatch clock;
        const ShaderOptions options{
            {{"TONE_CURVE", std::to_string(int(key.first)) + "u"}, {"CORNERS", key.second ? "1" : "0"}}};
        pipelines_.try_emplace(key, device_, set_, compiler.compile("tone_map.comp", options), "tone_map.comp");
        run(pipelines_.at(key), {1, 1});  // Some drivers compile only now.
        compileSeconds_ += clock.seconds();
    }
    run(pipelines_.at(key), size);
    return {display_.handle(), size};
}

VkImageView ToneMapper::pictureForShaders() {
    commands_.run([&](VkCommandBuffer commands) { display_.transition(commands, VK_IMAGE_LAYOUT_GENERAL); });
    return display_.view();
}

}  // namespace raywalk
