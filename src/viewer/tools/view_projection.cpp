#include "viewer/tools/view_projection.h"

#include <algorithm>

namespace raywalk {

ViewProjection::ViewProjection(const Camera& camera, Size size)
    : camera_(camera), size_(size), axes_(cameraAxes(camera)), window_(cameraWindow(camera, size)) {}

vec4 ViewProjection::toView(vec3 point) const {
    const vec3 offset = point - camera_.eye;
    const float depth = glm::dot(offset, axes_.forward);
    const float divisor = camera_.projection == Projection::Parallel ? 1 : depth;
    return {(glm::dot(offset, axes_.right) - window_.left * divisor) / (window_.right - window_.left),
            (glm::dot(offset, axes_.up) - window_.top * divisor) / (window_.bottom - window_.top), depth, divisor};
}

vec3 ViewProjection::towards(vec3 point) const {
    if (camera_.projection == Projection::Parallel || point == camera_.eye) return axes_.forward;
    return glm::normalize(point - camera_.eye);
}

std::optional<vec2> ViewProjection::project(vec3 point) const {
    return cameraPixel(camera_, size_, vec4(point, 1));
}

std::optional<std::array<vec3, 2>> ViewProjection::clip(vec3 from, vec3 to) const {
    if (camera_.projection == Projection::Panorama) {
        const bool crossesSeam = std::abs(project(from)->x - project(to)->x) > size().x / 2;
        return crossesSeam ? std::nullopt : std::optional(std::array{from, to});
    }
    constexpr float kMargin = 0.05f;
    const vec4 a = toView(from);
    const vec4 b = toView(to);
    const float nearest = 1e-4f * std::max(a.z, b.z);
    const auto inside = [&](vec4 v) {
        return std::array{v.z - nearest, v.x + kMargin * v.w, (1 + kMargin) * v.w - v.x, v.y + kMargin * v.w,
                          (1 + kMargin) * v.w - v.y};
    };
    const auto starts = inside(a);
    const auto ends = inside(b);
    float first = 0;
    float last = 1;
    for (std::size_t side = 0; side < starts.size(); ++side) {
        if (starts[side] <= 0 && ends[side] <= 0) return std::nullopt;
        if (starts[side] < 0) first = std::max(first, starts[side] / (starts[side] - ends[side]));
        if (ends[side] < 0) last = std::min(last, starts[side] / (starts[side] - ends[side]));
    }
    if (!(first <= last)) return std::nullopt;
    return std::array{glm::mix(from, to, first), glm::mix(from, to, last)};
}

float ViewProjection::worldPerUnit(vec3 point) const {
    const float range =
        camera_.projection == Projection::Panorama ? glm::distance(point, camera_.eye) : toView(point).w;
    return std::abs(range * (window_.top - window_.bottom)) / float(size_.height);
}

}  // namespace raywalk
