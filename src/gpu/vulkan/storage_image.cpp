#include "gpu/vulkan/storage_image.h"
#include "gpu/vulkan/staging.h"

#include <algorithm>

#include <fmt/core.h>

namespace raywalk {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};

}  // namespace

VkBufferImageCopy packedRegion(Rect region) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageOffset = {region.x, region.y, 0},
            .imageExtent = {std::uint32_t(region.width), std::uint32_t(region.height), 1}};
}

void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = kWholeImage};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

Owned<VkImageView> makeImageView(const Device& device, VkImage image, VkFormat format) {
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = kWholeImage};
    return device.make(vkCreateImageView, vkDestroyImageView, info, "make an image view");
}

StorageImage::StorageImage(Device& device, Size size, VkFormat format, const std::string& name, VkImageUsageFlags usage,
                           VkCommandBuffer commands)
    : device_(&device), size_(size) {
    const std::uint32_t longest = device.limits().maxImageDimension2D;
    if (std::uint32_t(std::max(size.width, size.height)) > longest) {
        throw DeviceError(fmt::format("{} needs {} x {} pixels, but {} allows at most {} on a side", name, size.width,
                                      size.height, device.info().name, longest));
    }
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {std::uint32_t(size.width), std::uint32_t(size.height), 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    image_ = device.make(vkCreateImage, vkDestroyImage, info, "make an image for " + name);
    device.setName(VK_OBJECT_TYPE_IMAGE, handle(), name);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle(), handle(), &needs);
    memory_ = allocateMemory(device, needs, Memory::Device, false, name).memory;
    checkVulkan(vkBindImageMemory(device.handle(), handle(), memory_.get(), 0), "bind an image's memory");
    view_ = makeImageView(device, handle(), format);
    const auto start = [&](VkCommandBuffer recording) { transition(recording, VK_IMAGE_LAYOUT_GENERAL); };
    commands != VK_NULL_HANDLE ? start(commands) : device.staging().run(start);
}

void StorageImage::transition(VkCommandBuffer commands, VkImageLayout layout) {
    if (layout != layout_) changeLayout(commands, handle(), layout_, layout);
    layout_ = layout;
}

void StorageImage::clear(VkCommandBuffer commands, vec4 value) {
    const VkClearColorValue color{.float32 = {value.x, value.y, value.z, value.w}};
    changeLayout(commands, handle(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &color, 1, &kWholeImage);
    changeLayout(commands, handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, layout_);
}

void StorageImage::copyFrom(VkCommandBuffer commands, VkBuffer texels, Rect region) {
    const VkBufferImageCopy copy = packedRegion(region);
    changeLayout(commands, handle(), layout_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, texels, handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    changeLayout(commands, handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, layout_);
}

void StorageImage::copyTo(VkCommandBuffer commands, VkBuffer texels, Rect region) {
    const VkBufferImageCopy copy = packedRegion(region);
    changeLayout(commands, handle(), layout_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, texels, 1, &copy);
    changeLayout(commands, handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layout_);
}

void StorageImage::upload(std::span<const std::byte> texels, Rect region) {
    const std::size_t rowBytes = texels.size() / region.height;
    const auto copy = [&](VkCommandBuffer commands, VkBuffer staged, std::size_t first, std::size_t count) {
        copyFrom(commands, staged, rowsOfPiece(region, rowBytes, first, count));
    };
    device_->staging().upload(texels, copy, rowBytes);
}

void StorageImage::download(std::span<std::byte> texels, Rect region) {
    const std::size_t rowBytes = texels.size() / region.height;
    const auto copy = [&](VkCommandBuffer commands, VkBuffer staged, std::size_t first, std::size_t count) {
        copyTo(commands, staged, rowsOfPiece(region, rowBytes, first, count));
    };
    device_->staging().download(texels, copy, rowBytes);
}

}  // namespace raywalk
