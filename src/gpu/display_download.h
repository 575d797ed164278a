#pragma once

#include "gpu/gpu_renderer.h"
#include "gpu/vulkan/buffer.h"

namespace raywalk {

// Returns when the image has been copied to the host.
[[nodiscard]] Image8 downloadPicture(Device& device, const DisplayImage& picture, Buffer& reusedStaging);

// Between a tightly packed buffer and the top-left of a colour image.
[[nodiscard]] VkBufferImageCopy copyOfWholePicture(Size size);

}  // namespace raywalk
