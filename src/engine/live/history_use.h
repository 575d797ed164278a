#pragma once

#include "gpu/gpu_renderer.h"
#include "render/frame_pacer.h"

namespace raywalk {

// Decides for each of the window's frames whether earlier ones help to denoise it or to upscale it.
class HistoryUse {
public:
    // Takes the frame at full size, and gives the one to trace. A frame has `upscalingSeconds` to spare.
    [[nodiscard]] FrameParams startFrame(GpuRenderer& renderer, FrameParams params, const FramePlan& plan,
                                         double upscalingSeconds);

    // Gives nothing if it needs more than `seconds`; the next call goes on.
    [[nodiscard]] std::optional<DisplayImage> toneMap(GpuRenderer& renderer, double seconds) const;

private:
    bool used_ = false;
    std::optional<Size> upscaled_;
    std::uint32_t frames_ = 0;
};

}  // namespace raywalk
