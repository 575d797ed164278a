#include <algorithm>

#include <fmt/core.h>

#include "scene/animation/camera_path.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

constexpr float kMinKeyGapSeconds = 0.01f;

void retimeKey(Studio& studio, std::size_t index, float seconds) {
    const std::vector<CameraKey>& keys = studio.scene().cameraPath.keys;
    const float earliest = index > 0 ? keys[index - 1].seconds + kMinKeyGapSeconds : 0;
    const float latest = index + 1 < keys.size() ? keys[index + 1].seconds - kMinKeyGapSeconds : 86'400;
    if (earliest <= latest)
        studio.document.edit("Retime key").cameraPath.keys[index].seconds = std::clamp(seconds, earliest, latest);
}

// Dragging a key retimes it, and dragging anywhere else flies along the path.
void drawKeyTrack(Studio& studio, float width) {
    const CameraPath& path = studio.scene().cameraPath;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float radius = scaled(6);
    ImGui::InvisibleButton("##track", {std::max(width, 4 * radius), ImGui::GetFrameHeight()});
    // The scale holds while the last key is dragged.
    ImGuiStorage& state = *ImGui::GetStateStorage();
    const ImGuiID spanId = ImGui::GetID("span");
    const ImGuiID heldId = ImGui::GetID("held");
    if (!ImGui::IsItemActive()) state.SetFloat(spanId, std::max(1.15f * pathSeconds(path), 1.0f));
    const float perSecond = (ImGui::GetItemRectSize().x - 2 * radius) / state.GetFloat(spanId, 1);
    const auto placeOf = [&](float seconds) {
        return ImVec2(corner.x + radius + perSecond * seconds, corner.y + ImGui::GetFrameHeight() / 2);
    };
    const float pointed = (ImGui::GetIO().MousePos.x - corner.x - radius) / perSecond;

    if (ImGui::IsItemActivated()) {
        const auto nearest = std::ranges::min_element(
            path.keys, {}, [&](const CameraKey& key) { return std::abs(key.seconds - pointed); });
        const bool grabs = std::abs(nearest->seconds - pointed) * perSecond <= radius + 1;
        state.SetBool(heldId, grabs);
        if (grabs) studio.select({Selection::Kind::PathKey, std::size_t(nearest - path.keys.begin())});
    }
    if (ImGui::IsItemActive() && !state.GetBool(heldId)) {
        studio.scrubbedSeconds = std::clamp(pointed, 0.0f, std::max(pathSeconds(path), 0.0f));
        jumpTo(studio, cameraOnPath(path, studio.scene().camera, studio.scrubbedSeconds));
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3) &&
               studio.selection.isPathKey()) {
        retimeKey(studio, studio.selection.index, pointed);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, ImGui::GetItemRectMax(), ImGui::GetColorU32(ImGuiCol_FrameBg),
                       ImGui::GetStyle().FrameRounding);
    list.AddLine(placeOf(0), placeOf(pathSeconds(path)), palette::kDim);
    float drawn = -kInfinity;
    for (std::size_t index = 0; index < path.keys.size(); ++index) {
        const bool selected = studio.selection == Selection{Selection::Kind::PathKey, index};
        const ImVec2 place = placeOf(path.keys[index].seconds);
        if (!selected && place.x - drawn < 2) continue;
        drawn = place.x;
        list.AddNgonFilled(place, radius, selected ? palette::kAccent : palette::kText, 4);
        noteControl(fmt::format("Key {}", index + 1), vec2(place.x, place.y));
    }
    const float now = placeOf(std::min(studio.player.seconds().value_or(studio.scrubbedSeconds), pathSeconds(path))).x;
    list.AddLine({now, corner.y}, {now, ImGui::GetItemRectMax().y}, palette::kGood, scaled(2));
}

void drawKeyControls(Studio& studio) {
    const std::size_t index = studio.selection.index;
    const float before = studio.scene().cameraPath.keys[index].seconds;
    ImGui::SetNextItemWidth(scaled(64));
    if (float seconds = before;
        ImGui::DragFloat("##seconds", &seconds, 0.02f, 0, 0, "%.2f s") && std::isfinite(seconds))
        retimeKey(studio, index, seconds);
    ImGui::SameLine();
    if (toggleButton("Go", false, scaled(40))) frameSelection(studio);
    ImGui::SameLine();
    if (toggleButton("Set to view", false, scaled(92)))
        studio.document.edit("Set key").cameraPath.keys[index] = cameraKey(studio.scene().camera, before);
    ImGui::SameLine();
    if (toggleButton("Delete key", false, scaled(86))) deleteSelection(studio);
}

}  // namespace

float drawPathTimeline(Studio& studio, float bottom) {
    if (studio.scene().cameraPath.keys.empty() ||
        (studio.view.tab != SideTab::Camera && !studio.selection.isPathKey() && !studio.player.playing()))
        return bottom;
    bottom -= std::round(scaled(6));
    beginStrip("Path", {panelMargin(), bottom}, {0, 1}, ImGui::GetIO().DisplaySize.x - 2 * panelMargin());
    if (toggleButton(studio.player.playing() ? "Stop###fly" : "Fly###fly", studio.player.playing(),
                     std::round(scaled(52))))
        togglePlayback(studio);
    ImGui::SameLine();
    drawKeyTrack(studio, ImGui::GetContentRegionAvail().x - scaled(282) - 4 * ImGui::GetStyle().ItemSpacing.x);
    ImGui::SameLine();
    if (studio.selection.isPathKey()) {
        drawKeyControls(studio);
    } else {
        ImGui::AlignTextToFramePadding();
        text(fmt::format("{:.1f} s. Click a key, or drag it.", pathSeconds(studio.scene().cameraPath)), palette::kDim);
    }
    ImGui::End();
    return bottom - stripHeight();
}

}  // namespace raywalk
