#include "viewer/tools/guides.h"

#include <fmt/core.h>

#include "scene/animation/camera_path.h"
#include "viewer/panels/model_facts.h"
#include "viewer/panels/theme.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxKeyMarkers = 200;

std::vector<std::pair<std::size_t, vec2>> keyMarkers(const Studio& studio, const ViewProjection& view) {
    std::vector<std::pair<std::size_t, vec2>> markers;
    const std::vector<CameraKey>& keys = studio.scene().cameraPath.keys;
    for (std::size_t index = 0; index < keys.size() && markers.size() < kMaxKeyMarkers; ++index) {
        const auto place = view.project(keys[index].eye);
        if (place && glm::clamp(*place, vec2(0), view.size()) == *place) markers.emplace_back(index, *place);
    }
    return markers;
}

bool showsPath(const Studio& studio) {
    return (studio.view.tab == SideTab::Camera || studio.selection.isPathKey()) && !studio.player.playing();
}

}  // namespace

void drawCameraPath(const Studio& studio, Canvas& canvas) {
    constexpr int kSteps = 200;
    const CameraPath& path = studio.scene().cameraPath;
    if (path.keys.empty() || !showsPath(studio)) return;
    vec3 last = path.keys.front().eye;
    for (int step = 1; step <= kSteps && path.keys.size() > 1; ++step) {
        const vec3 next = cameraOnPath(path, studio.scene().camera, pathSeconds(path) * float(step) / kSteps).eye;
        canvas.line(std::exchange(last, next), next, faded(palette::kAccent, 0.8f), 1.5f);
    }
    for (const auto& [index, place] : keyMarkers(studio, canvas.view())) {
        const CameraKey& key = path.keys[index];
        const vec3 ahead = cameraAxes({.eye = key.eye, .lookAt = key.lookAt}).forward;
        canvas.line(key.eye, key.eye + scaled(30) * canvas.view().worldPerUnit(key.eye) * ahead, palette::kText, 1.5f);
        canvas.dot(place, palette::kAccent, 5);
        if (path.keys.size() <= 20) canvas.label(place + scaled(8), std::to_string(index + 1));
    }
}

std::optional<std::size_t> pathKeyAt(const Studio& studio, const ViewProjection& view, vec2 cursor) {
    if (!showsPath(studio)) return std::nullopt;
    for (const auto& [index, place] : keyMarkers(studio, view)) {
        if (glm::distance(place, cursor) < scaled(9)) return index;
    }
    return std::nullopt;
}

void drawCropFrame(const Studio& studio, Canvas& canvas) {
    if (!studio.view.cropFrame || studio.scene().camera.projection == Projection::Panorama) return;
    const vec2 size = canvas.view().size();
    const vec4 crop = glm::round(studio.cropRect(studio.status.windowSize) * vec4(size, size));
    for (const vec4 side : {vec4(0, 0, size.x, crop.y), vec4(0, crop.w, size), vec4(0, crop.y, crop.x, crop.w),
                            vec4(crop.z, crop.y, size.x, crop.w)})
        canvas.list().AddRectFilled({side.x, side.y}, {side.z, side.w}, palette::kRim);
    canvas.list().AddRect({crop.x - 1, crop.y - 1}, {crop.z + 1, crop.w + 1}, palette::kAccent);
    const Size output = studio.outputSize();
    canvas.label({crop.z, crop.w}, fmt::format("{} × {}", output.width, output.height), vec2(1));
}

void drawMeasurement(const Studio& studio, Canvas& canvas) {
    const std::vector<vec3>& points = studio.measured;
    if (points.size() == 2) canvas.line(points[0], points[1], palette::kAccent, 2);
    for (const vec3 point : points) {
        if (const auto place = canvas.view().project(point)) canvas.dot(*place, palette::kAccent, 4);
    }
    const auto middle = points.size() == 2 ? canvas.view().project(0.5f * (points[0] + points[1])) : std::nullopt;
    if (!middle) return;
    const vec3 apart = glm::abs(points[1] - points[0]);
    const auto text = [&](float length) { return lengthText(length, studio.scene().unit); };
    canvas.label(*middle - vec2(0, scaled(8)),
                 fmt::format("{}   ({} across, {} up)", text(glm::length(apart)), text(std::hypot(apart.x, apart.z)),
                             text(apart.y)),
                 {0.5f, 1});
}

}  // namespace raywalk
