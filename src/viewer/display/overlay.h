#pragma once

#include <string>

#include "viewer/display/desktop_window.h"
#include "viewer/display/picture_painter.h"

namespace raywalk {

// Dear ImGui, bound to a window and a device. It hides the differences between the library's versions.
class Overlay {
public:
    Overlay(const DesktopWindow& window, Device& device, VkRenderPass renderPass);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    // The window's content scale that the text was made for.
    [[nodiscard]] float contentScale() const { return contentScale_; }

    void beginFrame(const Input& input);
    // Returns whether it looks different from the last frame.
    bool endFrame();
    // Quick typing may take several frames to get through.
    [[nodiscard]] bool hasQueuedInput() const;
    // Inside the render pass.
    void record(VkCommandBuffer commands);

private:
    void startVulkan(VkRenderPass renderPass);
    void shutDown();

    Device& device_;
    PicturePainter painter_;
    Owned<VkDescriptorPool> pool_;
    ImGuiContext* context_ = nullptr;
    float contentScale_ = 1;
    std::vector<int> tappedKeys_;
    std::string lastVertices_;
};

}  // namespace raywalk
