#pragma once

#include <array>
#include <deque>

#include <imgui.h>

#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/pipeline.h"
#include "image/image.h"

namespace raywalk {

// Draws pictures among the overlay's widgets. Dear ImGui's Vulkan back end takes no texture but its font before 1.87.
class PicturePainter {
public:
    PicturePainter(Device& device, VkRenderPass renderPass) : device_(device), renderPass_(renderPass) {}

    // That of the current ImGui context.
    [[nodiscard]] static PicturePainter& current() { return *static_cast<PicturePainter*>(ImGui::GetIO().UserData); }

    void beginFrame() { draws_.clear(); }
    // Where it is transparent, a checker shows.
    void add(ImDrawList& list, SharedPicture picture, ImVec2 low, ImVec2 high, float rounding);
    // Bytes that differ between two frames if their pictures do.
    [[nodiscard]] std::string signature() const;
    // Call before the draw lists are recorded into these commands.
    void prepare(VkCommandBuffer commands);

private:
    struct Draw {
        PicturePainter* painter;
        SharedPicture picture;
        vec4 corners;
        float rounding;
        std::uint32_t firstTexel = 0;
    };

    struct Slot {
        Buffer texels;
        DescriptorSet set;
    };

    void makePipeline();
    void record(const Draw& draw, vec4 clip) const;

    Device& device_;
    VkRenderPass renderPass_;
    std::deque<Draw> draws_;
    std::array<Slot, 3> slots_;  // Used in turn, so more than there are frames in flight.
    std::size_t slot_ = 0;
    Owned<VkPipeline> pipeline_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace raywalk
