#include <fmt/core.h>

#include "scene/graph/edits.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/placing.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

bool beginToolbarMenu(const char* label) {
    if (toggleButton(label, ImGui::IsPopupOpen(label))) ImGui::OpenPopup(label);
    if (!ImGui::IsPopupOpen(label)) return false;
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(10)});
    ImGui::SetNextWindowSizeConstraints(
        {0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - ImGui::GetItemRectMax().y - 2 * panelMargin()});
    return ImGui::BeginPopup(label);
}

void fileSubmenu(Studio& studio, const char* label, std::span<const std::filesystem::path> files) {
    const bool open = ImGui::BeginMenu(label, !files.empty());
    if (!open) return noteControl(label);
    for (const std::filesystem::path& file : files) {
        ImGui::PushID(&file);
        if (menuItem(file.filename().string(), file.parent_path().filename().string()))
            studio.requests.pendingClose = PendingClose{file};
        ImGui::PopID();
    }
    ImGui::EndMenu();
}

void drawFileMenu(Studio& studio) {
    actionItems(studio, {Action::New, Action::Open});
    fileSubmenu(studio, "Recent", studio.status.recentFiles);
    fileSubmenu(studio, "Examples", studio.status.shippedScenes);
    actionItems(studio, {Action::NextFile, Action::PreviousFile, Action::AddModel, Action::Reload, Action::Save,
                         Action::SaveAs, Action::Render, Action::Screenshot, Action::Quit});
}

void drawEditMenu(Studio& studio) {
    actionItems(studio, {Action::Undo, Action::Redo, Action::Duplicate, Action::Delete, Action::DropToFloor,
                         Action::Hide, Action::Isolate, Action::ShowAll});
}

void drawAddMenu(Studio& studio) {
    drawShapeChoices(studio);
    ImGui::Separator();
    drawLightChoices(studio);
    if (menuItem("Sky image...")) studio.dialog = Dialog::ChooseSky;
}

void drawViewMenu(Studio& studio) {
    for (const Named<AxisView>& view : kAxisViews) {
        if (menuItem(view.label)) lookAlongAxis(studio, view.value);
    }
    if (menuItem("Perspective")) setProjection(studio.document.camera(), Projection::Perspective);
    ImGui::Separator();
    for (const auto& [label, check] : {std::pair{"Headlight", &MeshOverlays::headlight},
                                       {"Wireframe", &MeshOverlays::wireframe},
                                       {"Back faces", &MeshOverlays::backFaces},
                                       {"Open edges", &MeshOverlays::openEdges},
                                       {"Grid", &MeshOverlays::grid}}) {
        const bool on = studio.scene().settings.overlays.*check;
        if (menuItem(label, {}, on)) studio.document.edit(label).settings.overlays.*check = !on;
    }
    ImGui::Separator();
    actionItems(studio, {Action::NextComparison, Action::StandTool, Action::MeasureTool, Action::FocusTool,
                         Action::CropFrame, Action::Frame, Action::Fullscreen});
}

}  // namespace

void drawShapeChoices(Studio& studio) {
    for (const auto& [name, shape] : shapePresets()) {
        if (menuItem(name)) addShapeInView(studio, shape, name);
    }
    if (menuItem("Fog")) addFog(studio);
    if (menuItem("Model...")) perform(studio, Action::AddModel);
}

void drawLightChoices(Studio& studio) {
    for (const LightSource& source : lightSources()) {
        if (menuItem(std::string(sourceName(source)) + " light")) addLightInView(studio, source);
    }
}

float drawToolbar(Studio& studio) {
    beginStrip("Toolbar", {panelMargin(), panelMargin()}, {0, 0});
    for (const auto& [label, drawItems] :
         {std::pair{"File", &drawFileMenu}, {"Edit", &drawEditMenu}, {"Add", &drawAddMenu}, {"View", &drawViewMenu}}) {
        if (drawItems != drawFileMenu) ImGui::SameLine();
        if (!beginToolbarMenu(label)) continue;
        drawItems(studio);
        ImGui::EndPopup();
    }
    const float gap = scaled(14);
    for (const auto& [action, tool, icon] : {std::tuple{Action::MoveTool, Tool::Move, Icon::Move},
                                             {Action::TurnTool, Tool::Turn, Icon::Turn},
                                             {Action::ScaleTool, Tool::Scale, Icon::Scale},
                                             {Action::MeasureTool, Tool::Measure, Icon::Measure},
                                             {Action::StandTool, Tool::Stand, Icon::Walker},
                                             {Action::RayTool, Tool::Rays, Icon::Rays}}) {
        ImGui::SameLine(0, tool == Tool::Move ? gap : -1);
        actionButton(studio, action, icon, studio.view.tool == tool);
    }
    const bool hasRoom = ImGui::GetIO().DisplaySize.x > scaled(740);
    const bool compares = studio.view.comparison != Comparison::Off;
    ImGui::SameLine(0, gap);
    if (iconButton(Icon::Compare, "Compare", compares, hasRoom))
        studio.view.comparison = compares ? Comparison::Off : Comparison::Wipe;
    tooltip(fmt::format("Compare with the CPU  ({})\n{}", shortcutLabel(Action::NextComparison),
                        actionInfo(Action::NextComparison).help));
    ImGui::SameLine();
    actionButton(studio, Action::Render, Icon::Render, studio.status.renderProgress.has_value(), hasRoom);
    ImGui::SameLine();
    actionButton(studio, Action::Help, Icon::Help, studio.view.help);
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth();
    ImGui::End();
    return right;
}

}  // namespace raywalk
