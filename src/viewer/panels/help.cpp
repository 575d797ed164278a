#include <fmt/core.h>

#include "viewer/display/desktop_window.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

void helpRow(const std::string& keys, const std::string& semantic) {
    text(keys);
    ImGui::SameLine(scaled(108));
    text(semantic, palette::kDim);
}

// Beside the last, where the window has room for it; otherwise below.
void beginHelpColumn() {
    ImGui::EndGroup();
    if (ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + scaled(330) < ImGui::GetIO().DisplaySize.x)
        ImGui::SameLine(0, scaled(28));
    ImGui::BeginGroup();
}

void helpRows(Action first, Action last) {
    for (const ActionInfo& info : allActions()) {
        if (info.action >= first && info.action <= last) helpRow(shortcutLabel(info.action), info.label);
    }
}

}  // namespace

void drawHelp(Studio& studio) {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowSizeConstraints({0, 0}, {window.x - 2 * panelMargin(), window.y - 2 * panelMargin()});
    // It lies over other panels, and must stand out from them.
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, std::round(scaled(2)));
    beginPanel("Keys", {window.x / 2, window.y / 2}, {0.5f, 0.5f});
    ImGui::PopStyleVar();
    ImGui::BeginGroup();
    heading("Moving");
    helpRow(fmt::format("{} {} {} {}", keyLabel('W'), keyLabel('A'), keyLabel('S'), keyLabel('D')), "Move");
    helpRow(fmt::format("{} {}", keyLabel('Q'), keyLabel('E')), "Sink, rise");
    helpRow("Shift", "Faster");
    helpRow("Drag", "Look, or orbit");
    helpRow("Double click", "Orbit that; walk there");
    helpRow("Arrows", "Turn");
    helpRow("Middle button", "Pan");
    helpRow("Wheel", "Speed, or zoom");
    helpRows(Action::NextMode, Action::PlayPath);
    helpRow("1 to 9", "Go to a bookmark");
    beginHelpColumn();
    heading("Editing");
    helpRow("Click", "Select; again for a part");
    helpRow("Right click", "A menu");
    helpRow("Ctrl+click", "Select several");
    helpRow("Ctrl+drag", "Snap the gizmo");
    helpRows(Action::Undo, Action::ScaleTool);
    heading("Gamepad");
    helpRow("Sticks", "Move, look");
    helpRow("Triggers", "Sink, rise");
    helpRow("A, X, Y", "Faster, bookmark, mode");
    beginHelpColumn();
    heading("Seeing");
    helpRows(Action::RayTool, Action::Fullscreen);
    heading("Files");
    helpRows(Action::New, Action::Quit);
    ImGui::EndGroup();

    if (ImGui::Button("Close")) studio.view.help = false;
    ImGui::End();
}

}  // namespace raywalk
