#include "gpu/denoise/history_params.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr double kMinEnlargement = 1.3;
constexpr double kMaxEnlargement = 3;  // Beyond this, a pixel waits too many frames for a ray of its own.

// Roberts' R2 sequence: any run of its points covers the pixel evenly.
vec2 jitterOfFrame(std::uint32_t frame) {
    const glm::dvec2 steps(0.7548776662466927, 0.5698402909980532);
    return vec2(glm::fract(0.5 + steps * double(frame))) - 0.5f;
}

}  // namespace

FrameParams historyParams(FrameParams params) {
    params.aovs = {
        .variance = params.settings.denoise, .historyGuide = true, .motion = params.settings.clipTime.clip.has_value()};
    return params;
}

FrameParams movingParams(FrameParams params, std::uint32_t frame, std::optional<Size> upscaled) {
    params = historyParams(params);
    params.subpixel.emplace();
    if (upscaled && upscaled->area() > params.settings.size.area()) {
        params.subpixel->shift = jitterOfFrame(frame);
        params.subpixel->textureBlur = float(params.settings.size.width) / float(upscaled->width);
    }
    return params;
}

std::optional<Size> upscaledSize(Size traced, Size full, double affordablePixels) {
    const double tracedScale = double(traced.width) / full.width;
    const double scale = std::min(std::sqrt(affordablePixels / double(full.area())), kMaxEnlargement * tracedScale);
    if (scale >= 1) return full;
    if (scale < kMinEnlargement * tracedScale) return std::nullopt;
    return Size{std::max(1, int(std::lround(full.width * scale))), std::max(1, int(std::lround(full.height * scale)))};
}

}  // namespace raywalk
