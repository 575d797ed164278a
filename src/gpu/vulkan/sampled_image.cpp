#include "gpu/vulkan/sampled_image.h"

#include <algorithm>

#include "gpu/vulkan/storage_image.h"

namespace raywalk {
namespace {

constexpr std::size_t kMinImageStagingBytes = 256 << 10;  // Holds the widest row.
constexpr std::size_t kMaxImageStagingBytes = 16 << 20;
constexpr std::size_t kCopyAlignment = 16;

}  // namespace

std::vector<Size> mipSizes(Size size) {
    std::vector<Size> sizes{size};
    while (sizes.back().area() > 1)
        sizes.push_back({std::max(sizes.back().width / 2, 1), std::max(sizes.back().height / 2, 1)});
    return sizes;
}

SampledImage::SampledImage(const Device& device, MemoryPool& pool, Size size, VkFormat format)
    : size_(size), format_(format) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {std::uint32_t(size.width), std::uint32_t(size.height), 1},
                                 .mipLevels = std::uint32_t(mipSizes(size).size()),
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    image_ = device.make(vkCreateImage, vkDestroyImage, info, "make a texture");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle(), handle(), &needs);
    memory_ = pool.allocate(needs);
    checkVulkan(vkBindImageMemory(device.handle(), handle(), memory_->memory(), memory_->offset()),
                "bind a texture's memory");
    view_ = makeImageView(device, handle(), format);
}

ImageUploader::ImageUploader(Device& device, std::size_t expectedBytes)
    : staging_(
          device,
          std::clamp(expectedBytes, kMinImageStagingBytes, kMaxImageStagingBytes) / kCopyAlignment * kCopyAlignment, 0,
          Memory::Upload, "uploading textures"),
      commands_(device, "uploading textures") {}

VkCommandBuffer ImageUploader::recording() {
    if (open_ == VK_NULL_HANDLE) open_ = commands_.begin();
    return open_;
}

std::size_t ImageUploader::add(const SampledImage& image, std::size_t texelBytes, const Source& source) {
    changeLayout(recording(), image.handle(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    std::size_t done = 0;
    std::uint32_t level = 0;
    for (const Size size : mipSizes(image.size())) {
        const std::size_t rowBytes = size.width * texelBytes;
        for (int row = 0; row < size.height;) {
            if (staged_ + rowBytes > staging_.size()) finish();
            const int rows = std::min(size.height - row, int((staging_.size() - staged_) / rowBytes));
            source(done, {staging_.mapped() + staged_, rows * rowBytes});
            const VkBufferImageCopy band{.bufferOffset = staged_,
                                         .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                         .imageOffset = {0, row, 0},
                                         .imageExtent = {std::uint32_t(size.width), std::uint32_t(rows), 1}};
            vkCmdCopyBufferToImage(recording(), staging_.handle(), image.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                   1, &band);
            staged_ += (rows * rowBytes + kCopyAlignment - 1) / kCopyAlignment * kCopyAlignment;
            done += std::size_t(rows) * size.width;
            row += rows;
        }
        ++level;
    }
    changeLayout(recording(), image.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                 VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return done * texelBytes;
}

void ImageUploader::finish() {
    if (std::exchange(open_, VK_NULL_HANDLE) == VK_NULL_HANDLE) return;
    staging_.flush();
    commands_.submit();
    commands_.wait();
    staged_ = 0;
}

}  // namespace raywalk
