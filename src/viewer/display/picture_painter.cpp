#include "viewer/display/picture_painter.h"

#include <cstring>

#include <fmt/core.h>

#include "gpu/vulkan/shader_compiler.h"

namespace raywalk {
namespace {

// As in shaders/overlay/picture.glsl.
struct PaintedPicture {
    vec4 corners;
    vec2 window;
    ivec2 size;
    std::uint32_t firstTexel;
    float rounding;
};

}  // namespace

void PicturePainter::add(ImDrawList& list, SharedPicture picture, ImVec2 low, ImVec2 high, float rounding) {
    if (!picture || picture->empty()) return;
    draws_.push_back({this, std::move(picture), {low.x, low.y, high.x, high.y}, rounding});
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) {
            const auto& draw = *static_cast<const Draw*>(command->UserCallbackData);
            const ImVec4 clip = command->ClipRect;
            draw.painter->record(draw, {clip.x, clip.y, clip.z, clip.w});
        },
        &draws_.back());
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr)
}

std::string PicturePainter::signature() const {
    std::string text;
    for (const Draw& draw : draws_)
        text += fmt::format("{} {} {},", static_cast<const void*>(draw.picture.get()), draw.corners.x, draw.corners.y);
    return text;
}

// On first use, so that the window's first picture does not wait for it.
void PicturePainter::makePipeline() {
    for (Slot& slot : slots_) {
        slot.set = DescriptorSet(device_, {{0}}, sizeof(PaintedPicture),
                                 VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
    }
    const ShaderCompiler compiler;
    const auto vertex = makeShaderModule(device_, compiler.compile("overlay/picture.vert"));
    const auto fragment = makeShaderModule(device_, compiler.compile("overlay/picture.frag"));
    const auto stage = [](VkShaderStageFlagBits kind, VkShaderModule module) {
        return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = kind,
                                               .module = module,
                                               .pName = "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.get()),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get())};
    const VkPipelineVertexInputStateCreateInfo input{.sType =
                                                         VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState over{
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = states.size(),
                                                   .pDynamicStates = states.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = slots_[0].set.layout(),
                                            .renderPass = renderPass_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    checkVulkan(vkCreateGraphicsPipelines(device_.handle(), device_.pipelineCache(), 1, &info, nullptr, &pipeline),
                "make the pipeline for the overlay's pictures");
    pipeline_ = {device_.handle(), pipeline, vkDestroyPipeline};
}

void PicturePainter::prepare(VkCommandBuffer commands) {
    if (draws_.empty()) return;
    if (!pipeline_) makePipeline();
    commands_ = commands;
    slot_ = (slot_ + 1) % slots_.size();
    Slot& slot = slots_.at(slot_);
    std::size_t texels = 0;
    for (Draw& draw : draws_)
        draw.firstTexel = std::uint32_t(std::exchange(texels, texels + draw.picture->size.area()));
    if (slot.texels.size() < texels * sizeof(Rgba8)) {
        slot.texels = Buffer(device_, 2 * texels * sizeof(Rgba8), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Upload,
                             "the overlay's pictures");
        slot.set.setBuffer(0, slot.texels.handle());
    }
    for (const Draw& draw : draws_) {
        const auto bytes = std::as_bytes(std::span(draw.picture->pixels));
        std::memcpy(slot.texels.mapped() + draw.firstTexel * sizeof(Rgba8), bytes.data(), bytes.size());
    }
    slot.texels.flush();
}

// The viewport is the one that ImGui has set.
void PicturePainter::record(const Draw& draw, vec4 clip) const {
    const ImDrawData& data = *ImGui::GetDrawData();
    const vec2 scale(data.FramebufferScale.x, data.FramebufferScale.y);
    const vec2 window = glm::floor(scale * vec2(data.DisplaySize.x, data.DisplaySize.y));
    const glm::ivec4 kept(glm::clamp(clip * vec4(scale, scale), vec4(0), vec4(window, window)));
    if (kept.z <= kept.x || kept.w <= kept.y) return;
    const VkRect2D scissor{{kept.x, kept.y}, {std::uint32_t(kept.z - kept.x), std::uint32_t(kept.w - kept.y)}};
    const Size size = draw.picture->size;
    const PaintedPicture painted{glm::round(draw.corners * vec4(scale, scale)),
                                 window,
                                 {size.width, size.height},
                                 draw.firstTexel,
                                 draw.rounding * scale.x};
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
    slots_.at(slot_).set.bind(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, &painted);
    vkCmdSetScissor(commands_, 0, 1, &scissor);
    vkCmdDraw(commands_, 4, 1, 0, 0);
}

}  // namespace raywalk
