#include <algorithm>

#include <fmt/core.h>

#include "core/rotation.h"
#include "scene/sun.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/views.h"
#include "viewer/tools/canvas.h"

namespace raywalk {
namespace {

constexpr float kWidgetRadiusUnits = 44;
constexpr float kAxisBallUnits = 9;
constexpr float kWidgetRadiansPerUnit = 0.012f;

vec2 fromImGui(ImVec2 value) {
    return {value.x, value.y};
}

void centeredText(vec2 middle, ImU32 color, const char* content) {
    ImGui::GetWindowDrawList()->AddText(toImGui(glm::round(middle - fromImGui(ImGui::CalcTextSize(content)) / 2.0f)),
                                        color, content);
}

// A round button with a backing. Returns its middle.
vec2 roundButton(const char* label, float radius, ImU32 backing) {
    const vec2 middle = fromImGui(ImGui::GetCursorScreenPos()) + radius;
    ImGui::InvisibleButton(label, {2 * radius, 2 * radius});
    noteControl(label);
    ImGui::GetWindowDrawList()->AddCircleFilled(toImGui(middle), radius, backing);
    return middle;
}

struct AxisEnd {
    vec3 direction;
    int axis;
    vec2 place;
    float nearness;
};

void drawAxisWidget(Studio& studio, float radius) {
    const vec2 middle = roundButton("Axes", radius, faded(palette::kPanel, 0.55f));
    const CameraAxes axes = cameraAxes(studio.scene().camera);
    const float ball = scaled(kAxisBallUnits);
    std::vector<AxisEnd> ends;
    for (int end = 0; end < 6; ++end) {
        const vec3 direction = mat3(end < 3 ? 1.0f : -1.0f)[end % 3];
        const vec2 offset(glm::dot(direction, axes.right), -glm::dot(direction, axes.up));
        ends.push_back(
            {direction, end % 3, middle + (radius - 1.3f * ball) * offset, -glm::dot(direction, axes.forward)});
    }
    std::ranges::sort(ends, {}, &AxisEnd::nearness);
    const AxisEnd* pointed = nullptr;
    for (const AxisEnd& end : ends) {
        if (ImGui::IsItemHovered() && glm::distance(fromImGui(ImGui::GetIO().MousePos), end.place) <= ball + 1)
            pointed = &end;
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const AxisEnd& end : ends) {
        const bool positive = end.direction[end.axis] > 0;
        const ImU32 color = &end == pointed ? palette::kText : palette::kAxes[end.axis];
        const std::string letter(1, char('X' + end.axis));
        if (positive) list.AddLine(toImGui(middle), toImGui(end.place), color, scaled(2));
        list.AddCircleFilled(toImGui(end.place), positive ? ball : 0.75f * ball, positive ? color : faded(color, 0.5f));
        if (positive) centeredText(end.place, palette::kPanel, letter.c_str());
        noteControl((positive ? "From +" : "From -") + letter, end.place);
    }
    tooltip("Click an axis to look from there, or drag to turn the view.");

    const bool hasMoved = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > scaled(3) * scaled(3);
    if (ImGui::IsItemActive() && hasMoved) {
        const vec2 drag = fromImGui(ImGui::GetIO().MouseDelta) * kWidgetRadiansPerUnit / scaled(1);
        studio.navigator().step(studio.document.camera(), {.look = {drag.x, -drag.y}}, 0);
    }
    // An axis that is looked along already gives the other side.
    if (ImGui::IsItemDeactivated() && !hasMoved && pointed)
        lookFrom(studio, pointed->nearness > 0.999f ? -pointed->direction : pointed->direction);
}

// What lies ahead is at the top.
void drawCompass(Studio& studio, float radius) {
    const Sky& sky = studio.scene().sky;
    const vec3 right = cameraAxes(studio.scene().camera).right;
    const float heading = glm::degrees(std::atan2(right.z, right.x)) + sky.rotationDegrees;
    if (SunAngles sun = sunOf(sky); sunDial("Compass", sun, heading, radius)) {
        Sky& edited = studio.document.edit("Sun").sky;
        edited.sun = sun;
        edited.when.reset();
    }
}

}  // namespace

bool sunDial(const char* label, SunAngles& sun, float topAzimuth, float radius) {
    const vec2 middle = roundButton(label, radius, faded(palette::kPanel, 0.8f));
    const float horizon = radius - scaled(15);
    const auto placeOf = [&](float azimuth, float distance) {
        const float angle = glm::radians(azimuth - topAzimuth);
        return middle + distance * vec2(std::sin(angle), -std::cos(angle));
    };
    bool dragged = false;
    if (const vec2 offset = fromImGui(ImGui::GetIO().MousePos) - middle; ImGui::IsItemActive()) {
        const SunAngles before = sun;
        sun = {glm::mod(std::round(glm::degrees(std::atan2(offset.x, -offset.y)) + topAzimuth), 360.0f),
               std::round(std::max(90 * (1 - glm::length(offset) / horizon), -6.0f))};
        dragged = sun != before;
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircleFilled(toImGui(middle), horizon, IM_COL32(58, 92, 142, 255));
    list.AddCircle(toImGui(middle), horizon / 2, faded(palette::kText, 0.2f));
    for (int point = 0; point < 4; ++point) {
        centeredText(placeOf(90 * float(point), radius - scaled(7.5f)), point == 0 ? palette::kError : palette::kDim,
                     std::array{"N", "E", "S", "W"}.at(std::size_t(point)));
    }
    const vec2 place = placeOf(sun.azimuth, horizon * std::min(1 - sun.elevation / 90, 1.1f));
    list.AddCircleFilled(toImGui(place), scaled(6), sun.elevation > 0 ? IM_COL32(255, 214, 90, 255) : palette::kDim);
    tooltip(fmt::format(
        "The sun is at {:.0f}°, and {:.0f}° high. Drag it: the middle is overhead, and the rim is the horizon.",
        sun.azimuth, sun.elevation));
    return dragged;
}

void drawViewWidgets(Studio& studio, float right, float top) {
    if (studio.scene().camera.projection == Projection::Panorama) return;
    const float radius = std::round(scaled(kWidgetRadiusUnits));
    const bool hasSun = studio.scene().sky.hasSun();
    const float height = 2 * radius + (hasSun ? 2 * radius + ImGui::GetStyle().ItemSpacing.y : 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::SetNextWindowBgAlpha(0);
    beginPanel("View widgets", {right, top}, {1, 0}, {2 * radius, height});
    ImGui::PopStyleVar();
    drawAxisWidget(studio, radius);
    if (hasSun) drawCompass(studio, radius);
    ImGui::End();
}

}  // namespace raywalk
