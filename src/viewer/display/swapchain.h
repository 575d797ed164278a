#pragma once

#include <optional>

#include "core/math.h"
#include "gpu/vulkan/device.h"

namespace raywalk {

// The window's images, and a render pass that draws over what a transfer has put in one.
class Swapchain {
public:
    struct Target {
        VkImage image = VK_NULL_HANDLE;
        Owned<VkImageView> view;
        Owned<VkFramebuffer> framebuffer;
        Owned<VkSemaphore> drawn;  // One for each image: only acquiring it again shows that its wait is over.
    };

    // Takes the surface over. With `neverBlocks`, presenting does not wait for the screen, if the driver can do that.
    Swapchain(Device& device, VkSurfaceKHR surface, bool neverBlocks);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    // Follows the window's size. Null if there is nothing to draw on just now.
    [[nodiscard]] const Target* acquire(Size windowPixels, VkSemaphore ready);
    // False if the picture was not shown as it should be, and must be drawn again.
    bool present(const Target& target);

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] bool waitsForScreen() const { return presentMode_ == VK_PRESENT_MODE_FIFO_KHR; }
    [[nodiscard]] bool hasByteChannels() const { return blueFirst() || format_.format == VK_FORMAT_R8G8B8A8_UNORM; }
    [[nodiscard]] bool blueFirst() const { return format_.format == VK_FORMAT_B8G8R8A8_UNORM; }
    // From layout TRANSFER_DST_OPTIMAL to the one for presenting.
    [[nodiscard]] VkRenderPass renderPass() const { return renderPass_.get(); }

private:
    struct Surface {
        VkInstance instance;
        VkSurfaceKHR handle;
        ~Surface() { vkDestroySurfaceKHR(instance, handle, nullptr); }
    };

    void rebuild(Size windowPixels);
    void note(VkResult result);
    void addTarget(VkImage image);

    Device& device_;
    Surface surface_;
    VkSurfaceFormatKHR format_{};
    VkPresentModeKHR presentMode_ = VK_PRESENT_MODE_FIFO_KHR;
    Owned<VkRenderPass> renderPass_;
    Owned<VkSwapchainKHR> swapchain_;
    std::vector<Target> targets_;
    Size size_;
    std::optional<Size> builtFor_;
    std::optional<Size> suboptimalAt_;  // The size at which a rebuild has been tried against VK_SUBOPTIMAL_KHR.
};

[[nodiscard]] Owned<VkSemaphore> makeSemaphore(const Device& device);

}  // namespace raywalk
