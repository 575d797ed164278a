#include <fmt/core.h>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

void drawClipChoice(ClipPlayer& player) {
    const std::optional<int> chosen = player.clipTime().clip;
    ImGui::SetNextItemWidth(scaled(150));
    std::string shown = chosen ? player.clips()[*chosen].name : counted(player.clips().size(), "clip");
    for (std::size_t at = 0; (at = shown.find("##", at)) != shown.npos;)
        shown.insert(++at, " ");  // ImGui hides the rest.
    if (!ImGui::BeginCombo("##clip", shown.c_str(), ImGuiComboFlags_HeightLarge)) return;
    for (int index = -1; index < std::ssize(player.clips()); ++index) {
        ImGui::PushID(index);
        if (selectableRow(index < 0 ? "Rest pose" : player.clips()[index].name, chosen.value_or(-1) == index)) {
            player.choose(index < 0 ? std::nullopt : std::optional(index));
            if (index >= 0 && !player.playing()) player.togglePlaying();
            ImGui::CloseCurrentPopup();
        }
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

}  // namespace

float drawTimeline(Studio& studio, float bottom) {
    ClipPlayer& player = studio.clips();
    if (player.clips().empty()) return bottom;
    bottom -= std::round(scaled(6));
    beginStrip("Timeline", {panelMargin(), bottom}, {0, 1},
               std::min(ImGui::GetIO().DisplaySize.x - 2 * panelMargin(), scaled(720)));
    if (toggleButton(player.playing() ? "Pause###play" : "Play###play", player.playing(), std::round(scaled(52))))
        player.togglePlaying();
    tooltip(shortcutLabel(Action::PlayPath));
    ImGui::SameLine();
    drawClipChoice(player);

    const float loopWidth = std::round(scaled(48));
    const float speedWidth = std::round(scaled(64));
    float seconds = player.clipTime().seconds;
    const float length = player.clips()[player.clipTime().clip.value_or(0)].seconds;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-(loopWidth + speedWidth + 2 * ImGui::GetStyle().ItemSpacing.x));
    if (ImGui::SliderFloat("##time", &seconds, 0, length, fmt::format("%.2f of {:.2f} s", length).c_str(),
                           ImGuiSliderFlags_NoRoundToFormat))
        player.scrub(seconds);
    ImGui::SameLine();
    if (toggleButton("Loop", player.loops, loopWidth)) player.loops = !player.loops;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(speedWidth);
    ImGui::DragFloat("##speed", &player.speed, 0.01f, 0.01f, 16, "%.2f x", ImGuiSliderFlags_AlwaysClamp);
    tooltip("The speed. Drag it, or double-click to type.");
    ImGui::End();
    return bottom - stripHeight();
}

}  // namespace raywalk
