#include "gpu/display_download.h"

#include "gpu/vulkan/staging.h"
#include "gpu/vulkan/storage_image.h"

namespace raywalk {

Image8 downloadPicture(Device& device, const DisplayImage& picture) {
    const auto [width, height] = picture.size;
    const std::size_t rowBytes = sizeof(Rgba8) * width;
    const Rect whole{0, 0, width, height};
    const auto copy = [&](VkCommandBuffer commands, VkBuffer staged, std::size_t first, std::size_t count) {
        const VkBufferImageCopy rows = packedRegion(rowsOfPiece(whole, rowBytes, first, count));
        vkCmdCopyImageToBuffer(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, staged, 1, &rows);
    };
    Image8 ldr(picture.size);
    device.staging().download(std::as_writable_bytes(std::span(ldr.pixels)), copy, rowBytes);
    return ldr;
}

}  // namespace raywalk
