#pragma once

#include "gpu/gpu_renderer.h"

namespace raywalk {

// Returns when the image has been copied to the host.
[[nodiscard]] Image8 downloadPicture(Device& device, const DisplayImage& picture);

}  // namespace raywalk
