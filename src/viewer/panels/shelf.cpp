#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/material_library.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/placing.h"

namespace raywalk {
namespace {

constexpr float kSwatchUnits = 46;
constexpr vec2 kLookUnits(76, 54);

// Goes on in the row if the next item fits there. Returns whether it was clicked.
bool shelfItem(Studio& studio, const std::string& name, const Thumbnails::Subject& subject, ImVec2 size, bool chosen) {
    const float end = ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + size.x;
    if (end <= ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x) ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    drawThumbnail(studio, name, subject, corner, size);
    const bool clicked = ImGui::InvisibleButton(name.c_str(), size);
    noteControl(name);
    if (chosen || ImGui::IsItemHovered()) {
        ImGui::GetWindowDrawList()->AddRect(corner, ImGui::GetItemRectMax(), chosen ? palette::kAccent : palette::kText,
                                            scaled(4), 0, scaled(2));
    }
    return clicked;
}

// Each of these returns the name of what the cursor is on.
std::string drawMaterialShelf(Studio& studio) {
    const ImVec2 size(std::round(scaled(kSwatchUnits)), std::round(scaled(kSwatchUnits)));
    std::string hovered;
    for (const Material& material : materialLibrary()) {
        const bool clicked = shelfItem(studio, material.name, material, size, false);
        if (ImGui::IsItemHovered()) hovered = material.name;
        dragMaterial(studio, material.name, material, size);
        if (clicked && studio.selection.isObject()) paintParts(studio, studio.selectedParts(), material);
        if (clicked && !studio.selection.isObject()) studio.notices.say("Drag it onto a part, or select one first");
    }
    return hovered;
}

std::string drawLookShelf(Studio& studio) {
    static const std::vector<Thumbnails::Subject> samples = [] {
        std::vector<Thumbnails::Subject> all;
        for (const Look& look : allLooks()) all.emplace_back(lookSampleScene(look.sky, look.background));
        return all;
    }();
    const ImVec2 size(std::round(scaled(kLookUnits.x)), std::round(scaled(kLookUnits.y)));
    std::string hovered;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const Look& look = allLooks()[index];
        if (shelfItem(studio, look.name, samples[index], size, hasLook(studio.scene(), look))) chooseLook(studio, look);
        if (ImGui::IsItemHovered()) hovered = look.name;
    }
    return hovered;
}

}  // namespace

float drawShelf(Studio& studio, float right, float bottom) {
    const bool ofMaterials = studio.view.tab == SideTab::Material;
    const float width = right - panelMargin();
    if ((!ofMaterials && studio.view.tab != SideTab::Lights) || width < scaled(160)) return bottom;
    bottom -= std::round(scaled(6));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(std::round(scaled(4)), std::round(scaled(4))));
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max(0.23f * ImGui::GetIO().DisplaySize.y, scaled(96))});
    beginPanel(ofMaterials ? "Material shelf" : "Light shelf", {panelMargin(), bottom}, {0, 1}, {width, 0});
    const ImVec2 title = ImGui::GetCursorScreenPos();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    const std::string hovered = ofMaterials ? drawMaterialShelf(studio) : drawLookShelf(studio);
    const char* const hint = ofMaterials ? "Drag a material onto a part" : "Click a studio or a sky";
    ImGui::GetWindowDrawList()->AddText(title, hovered.empty() ? palette::kDim : palette::kAccent,
                                        hovered.empty() ? hint : hovered.c_str());
    const float top = ImGui::GetWindowPos().y;
    ImGui::End();
    ImGui::PopStyleVar();
    return top;
}

}  // namespace raywalk
