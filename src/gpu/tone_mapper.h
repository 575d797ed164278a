#pragma once

#include "gpu/denoise/pass_queue.h"
#include "gpu/gpu_renderer.h"
#include "gpu/trace/device_film.h"

namespace raywalk {

// Turns HDR into LDR on the device, to the same levels as render/tone_mapping.h does on the host.
class ToneMapper {
public:
    explicit ToneMapper(PassQueue& passes) : passes_(passes) {}

    // Records that, after any passes that are queued. Both images are RGBA32F in layout GENERAL, and hold at least
    // filmSize(settings) if the settings use them. Returns the picture for a shader to read.
    VkImageView toneMap(VkImageView hdr, VkImageView transparency, const RenderSettings& settings);
    // The last picture, which shaders can then no longer read.
    [[nodiscard]] DisplayImage display();

private:
    PassQueue& passes_;
    StorageImage ldr_;
    Size size_;
};

}  // namespace raywalk
