#include "gpu/display_download.h"

#include "gpu/vulkan/commands.h"

namespace raywalk {

Image8 downloadPicture(Device& device, const DisplayImage& picture, Buffer& reusedStaging) {
    Image8 ldr(picture.size);
    const auto bytes = std::as_writable_bytes(std::span(ldr.pixels));
    if (reusedStaging.size() < bytes.size())
        reusedStaging = Buffer(device, bytes.size(), 0, Memory::Readback, "a picture");
    const VkBufferImageCopy copy = copyOfWholePicture(picture.size);
    Commands(device).run([&](VkCommandBuffer commands) {
        vkCmdCopyImageToBuffer(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, reusedStaging.handle(), 1,
                               &copy);
    });
    reusedStaging.download(bytes);
    return ldr;
}

VkBufferImageCopy copyOfWholePicture(Size size) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {std::uint32_t(size.width), std::uint32_t(size.height), 1}};
}

}  // namespace raywalk
