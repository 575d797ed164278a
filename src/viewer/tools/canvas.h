#pragma once

#include <string>

#include <imgui.h>

#include "viewer/tools/view_projection.h"

namespace raywalk {

[[nodiscard]] inline ImVec2 toImGui(vec2 value) {
    return {value.x, value.y};
}

// Draws over the picture and under the panels. Widths and radii are in units of a 96 dpi screen.
class Canvas {
public:
    explicit Canvas(const ViewProjection& view) : view_(view), list_(*ImGui::GetBackgroundDrawList()) {}

    [[nodiscard]] const ViewProjection& view() const { return view_; }
    [[nodiscard]] ImDrawList& list() { return list_; }

    void line(vec2 from, vec2 to, ImU32 color, float width);
    void line(vec3 from, vec3 to, ImU32 color, float width);
    void arrowhead(vec2 tip, vec2 direction, ImU32 color, float length);
    // With a dark rim, to stand out from any picture.
    void dot(vec2 center, ImU32 color, float radius);
    void ring(vec2 center, ImU32 color, float radius, float width);
    // `anchor` is the fraction of the label's size that lies left of and above the position.
    void label(vec2 position, const std::string& text, vec2 anchor = vec2(0));

private:
    const ViewProjection& view_;
    ImDrawList& list_;
};

[[nodiscard]] ImU32 faded(ImU32 color, float opacity);

}  // namespace raywalk
