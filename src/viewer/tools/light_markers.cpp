#include "viewer/tools/light_markers.h"

#include <algorithm>
#include "core/rotation.h"
#include "image/srgb.h"
#include "scene/graph/edits.h"
#include "viewer/panels/icons.h"
#include "viewer/panels/theme.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxMarkers = 200;  // More would bury the picture; the list still reaches every light.

std::vector<std::pair<std::size_t, vec2>> visibleMarkers(Studio& studio, const ViewProjection& view) {
    std::vector<std::pair<std::size_t, vec2>> markers;
    const auto& lights = studio.scene().lights;
    for (std::size_t index = 0; index < lights.size(); ++index) {
        const bool selected = studio.selection == Selection{Selection::Kind::Light, index};
        if (!selected && (!studio.view.lightMarkers || markers.size() >= kMaxMarkers)) continue;
        const auto place = view.project(lightMarker(lights[index], studio.markerBounds()));
        if (place && glm::clamp(*place, vec2(0), view.size()) == *place) markers.emplace_back(index, *place);
    }
    return markers;
}

void drawLightShape(const Light& light, vec3 marker, vec2 place, Canvas& canvas) {
    const float unit = canvas.view().worldPerUnit(marker);
    if (const auto* ball = std::get_if<BallLight>(&light.source)) {
        canvas.ring(place, palette::kAccent, std::min(ball->radius / unit, 4000.0f) / scaled(1), 1);
    }
    if (!light.isAimed() || light.direction == vec3(0)) return;
    const vec3 axis = glm::normalize(light.direction);
    const float length = scaled(170) * unit;
    canvas.line(marker, marker + length * axis, palette::kAccent, 2);
    if (const auto* area = std::get_if<AreaLight>(&light.source)) {
        const auto corner = [&](int step) {
            return marker + lightAxes(light) * vec3(area->size * (vec2((step + 1) / 2 % 2, step / 2 % 2) - 0.5f), 0);
        };
        for (int step = 0; step < 4; ++step) canvas.line(corner(step), corner(step + 1), palette::kAccent, 1.5f);
    }
    const auto* spot = std::get_if<SpotLight>(&light.source);
    if (!spot) return;
    const vec3 side = cameraAxes({.eye = vec3(0), .lookAt = axis}).right;
    const vec3 edge = length * rotated(axis, side, glm::radians(spot->outerDegrees));
    constexpr int kSteps = 32;
    const auto onRim = [&](int step) { return marker + rotated(edge, axis, 2 * kPi * float(step) / kSteps); };
    for (int step = 0; step < kSteps; ++step) {
        canvas.line(onRim(step), onRim(step + 1), palette::kAccent, 1);
        if (step % 8 == 0) canvas.line(marker, onRim(step), palette::kAccent, 1);
    }
}

}  // namespace

std::optional<std::size_t> lightMarkerAt(Studio& studio, const ViewProjection& view, vec2 cursor) {
    std::optional<std::size_t> nearest;
    float reach = scaled(12);
    for (const auto& [index, place] : visibleMarkers(studio, view)) {
        if (glm::distance(place, cursor) > reach) continue;
        reach = glm::distance(place, cursor);
        nearest = index;
    }
    return nearest;
}

void drawLightMarkers(Studio& studio, Canvas& canvas) {
    for (const auto& [index, place] : visibleMarkers(studio, canvas.view())) {
        const Light& light = studio.scene().lights[index];
        if (studio.selection == Selection{Selection::Kind::Light, index}) {
            drawLightShape(light, lightMarker(light, studio.markerBounds()), place, canvas);
        }
        const vec3 hue = glm::max(light.color, 0.0f) / std::max({light.color.r, light.color.g, light.color.b, 1e-6f});
        const ImU32 color = ImColor(srgbFromLinear(hue.r), srgbFromLinear(hue.g), srgbFromLinear(hue.b));
        canvas.dot(place, palette::kPanel, 10);
        drawIcon(canvas.list(), iconOf(light.source), toImGui(place), color);
    }
}

}  // namespace raywalk
