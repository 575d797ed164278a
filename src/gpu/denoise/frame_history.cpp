#include "gpu/denoise/frame_history.h"

#include <stdexcept>

namespace raywalk {
namespace {

bool showsSameLight(const FrameParams& first, const FrameParams& second) {
    RenderSettings resized = first.settings;
    resized.size = second.settings.size;
    resized.clipTime.seconds = second.settings.clipTime.seconds;
    if (resized.autoExposure) resized.exposureStops = second.settings.exposureStops;  // It changes gently.
    const Camera& a = first.camera;
    const Camera& b = second.camera;
    const bool sameLens = a.aperture == b.aperture && (a.aperture == 0 || a.focusDistance == b.focusDistance);
    return first.aovs.historyGuide && resized == second.settings && a.projection == b.projection && sameLens &&
           (a.projection != Projection::Panorama || a == b);
}

}  // namespace

void FrameHistory::startFrame(const FrameParams& params) {
    if (!showsSameLight(params_, params)) forget();
    params_ = params;
    queue_.clear();
    filter_.startFrame();
    upscaler_.startFrame();
}

void FrameHistory::forget() {
    queue_.clear();
    filter_.forget();
    upscaler_.forget();
}

std::optional<DisplayImage> FrameHistory::toneMap(const RenderSettings& settings, std::optional<Size> upscaled,
                                                  double seconds) {
    if (!params_.aovs.historyGuide) throw std::logic_error("this frame was not made by historyParams()");
    if (settings.denoise) {
        if (queue_.empty()) filter_.addPasses(queue_, film_, params_);
        if (!queue_.record(seconds)) return std::nullopt;
        filter_.finish(params_);
    }
    const auto aov = [&](DeviceFilm::Aov index) { return film_.image(index).view(); };
    VkImageView ldr = toneMapper_.toneMap(settings.denoise ? filter_.color() : aov(DeviceFilm::Color), film_, settings);
    if (!upscaled) {
        upscaler_.forget();
    } else if (upscaled->area() <= settings.size.area()) {
        upscaler_.remember(ldr, params_);
    } else {
        const Upscaler::Source source{ldr, aov(DeviceFilm::HistoryGuide), aov(DeviceFilm::NormalDepth),
                                      aov(DeviceFilm::Motion)};
        return upscaler_.upscale(source, params_, *upscaled);
    }
    return toneMapper_.display();
}

double FrameHistory::upscalingSecondsPerPixel() {
    if (!upscalingSecondsPerPixel_) {
        queue_.clear();
        upscalingSecondsPerPixel_ = measureUpscalingSecondsPerPixel(queue_);
    }
    return *upscalingSecondsPerPixel_;
}

}  // namespace raywalk
