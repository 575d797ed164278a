#include "gpu/denoise/history_shots.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr double kLeastEnlargement = 1.3;
constexpr double kMostEnlargement = 3;  // Beyond this, a pixel waits too many frames for a ray of its own.

// Roberts' R2 sequence: any run of its points covers the pixel evenly.
vec2 shiftOfFrame(std::uint32_t frame) {
    const glm::dvec2 steps(0.7548776662466927, 0.5698402909980532);
    return vec2(glm::fract(0.5 + steps * double(frame))) - 0.5f;
}

}  // namespace

Shot historyShot(Shot shot) {
    shot.forHistory = true;
    shot.layers = {.spread = shot.settings.denoise, .guides = true};
    return shot;
}

Shot movingShot(Shot shot, std::uint32_t frame, std::optional<Size> upscaled) {
    shot = historyShot(shot);
    shot.centerRays = true;
    if (upscaled && upscaled->area() > shot.settings.size.area()) {
        shot.pixelShift = shiftOfFrame(frame);
        shot.textureBlur = float(shot.settings.size.width) / float(upscaled->width);
    }
    return shot;
}

std::optional<Size> upscaledSize(Size traced, Size full, double affordablePixels) {
    const double tracedScale = double(traced.width) / full.width;
    const double scale = std::min(std::sqrt(affordablePixels / double(full.area())), kMostEnlargement * tracedScale);
    if (scale >= 1) return full;
    if (scale < kLeastEnlargement * tracedScale) return std::nullopt;
    return Size{std::max(1, int(std::lround(full.width * scale))), std::max(1, int(std::lround(full.height * scale)))};
}

}  // namespace raywalk
