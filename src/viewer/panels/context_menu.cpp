#include <utility>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/views.h"

namespace raywalk {

void drawContextMenu(Studio& studio) {
    constexpr const char* kId = "Context menu";
    ContextClick& click = studio.contextClick;
    if (std::exchange(click.opensMenu, false)) ImGui::OpenPopup(kId);
    if (!ImGui::IsPopupOpen(kId)) return;
    // It grows towards the middle of the window, so that it fits.
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(
        {click.position.x, click.position.y}, ImGuiCond_Always,
        {click.position.x > 0.7f * window.x ? 1.0f : 0.0f, glm::smoothstep(0.2f, 0.9f, click.position.y / window.y)});
    if (!ImGui::BeginPopup(kId)) return;
    if (const std::optional<ProbeHit> surface = click.surface) {
        if (menuItem("Stand here")) standAt(studio, *surface);
        if (menuItem("Orbit about here", "Double click")) orbitAbout(studio, surface->position);
        if (menuItem("Focus here")) focusOn(studio, surface->position);
    }
    actionItems(studio, {Action::Frame});
    ImGui::Separator();
    if (studio.selection.isObject()) {
        if (menuItem("Material...")) studio.view.tab = SideTab::Material;
        actionItems(studio, {Action::DropToFloor, Action::Duplicate, Action::Hide, Action::Isolate, Action::Delete});
    }
    actionItems(studio, {Action::ShowAll});
    if (ImGui::BeginMenu("Add")) {
        drawShapeChoices(studio);
        ImGui::Separator();
        drawLightChoices(studio);
        ImGui::EndMenu();
    }
    ImGui::EndPopup();
}

}  // namespace raywalk
