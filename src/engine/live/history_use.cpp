#include "engine/live/history_use.h"

#include "gpu/denoise/history_params.h"

namespace raywalk {
namespace {

// Of the window's pixels. A device that cannot upscale to this many is spared the cost of tracing AOVs too.
constexpr double kMinUpscaledFraction = 0.125;

}  // namespace

FrameParams HistoryUse::startFrame(GpuRenderer& renderer, FrameParams params, const FramePlan& plan,
                                   double upscalingSeconds) {
    const Size full = params.settings.size;
    const double affordablePixels = upscalingSeconds > 0 ? upscalingSeconds / renderer.upscalingSecondsPerPixel() : 0;
    used_ = params.settings.denoise || affordablePixels >= kMinUpscaledFraction * double(full.area());
    if (!used_) return params;

    // At full size nothing is enlarged, but the picture is kept for the next move to start from.
    upscaled_ = plan.size == full && affordablePixels > 0 ? full : upscaledSize(plan.size, full, affordablePixels);
    params.settings.size = plan.size;
    // A full-size frame that begins with sample 0 goes on to be the picture at rest.
    const bool passes = plan.kind == FrameKind::Moving && (plan.size != full || params.isMoving());
    return passes ? movingParams(params, frames_++, upscaled_) : historyParams(params);
}

std::optional<DisplayImage> HistoryUse::toneMap(GpuRenderer& renderer, double seconds) const {
    return used_ ? renderer.toneMapWithHistory(upscaled_, seconds) : renderer.toneMap();
}

}  // namespace raywalk
