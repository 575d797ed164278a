#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

constexpr float kSideUnits = 340;
constexpr std::array kTabNames{"Scene", "Material", "Lights", "Camera", "Render"};

void drawTabButtons(ViewOptions& view) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    float spare = ImGui::GetContentRegionAvail().x + gap;
    for (const char* name : kTabNames) spare -= ImGui::CalcTextSize(name).x + gap;
    for (std::size_t index = 0; index < kTabNames.size(); ++index) {
        if (index > 0) ImGui::SameLine(0, gap);
        const bool open = view.tab == SideTab(index);
        const float width = std::floor(ImGui::CalcTextSize(kTabNames[index]).x + spare / kTabNames.size());
        if (toggleButton(kTabNames[index], open, width)) view.tab = open ? std::nullopt : std::optional(SideTab(index));
    }
}

}  // namespace

float typicalLength(Studio& studio) {
    const Aabb bounds = studio.bounds();
    const float diagonal = bounds.empty() ? 0 : glm::length(bounds.extent());
    return diagonal > 0 ? diagonal : 10;
}

float fractionBesidePanel() {
    const float width = ImGui::GetIO().DisplaySize.x;
    const float left = width - scaled(kSideUnits) - panelMargin();
    return left < scaled(240) ? 1 : left / width;
}

float drawSidePanel(Studio& studio, SceneList& list, float toolbarRight, float bottom) {
    const float width = std::round(scaled(kSideUnits));
    const float right = ImGui::GetIO().DisplaySize.x - panelMargin();
    const float row = stripHeight() + std::round(scaled(6));
    const float top = panelMargin() + (right - width < toolbarRight + panelMargin() ? row : 0);
    beginStrip("Tabs", {right, top}, {1, 0}, width);
    drawTabButtons(studio.view);
    ImGui::End();
    if (!studio.view.tab) return right;

    const SideTab tab = *studio.view.tab;
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(bottom - top - row - scaled(6), row)});
    beginPanel(kTabNames[int(tab)], {right, top + row}, {1, 0}, {width, 0});
    switch (tab) {
        case SideTab::Scene: drawSceneTab(studio, list); break;
        case SideTab::Material: drawMaterialTab(studio); break;
        case SideTab::Lights: drawLightsTab(studio); break;
        case SideTab::Camera: drawCameraTab(studio); break;
        case SideTab::Render: drawRenderTab(studio); break;
    }
    ImGui::End();
    return right - width - panelMargin();
}

}  // namespace raywalk
