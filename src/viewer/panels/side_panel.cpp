#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

constexpr float kMinPanelUnits = 320;
constexpr float kMinStageUnits = 240;

struct TabRow {
    const char* name;
    Icon icon;
    const char* help;
};

constexpr auto kTabs = std::to_array<TabRow>({
    {"Scene", Icon::Scene, "The size and the place of the model, or of what is selected."},
    {"Material", Icon::Material, "The library of materials, and the scene's own."},
    {"Lights", Icon::Lights, "Studios, skies, lamps and the exposure."},
    {"Camera", Icon::Camera, "Moving, the lens, bookmarks and the camera's path."},
    {"Render", Icon::Settings, "The background, the integrator and the other settings."},
});

float panelWidth(const ViewOptions& view) {
    const float widest = std::max(ImGui::GetIO().DisplaySize.x - scaled(kMinStageUnits + 20), scaled(kMinPanelUnits));
    return std::round(std::min(scaled(view.panelUnits), widest));
}

void drawTabButtons(ViewOptions& view) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    float spare = ImGui::GetContentRegionAvail().x + gap;
    for (const TabRow& row : kTabs) spare -= ImGui::CalcTextSize(row.name).x + gap;
    spare /= kTabs.size();
    for (std::size_t index = 0; index < kTabs.size(); ++index) {
        const TabRow& row = kTabs.at(index);
        if (index > 0) ImGui::SameLine(0, gap);
        const bool open = view.tab == SideTab(index);
        const float width = std::floor(ImGui::CalcTextSize(row.name).x + spare);
        if (spare > iconSide() + scaled(9) ? iconButton(row.icon, row.name, open, true, width)
                                           : toggleButton(row.name, open, width))
            view.tab = open ? std::nullopt : std::optional(SideTab(index));
        tooltip(row.help);
    }
}

// A handle in a gap between panels. Returns the cursor while it is dragged.
std::optional<ImVec2> gapHandle(const char* label, ImVec2 corner, ImVec2 size, const char* help) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(1, 1));
    ImGui::SetNextWindowBgAlpha(0);
    beginPanel(label, corner, {0, 0}, size);
    ImGui::PopStyleVar(2);
    ImGui::InvisibleButton("##handle", size);
    noteControl(label);
    const bool upright = size.y > size.x;
    const bool held = ImGui::IsItemActive();
    const bool lit = held || ImGui::IsItemHovered();
    if (lit) ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    const ImVec2 middle(corner.x + size.x / 2, corner.y + size.y / 2);
    const ImVec2 half(scaled(upright ? 2 : 18), scaled(upright ? 18 : 2));
    ImGui::GetWindowDrawList()->AddRectFilled({middle.x - half.x, middle.y - half.y},
                                              {middle.x + half.x, middle.y + half.y},
                                              lit ? palette::kAccent : palette::kPanel, scaled(2));
    tooltip(help);
    ImGui::End();
    return held ? std::optional(ImGui::GetIO().MousePos) : std::nullopt;
}

void drawTreeButtons(Studio& studio) {
    listButtons(studio, studio.selection.isObject(), drawShapeChoices);
    for (const auto& [action, icon] : {std::pair{Action::DropToFloor, Icon::DropToFloor},
                                       {Action::Hide, Icon::Hide},
                                       {Action::Isolate, Icon::Isolate},
                                       {Action::ShowAll, Icon::ShowAll}}) {
        ImGui::SameLine();
        actionButton(studio, action, icon);
    }
}

// The tree of objects stands above every tab, and each remembers whether it is open there. Returns the bottom.
float drawTreePanel(Studio& studio, SceneList& list, ImVec2 corner, float width, float maxHeight) {
    const SideTab tab = *studio.view.tab;
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, maxHeight});
    beginPanel("Tree", corner, {1, 0}, {width, 0});
    ImGui::PushID(int(tab));
    const bool open = fold("Objects", tab == SideTab::Scene || tab == SideTab::Material);
    ImGui::PopID();
    if (open) drawPartTree(studio, list);
    if (open && tab == SideTab::Scene) drawTreeButtons(studio);
    const float height = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + ImGui::GetStyle().WindowPadding.y;
    const float bottom = corner.y + std::min(height, maxHeight);
    ImGui::End();
    if (!open || list.rows.size() < 3) return bottom;
    const float gap = std::round(scaled(6));
    if (const auto cursor =
            gapHandle("Tree's height", {corner.x - width, bottom}, {width, gap}, "Drag for more rows.")) {
        const int shown = std::min(studio.view.treeRows, int(list.rows.size()));
        const int more = int((cursor->y - bottom) / ImGui::GetTextLineHeightWithSpacing());
        if (more < 0 || height < maxHeight) studio.view.treeRows = std::max(shown + std::min(more, 1), 2);
    }
    return bottom;
}

}  // namespace

float typicalLength(Studio& studio) {
    const Aabb bounds = studio.bounds();
    const float diagonal = bounds.empty() ? 0 : glm::length(bounds.extent());
    return diagonal > 0 ? diagonal : 10;
}

float fractionBesidePanel(const ViewOptions& view) {
    const float width = ImGui::GetIO().DisplaySize.x;
    const float left = width - panelWidth(view) - panelMargin();
    return left < scaled(kMinStageUnits) ? 1 : left / width;
}

float drawSidePanel(Studio& studio, SidePanelState& state, float toolbarRight, float bottom) {
    ViewOptions& view = studio.view;
    const float width = panelWidth(view);
    const float right = ImGui::GetIO().DisplaySize.x - panelMargin();
    const float gap = std::round(scaled(6));
    const float row = stripHeight() + gap;
    const float top = panelMargin() + (right - width < toolbarRight + panelMargin() ? row : 0);
    beginStrip("Tabs", {right, top}, {1, 0}, width);
    drawTabButtons(view);
    ImGui::End();
    if (!view.tab) return right;

    const SideTab tab = *view.tab;
    const float room = std::max(bottom - top - row - gap, 2 * row);
    const float formTop = drawTreePanel(studio, state.sceneList, {right, top + row}, width, 0.7f * room) + gap;
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::max(bottom - formTop - gap, row)});
    beginPanel(kTabs.at(std::size_t(tab)).name, {right, formTop}, {1, 0}, {width, 0});
    switch (tab) {
        case SideTab::Scene: drawSceneTab(studio, state); break;
        case SideTab::Material: drawMaterialTab(studio, state.materialList); break;
        case SideTab::Lights: drawLightsTab(studio); break;
        case SideTab::Camera: drawCameraTab(studio); break;
        case SideTab::Render: drawRenderTab(studio); break;
    }
    const float height = formTop + ImGui::GetWindowHeight() - top - row;
    ImGui::End();
    const float grip = panelMargin();
    if (const auto cursor =
            gapHandle("Panel's width", {right - width - grip, top + row}, {grip, height}, "Drag to widen the panel."))
        view.panelUnits = std::max((right - cursor->x - grip / 2) / scaled(1), kMinPanelUnits);
    return right - width - panelMargin();
}

}  // namespace raywalk
