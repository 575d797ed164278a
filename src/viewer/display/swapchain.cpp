#include "viewer/display/swapchain.h"

#include <algorithm>

#include "gpu/vulkan/storage_image.h"

namespace raywalk {
namespace {

// A hidden window may never get an image.
constexpr std::uint64_t kAcquireNanoseconds = 100'000'000;

// Pictures arrive with their transfer curve applied, so an sRGB format would apply it twice.
VkSurfaceFormatKHR plainSurfaceFormat(const Device& device, VkSurfaceKHR surface) {
    const auto offers = vulkanList<VkSurfaceFormatKHR>(
        "list the window's formats", vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical(), surface);
    for (const VkFormat format :
         {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
          VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_R5G6B5_UNORM_PACK16}) {
        for (const VkSurfaceFormatKHR& offer : offers) {
            if (offer.format == format && offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return offer;
        }
    }
    throw DeviceError(device.info().name + " offers this window no UNORM format");
}

Owned<VkRenderPass> makeOverlayPass(const Device& device, VkFormat format) {
    const VkAttachmentDescription attachment{.format = format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkSubpassDependency afterTransfer{
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &afterTransfer};
    return device.make(vkCreateRenderPass, vkDestroyRenderPass, info, "make a render pass");
}

}  // namespace

Owned<VkSemaphore> makeSemaphore(const Device& device) {
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return device.make(vkCreateSemaphore, vkDestroySemaphore, info, "make a semaphore");
}

Swapchain::Swapchain(Device& device, VkSurfaceKHR surface, bool neverBlocks)
    : device_(device), surface_{device.instance(), surface} {
    VkBool32 supported = VK_FALSE;
    checkVulkan(vkGetPhysicalDeviceSurfaceSupportKHR(device.physical(), device.info().queueFamily, surface, &supported),
                "ask about the window");
    if (!supported) throw DeviceError(device.info().name + " cannot draw in this window");
    format_ = plainSurfaceFormat(device, surface);
    renderPass_ = makeOverlayPass(device, format_.format);
    const auto modes = vulkanList<VkPresentModeKHR>(
        "list the window's modes", vkGetPhysicalDeviceSurfacePresentModesKHR, device.physical(), surface);
    if (neverBlocks && std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) > 0)
        presentMode_ = VK_PRESENT_MODE_MAILBOX_KHR;
}

Swapchain::~Swapchain() {
    device_.waitIdle();
}

void Swapchain::rebuild(Size windowPixels) {
    VkSurfaceCapabilitiesKHR offered;
    checkVulkan(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), surface_.handle, &offered),
                "ask about the window");
    const VkExtent2D extent{
        std::clamp(std::uint32_t(windowPixels.width), offered.minImageExtent.width, offered.maxImageExtent.width),
        std::clamp(std::uint32_t(windowPixels.height), offered.minImageExtent.height, offered.maxImageExtent.height)};
    builtFor_.reset();
    if (extent.width == 0 || extent.height == 0) return;
    if (!(offered.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) {
        throw DeviceError(device_.info().name + " cannot copy pictures into this window");
    }
    // With two images, a frame that just misses a refresh halves the rate.
    const std::uint32_t images =
        std::min(std::max(offered.minImageCount, 3u), offered.maxImageCount > 0 ? offered.maxImageCount : UINT32_MAX);
    const VkCompositeAlphaFlagsKHR blends = offered.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_.handle,
        .minImageCount = images,
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = offered.currentTransform,
        .compositeAlpha = VkCompositeAlphaFlagBitsKHR(blends & -blends),  // The lowest bit is "opaque".
        .presentMode = presentMode_,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain_.get()};
    device_.waitIdle();
    targets_.clear();
    swapchain_ = device_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, "make a swapchain");
    size_ = {int(extent.width), int(extent.height)};
    for (VkImage image :
         vulkanList<VkImage>("list the window's images", vkGetSwapchainImagesKHR, device_.handle(), swapchain_.get())) {
        addTarget(image);
    }
    builtFor_ = windowPixels;
}

void Swapchain::addTarget(VkImage image) {
    Target target{
        .image = image, .view = makeImageView(device_, image, format_.format), .drawn = makeSemaphore(device_)};
    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = renderPass(),
                                       .attachmentCount = 1,
                                       .pAttachments = target.view.pointer(),
                                       .width = std::uint32_t(size_.width),
                                       .height = std::uint32_t(size_.height),
                                       .layers = 1};
    target.framebuffer = device_.make(vkCreateFramebuffer, vkDestroyFramebuffer, info, "make a framebuffer");
    targets_.push_back(std::move(target));
}

// A swapchain can stay suboptimal however often it is made, so that is tried once for each size.
void Swapchain::note(VkResult result) {
    const bool newlySuboptimal = result == VK_SUBOPTIMAL_KHR && std::exchange(suboptimalAt_, size_) != size_;
    if (result < VK_SUCCESS || newlySuboptimal) builtFor_.reset();
}

const Swapchain::Target* Swapchain::acquire(Size windowPixels, VkSemaphore ready) {
    if (builtFor_ != windowPixels) rebuild(windowPixels);
    if (!builtFor_) return nullptr;
    std::uint32_t index = 0;
    const VkResult result =
        vkAcquireNextImageKHR(device_.handle(), swapchain_.get(), kAcquireNanoseconds, ready, VK_NULL_HANDLE, &index);
    note(result);
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY) return nullptr;
    checkVulkan(result, "get an image of the window");
    return &targets_[index];
}

bool Swapchain::present(const Target& target) {
    const auto index = std::uint32_t(&target - targets_.data());
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = target.drawn.pointer(),
                                .swapchainCount = 1,
                                .pSwapchains = swapchain_.pointer(),
                                .pImageIndices = &index};
    const auto lock = device_.lockQueue();
    const VkResult result = vkQueuePresentKHR(device_.queue(), &info);
    note(result);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
    checkVulkan(result, "show a picture");
    return true;
}

}  // namespace raywalk
