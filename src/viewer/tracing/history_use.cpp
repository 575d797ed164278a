#include "viewer/tracing/history_use.h"

#include "gpu/denoise/history_shots.h"

namespace raywalk {
namespace {

// Of the window's pixels. A device that cannot upscale to this many is spared the cost of tracing guides too.
constexpr double kLeastUpscaledShare = 0.125;

}  // namespace

Shot HistoryUse::startShot(GpuRenderer& renderer, Shot shot, const FramePlan& plan, double upscalingSeconds) {
    const Size full = shot.settings.size;
    const double affordablePixels = upscalingSeconds > 0 ? upscalingSeconds / renderer.upscalingSecondsPerPixel() : 0;
    used_ = shot.settings.denoise || affordablePixels >= kLeastUpscaledShare * double(full.area());
    if (!used_) return shot;

    // At full size nothing is enlarged, but the picture is kept for the next move to start from.
    upscaled_ = plan.size == full && affordablePixels > 0 ? full : upscaledSize(plan.size, full, affordablePixels);
    shot.settings.size = plan.size;
    // A full-size shot that begins with sample 0 goes on to be the picture at rest.
    const bool passes = plan.kind == FrameKind::Moving && (plan.size != full || shot.firstSample != 0);
    return passes ? movingShot(shot, frames_++, upscaled_) : historyShot(shot);
}

std::optional<DisplayImage> HistoryUse::develop(GpuRenderer& renderer, double seconds) const {
    return used_ ? renderer.developWithHistory(upscaled_, seconds) : renderer.develop();
}

}  // namespace raywalk
