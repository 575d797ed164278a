#pragma once

#include <functional>

#include "core/math.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/memory_pool.h"

namespace raywalk {

// An image with all its mip levels, for samplers.
class SampledImage {
public:
    SampledImage(const Device& device, MemoryPool& pool, Size size, VkFormat format);

    [[nodiscard]] VkImage handle() const { return image_.get(); }
    [[nodiscard]] VkImageView view() const { return view_.get(); }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] VkFormat format() const { return format_; }

private:
    Size size_;
    VkFormat format_;
    std::unique_ptr<MemoryPool::Piece> memory_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
};

// Down to one texel.
[[nodiscard]] std::vector<Size> mipSizes(Size size);

// Fills images through one staging buffer, in as few submits as that allows.
class ImageUploader {
public:
    // Writes texels from number `first` on, which counts through the levels, finest first, row by row.
    using Source = std::function<void(std::size_t first, std::span<std::byte> target)>;

    // `expectedBytes` is about what all the images hold.
    ImageUploader(Device& device, std::size_t expectedBytes);

    // Returns the bytes. After finish(), the image is in layout SHADER_READ_ONLY_OPTIMAL.
    std::size_t add(const SampledImage& image, std::size_t texelBytes, const Source& source);
    void finish();

private:
    [[nodiscard]] VkCommandBuffer recording();

    Buffer staging_;
    Commands commands_;
    VkCommandBuffer open_ = VK_NULL_HANDLE;
    std::size_t staged_ = 0;
};

}  // namespace raywalk
