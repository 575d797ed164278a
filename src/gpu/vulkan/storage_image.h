#pragma once

#include <cstddef>
#include <span>

#include "core/math.h"
#include "gpu/vulkan/memory.h"
#include "image/image.h"

namespace raywalk {

// Also a full barrier for that image. From VK_IMAGE_LAYOUT_UNDEFINED, the content is dropped.
void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

// Between a tightly packed buffer and that region of a colour image.
[[nodiscard]] VkBufferImageCopy packedRegion(Rect region);

// A whole 2D colour image, with all its mip levels.
[[nodiscard]] Owned<VkImageView> makeImageView(const Device& device, VkImage image, VkFormat format);

// A 2D image for shaders and transfers. It starts in layout GENERAL with undefined content, and remembers its
// layout as commands are recorded, so they must be submitted in that order.
class StorageImage {
public:
    StorageImage() = default;
    // It gets its first layout in `commands` if they are given, and else in a submit that is waited for.
    StorageImage(Device& device, Size size, VkFormat format, const std::string& name,
                 VkImageUsageFlags usage = VK_IMAGE_USAGE_STORAGE_BIT, VkCommandBuffer commands = VK_NULL_HANDLE);

    [[nodiscard]] VkImage handle() const { return image_.get(); }
    [[nodiscard]] VkImageView view() const { return view_.get(); }
    [[nodiscard]] Size size() const { return size_; }

    // Does nothing if it has that layout already.
    void transition(VkCommandBuffer commands, VkImageLayout layout);

    // Clearing and copying record a transfer, with barriers on both sides, and keep the layout. Rows are packed.
    void clear(VkCommandBuffer commands, vec4 value = vec4(0));
    void copyFrom(VkCommandBuffer commands, VkBuffer texels, Rect region);
    void copyTo(VkCommandBuffer commands, VkBuffer texels, Rect region);

    // Copies that return when they are done. `texels` holds exactly the region.
    void upload(std::span<const std::byte> texels, Rect region);
    void download(std::span<std::byte> texels, Rect region);

    // Its top-left.
    template <typename Texel>
    [[nodiscard]] Image<Texel> download(Size size) {
        Image<Texel> texels(size);
        download(std::as_writable_bytes(std::span(texels.pixels)), {0, 0, size.width, size.height});
        return texels;
    }

private:
    Device* device_ = nullptr;
    Owned<VkDeviceMemory> memory_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
    Size size_;
    VkImageLayout layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
};

}  // namespace raywalk
