#include "viewer/tools/canvas.h"

#include "viewer/panels/theme.h"

namespace raywalk {

ImU32 faded(ImU32 color, float opacity) {
    return (color & ~IM_COL32_A_MASK) | ImU32(opacity * 255) << IM_COL32_A_SHIFT;
}

void Canvas::line(vec2 from, vec2 to, ImU32 color, float width) {
    list_.AddLine(toImGui(from), toImGui(to), color, scaled(width));
}

void Canvas::line(vec3 from, vec3 to, ImU32 color, float width) {
    const auto ends = view_.clip(from, to);
    if (!ends) return;
    const auto start = view_.project((*ends)[0]);
    const auto end = view_.project((*ends)[1]);
    if (start && end) line(*start, *end, color, width);
}

void Canvas::arrowhead(vec2 tip, vec2 direction, ImU32 color, float length) {
    if (glm::length(direction) < 1) return;
    const vec2 along = glm::normalize(direction) * scaled(length);
    const vec2 across = 0.4f * vec2(-along.y, along.x);
    list_.AddTriangleFilled(toImGui(tip), toImGui(tip - along + across), toImGui(tip - along - across), color);
}

void Canvas::dot(vec2 center, ImU32 color, float radius) {
    list_.AddCircleFilled(toImGui(center), scaled(radius + 1.5f), palette::kRim);
    list_.AddCircleFilled(toImGui(center), scaled(radius), color);
}

void Canvas::ring(vec2 center, ImU32 color, float radius, float width) {
    list_.AddCircle(toImGui(center), scaled(radius), palette::kRim, 0, scaled(width + 2));
    list_.AddCircle(toImGui(center), scaled(radius), color, 0, scaled(width));
}

void Canvas::label(vec2 position, const std::string& text, vec2 anchor) {
    const ImVec2 extent = ImGui::CalcTextSize(text.c_str());
    const vec2 padding(scaled(7), scaled(3));
    const vec2 size = vec2(extent.x, extent.y) + 2.0f * padding;
    const vec2 corner = glm::floor(position - anchor * size);
    list_.AddRectFilled(toImGui(corner), toImGui(corner + size), palette::kPanel, scaled(4));
    list_.AddText(toImGui(corner + padding), palette::kText, text.c_str());
}

}  // namespace raywalk
