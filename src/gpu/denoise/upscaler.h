#pragma once

#include "gpu/denoise/pass_queue.h"
#include "gpu/denoise/reprojection.h"
#include "gpu/gpu_renderer.h"

namespace raywalk {

// Temporal upscaling: builds a large picture from a series of small ones with sub-pixel jitter.
class Upscaler {
public:
    // A tone mapped frame. The views are in layout GENERAL.
    struct Source {
        VkImageView ldr = VK_NULL_HANDLE;
        VkImageView albedo = VK_NULL_HANDLE;
        VkImageView normalDepth = VK_NULL_HANDLE;
    };

    explicit Upscaler(Device& device) : device_(device), commands_(device, "upscaling") {}

    void startFrame() { frames_.startFrame(); }
    void forget() { frames_.forget(); }

    [[nodiscard]] DisplayImage upscale(PassQueue& queue, const ShaderCompiler& compiler, const Source& source,
                                       const FrameParams& params, Size size);
    // Takes a picture that needed no upscaling as the next frame's history.
    void remember(const DisplayImage& picture, const FrameParams& params);

private:
    struct Frame {
        StorageImage picture;  // LDR colour, and the weight of the samples behind them.
        Size size;
        StorageImage motion;  // For each traced pixel; see shaders/denoise/motion.comp.
        bool hasMotion = false;
    };

    void reserve(Frame& frame, Size picture, Size motion);
    void moveDisplay(VkImageLayout layout);

    Device& device_;
    Commands commands_;
    NowAndBefore<Frame> frames_;
    StorageImage display_;
};

// Times an upscaler on blank pictures, which cost what any others do.
[[nodiscard]] double measureUpscalingSecondsPerPixel(Device& device, PassQueue& queue, const ShaderCompiler& compiler);

}  // namespace raywalk
