#include "gpu/denoise/frame_history.h"

#include <stdexcept>

namespace raywalk {
namespace {

bool showsSameLight(const FrameParams& first, const FrameParams& second) {
    RenderSettings resized = first.settings;
    resized.size = second.settings.size;
    const Camera& a = first.camera;
    const Camera& b = second.camera;
    const bool sameLens = a.aperture == b.aperture && (a.aperture == 0 || a.focusDistance == b.focusDistance);
    return first.forHistory && resized == second.settings && a.projection == b.projection && sameLens;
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

std::optional<DisplayImage> FrameHistory::toneMap(const ShaderCompiler& compiler, std::optional<Size> upscaled,
                                                  double seconds) {
    if (!params_.forHistory) throw std::logic_error("this frame was not made by historyParams()");
    const RenderSettings& settings = params_.settings;
    if (settings.denoise) {
        try {
            if (queue_.empty()) filter_.addPasses(queue_, compiler, film_, params_);
        } catch (...) {
            queue_.clear();  // Or the next call would take the passes before a broken shader for all of them.
            throw;
        }
        if (!queue_.run(seconds)) return std::nullopt;
        filter_.finish(params_);
    }
    const auto layer = [&](DeviceFilm::Layer index) { return film_.image(index).view(); };
    const DisplayImage picture =
        toneMapper_.toneMap(compiler, settings.denoise ? filter_.color() : layer(DeviceFilm::Color), settings);
    if (!upscaled) {
        upscaler_.forget();
    } else if (upscaled->area() <= settings.size.area()) {
        upscaler_.remember(picture, params_);
    } else {
        const Upscaler::Source source{toneMapper_.pictureForShaders(), layer(DeviceFilm::Albedo),
                                      layer(DeviceFilm::NormalDepth)};
        return upscaler_.upscale(queue_, compiler, source, params_, *upscaled);
    }
    return picture;
}

double FrameHistory::upscalingSecondsPerPixel(const ShaderCompiler& compiler) {
    if (!upscalingSecondsPerPixel_) {
        queue_.clear();
        upscalingSecondsPerPixel_ = measureUpscalingSecondsPerPixel(device_, queue_, compiler);
    }
    return *upscalingSecondsPerPixel_;
}

void FrameHistory::forgetShaders() {
    forget();
    queue_.forgetShaders();
}

}  // namespace raywalk
