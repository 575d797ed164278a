#include "scene/edits.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"

namespace raywalk {
namespace {

bool beginToolbarMenu(const char* label) {
    if (toggleButton(label, ImGui::IsPopupOpen(label))) ImGui::OpenPopup(label);
    if (!ImGui::IsPopupOpen(label)) return false;
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + scaled(10)});
    return ImGui::BeginPopup(label);
}

void actionMenu(Studio& studio, const char* label, std::initializer_list<Action> actions) {
    if (!beginToolbarMenu(label)) return;
    for (const Action action : actions) {
        if (ImGui::MenuItem(actionInfo(action).label, shortcutLabel(action).c_str(), false,
                            canPerform(studio, action))) {
            perform(studio, action);
        }
    }
    ImGui::EndPopup();
}

}  // namespace

void drawShapeChoices(Studio& studio) {
    for (const auto& [name, shape] : shapePresets()) {
        if (ImGui::MenuItem(name)) addShapeInView(studio, shape, name);
    }
}

void drawLightChoices(Studio& studio) {
    for (const Named<LightKind>& kind : kLightKinds) {
        if (ImGui::MenuItem((std::string(kind.label) + " light").c_str())) addLightInView(studio, kind.value);
    }
}

float drawToolbar(Studio& studio) {
    beginStrip("Toolbar", {panelMargin(), panelMargin()}, {0, 0});
    actionMenu(studio, "File",
               {Action::Open, Action::Reload, Action::Save, Action::SaveAs, Action::Screenshot, Action::Fullscreen,
                Action::Quit});
    ImGui::SameLine();
    actionMenu(studio, "Edit", {Action::Undo, Action::Redo, Action::Duplicate, Action::Delete, Action::Frame});
    ImGui::SameLine();
    if (beginToolbarMenu("Add")) {
        drawShapeChoices(studio);
        ImGui::Separator();
        drawLightChoices(studio);
        ImGui::EndPopup();
    }
    constexpr Action kTools[] = {Action::MoveTool, Action::TurnTool, Action::ScaleTool, Action::RayTool};
    for (int tool = 0; tool < 4; ++tool) {
        ImGui::SameLine(0, tool == 0 ? scaled(18) : -1);
        actionButton(studio, kTools[tool], studio.view.tool == Tool(tool));
    }
    ImGui::SameLine(0, scaled(18));
    actionButton(studio, Action::Help, studio.view.help);
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth();
    ImGui::End();
    return right;
}

}  // namespace raywalk
