#include "gpu/denoise/frame_history.h"

#include <stdexcept>

namespace raywalk {
namespace {

bool showsSameLight(const Shot& first, const Shot& second) {
    RenderSettings resized = first.settings;
    resized.size = second.settings.size;
    const Camera& a = first.camera;
    const Camera& b = second.camera;
    const bool sameLens = a.aperture == b.aperture && (a.aperture == 0 || a.focusDistance == b.focusDistance);
    return first.forHistory && resized == second.settings && a.projection == b.projection && sameLens;
}

}  // namespace

void FrameHistory::startShot(const Shot& shot) {
    if (!showsSameLight(shot_, shot)) forget();
    shot_ = shot;
    queue_.clear();
    filter_.startShot();
    upscaler_.startShot();
}

void FrameHistory::forget() {
    queue_.clear();
    filter_.forget();
    upscaler_.forget();
}

std::optional<DisplayImage> FrameHistory::develop(const ShaderCompiler& compiler, std::optional<Size> upscaled,
                                                  double seconds) {
    if (!shot_.forHistory) throw std::logic_error("this shot was not made by historyShot()");
    const RenderSettings& settings = shot_.settings;
    if (settings.denoise) {
        try {
            if (queue_.empty()) filter_.addPasses(queue_, compiler, film_, shot_);
        } catch (...) {
            queue_.clear();  // Or the next call would take the passes before a broken shader for all of them.
            throw;
        }
        if (!queue_.run(seconds)) return std::nullopt;
        filter_.finish(shot_);
    }
    const auto layer = [&](DeviceFilm::Layer index) { return film_.image(index).view(); };
    const DisplayImage picture =
        developer_.develop(compiler, settings.denoise ? filter_.light() : layer(DeviceFilm::Color), settings);
    if (!upscaled) {
        upscaler_.forget();
    } else if (upscaled->area() <= settings.size.area()) {
        upscaler_.remember(picture, shot_);
    } else {
        const Upscaler::Source source{developer_.pictureForShaders(), layer(DeviceFilm::Albedo),
                                      layer(DeviceFilm::NormalDepth)};
        return upscaler_.upscale(queue_, compiler, source, shot_, *upscaled);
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
