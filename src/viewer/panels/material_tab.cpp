#include <fmt/core.h>
#include <algorithm>

#include "core/text.h"
#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr float kBrightest = 1e6f;

constexpr int kMaterialRows = 4;

void commonClassicFields(Form& form, ClassicSurface& surface) {
    form.color("Highlight", surface.highlight, kBrightest);
    tooltip("The colour of the bright spot that a lamp makes.");
    form.amount("Shininess", surface.shininess, 0, 1e6f);
    tooltip("Higher makes that spot smaller.");
    form.color("Mirror", surface.mirror);
    tooltip("How much it reflects; white is a perfect mirror.");
}

void furtherClassicFields(Form& form, ClassicSurface& surface) {
    form.color("Transmit", surface.transmit);
    tooltip("How much light goes through, as through glass.");
    form.choice("Fresnel", surface.fresnel, kFresnels);
    tooltip("Whether it reflects more at a glancing angle, as real things do.");
    form.slider("Fuzz", surface.normalJitter, 0, 1);
    tooltip("Blurs what it reflects and lets through.");
    form.slider("Diffuse", surface.diffuseWeight, 0, 1);
    tooltip("How strongly lamps light its colour.");
    form.slider("Ambient", surface.ambientWeight, 0, 1);
    tooltip("How strongly ambient light does.");
    form.choice("Lobe", surface.lobe, kHighlightLobes);
    tooltip("The formula of the highlight.");
}

void pbrFields(Form& form, PbrSurface& surface, bool common) {
    parameterFields(form, surface, [&](const Parameter<PbrSurface>& row) {
        const std::string_view key = row.key;
        return common != (key == "metallic" || key == "roughness" || key == "transmission" || key == "clearcoat");
    });
}

void patternFields(Form& form, Pattern& pattern) {
    using enum PatternKind;
    const auto among = [&](std::initializer_list<PatternKind> kinds) {
        return std::ranges::count(kinds, pattern.kind) > 0;
    };
    form.choice("Pattern", pattern.kind, kPatternKinds);
    tooltip("A texture that fills space, so it needs no image and no texture coordinates.");
    if (pattern.isNoise() || among({Checker, Edges, Brick, Marble, Wood, Blend, Snow}))
        form.color("Second colour", pattern.color);
    if (pattern.isNoise() || among({Checker, Edges, Brick})) {
        form.vector("Cell size", pattern.size, std::max(glm::length(pattern.size) / 300, 1e-6f), 0,
                    limits::kCoordinate);
        form.point("Offset", pattern.offset);
    }
    if (among({Edges})) form.amount("Width", pattern.width);
    if (among({Rainbow, Blend, Snow})) {
        form.length("Start", pattern.start);
        form.radius("Range", pattern.range);
    }
    if (among({Marble, Wood, Pebbles})) form.amount("Frequency", pattern.frequency);
    if (among({Marble, Wood})) form.amount("Turbulence", pattern.turbulence);
    if (among({Wood, Snow, Pebbles})) form.amount("Strength", pattern.strength);
    if (among({Snow})) form.amount("Threshold", pattern.threshold);
}

// A coefficient is shown as a density and a colour, as one number is what is mostly changed.
void coefficientFields(Form& form, const char* label, const char* colorLabel, vec3& coefficient) {
    float density = std::max({coefficient.r, coefficient.g, coefficient.b});
    vec3 color = density > 0 ? coefficient / density : vec3(1);
    bool changed = form.amount(label, density, 0, kBrightest);
    tooltip("How often that happens to light inside it, in each unit of length.");
    if (density > 0) changed |= form.color(colorLabel, color);
    if (changed) coefficient = density * color;
}

void scatteringFields(Form& form, Material& material) {
    coefficientFields(form, "Scattering", "Scatters", material.scattering);
    if (material.scattering == vec3(0)) return;
    form.slider("Forward", material.scatteringAnisotropy, -1, 1);
    tooltip("Above 0, light mostly goes on the way that it came, as in haze.");
}

void commonFields(Form& form, Material& material) {
    if (material.kind == MaterialKind::Medium) {
        scatteringFields(form, material);
        return coefficientFields(form, "Absorption", "Absorbs", material.absorption);
    }
    form.color("Colour", material.color);
    tooltip("Click the square for a picker, which also takes a code such as #C8102E.");
    if (material.kind == MaterialKind::Pbr) {
        pbrFields(form, material.pbr, true);
    } else {
        commonClassicFields(form, material.classic);
    }
    if (!material.enclosesMedium()) return;
    form.color("Inner colour", material.attenuationColor);
    tooltip("The tint of solid glass, which deepens where it is thick.");
    if (material.attenuationColor == vec3(1)) return;
    form.amount("After distance", material.attenuationDistance, 1e-6f, limits::kCoordinate);
    tooltip("The thickness at which white light has taken that colour.");
}

void furtherFields(Form& form, Material& material) {
    form.choice("Kind", material.kind, kMaterialKinds);
    tooltip("PBR is glTF's model, Classic is Whitted's, and a medium is fog or smoke that fills the shape.");
    if (material.kind == MaterialKind::Medium) return;
    form.slider("Index", material.ior, 1, 3, "%.3f");
    tooltip("Of refraction: 1.33 for water, 1.5 for glass and plastics, 2.42 for diamond.");
    if (material.enclosesMedium()) scatteringFields(form, material);
    if (material.kind == MaterialKind::Pbr) {
        pbrFields(form, material.pbr, false);
    } else {
        furtherClassicFields(form, material.classic);
    }
    form.color("Emission", material.emission, kBrightest);
    tooltip("The light that it gives off.");
    form.choice("Alpha", material.alphaMode, kAlphaModes);
    tooltip("Mask cuts holes where the opacity is low, and Blend makes it see-through.");
    if (material.alphaMode != AlphaMode::Opaque) form.slider("Opacity", material.opacity, 0, 1);
    if (material.alphaMode == AlphaMode::Mask) form.slider("Cut-off", material.alphaCutoff, 0, 1);
    form.flag("Casts shadows", material.castsShadows);
}

void mapFields(Studio& studio, Form& form, Material& material) {
    constexpr auto kRoles = std::to_array<Named<MapRole>>({{MapRole::Color, "Colour..."},
                                                           {MapRole::Normal, "Normals..."},
                                                           {MapRole::MetalRoughness, "Metal and roughness..."},
                                                           {MapRole::Bump, "Bumps..."},
                                                           {MapRole::Emission, "Emission..."},
                                                           {MapRole::Opacity, "Opacity..."}});
    if (toggleButton("Choose a texture", false, -FLT_MIN)) ImGui::OpenPopup("Roles");
    if (ImGui::BeginPopup("Roles")) {
        for (const Named<MapRole>& role : kRoles) {
            if (!menuItem(role.key)) continue;
            studio.textureRole = role.value;
            studio.dialog = Dialog::ChooseTexture;
        }
        ImGui::EndPopup();
    }
    for (auto map = material.maps.begin(); map != material.maps.end(); ++map) {
        ImGui::PushID(int(map->role));
        const float side = std::round(2 * ImGui::GetFrameHeight());
        drawThumbnail(studio, fmt::format("map {}", int(map->role)), map->image, ImGui::GetCursorScreenPos(),
                      {side, side});
        ImGui::Dummy({side, side});
        ImGui::SameLine();
        ImGui::BeginGroup();
        wrappedText(
            fmt::format("{}: {}", kMapRoleKeys.at(std::size_t(map->role)), map->image->file.filename().string()),
            palette::kText);
        const bool removes = toggleButton("Remove texture", false);
        if (removes) form.markChanged("Remove texture");
        ImGui::EndGroup();
        if (float repeats = map->scale.x; map->image->embeddedIndex < 0 && form.amount("Repeats", repeats, 1e-3f, 1e4f))
            map->scale = vec2(repeats);
        ImGui::PopID();
        if (removes) return (void)material.maps.erase(map);
    }
}

// Other objects keep the material that the selected one had.
void giveSelectionOwnCopy(Studio& studio) {
    Scene& scene = studio.document.edit("Copy material");
    const auto shared = std::uint32_t(studio.material);
    duplicateMaterial(scene, shared);
    const auto own = std::uint32_t(studio.material = scene.materials.size() - 1);
    if (studio.selection.entry != kNoNode) return setMaterial(scene.nodes, studio.selectedParts(), own);
    Node& object = scene.nodes.edit(studio.selection.index);
    auto* use = std::get_if<ModelUse>(&object.shape);
    if (use && !use->materials.empty()) {
        std::ranges::replace(use->materials, shared, own);
    } else {
        object.material = own;
    }
}

void drawMaterialRow(Studio& studio, std::size_t index, float side) {
    const Material material = studio.scene().materials[index];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const std::string label = materialLabel(studio.scene(), index);
    const std::string place = fmt::format("material {}", index);
    if (ImGui::Selectable("##row", index == studio.material, 0, {0, side})) studio.material = index;
    noteControl(label);
    dragMaterial(studio, place, material, {side, side});
    drawThumbnail(studio, place, material, corner, {side, side});
    ImGui::GetWindowDrawList()->AddText(
        {corner.x + side + scaled(8), std::floor(corner.y + (side - ImGui::GetFontSize()) / 2)}, palette::kText,
        label.substr(0, label.find('\n')).c_str());
}

void drawMaterialList(Studio& studio, MaterialList& list) {
    const Collection<Material>& materials = studio.scene().materials;
    if (materials.size() > kMaterialRows || !list.search.empty()) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (textInput("##search", list.search, 0, "Search the scene's materials")) list.revision.reset();
        noteControl("Search materials");
    }
    if (std::exchange(list.revision, materials.revision()) != materials.revision()) {
        list.rows.clear();
        for (std::size_t index = 0; index < materials.size(); ++index) {
            if (lowerCase(materialLabel(studio.scene(), index)).find(lowerCase(list.search)) != std::string::npos)
                list.rows.push_back(index);
        }
    }
    const float side = std::round(scaled(28));
    const float rowHeight = side + ImGui::GetStyle().ItemSpacing.y;
    const float height = rowHeight * float(std::clamp<std::size_t>(list.rows.size(), 1, kMaterialRows)) +
                         ImGui::GetStyle().FramePadding.y;
    if (!ImGui::BeginListBox("##materials", {-FLT_MIN, height})) return;
    if (std::exchange(list.revealed, studio.material) != studio.material)
        ImGui::SetScrollY(float(std::ranges::find(list.rows, studio.material) - list.rows.begin() - 1) * rowHeight);
    ImGuiListClipper clipper;
    clipper.Begin(int(list.rows.size()), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            drawMaterialRow(studio, list.rows[std::size_t(row)], side);
            ImGui::PopID();
        }
    }
    list.revealed = studio.material;
    ImGui::EndListBox();
}

}  // namespace

void drawMaterialTab(Studio& studio, MaterialList& list) {
    const Scene& scene = studio.scene();
    if (scene.materials.empty()) {
        wrappedText("The scene has no material. A shape that you add brings one.");
        return;
    }
    drawMaterialList(studio, list);
    Material material = scene.materials[studio.material];
    Form form(typicalLength(studio));
    ImGui::PushID(int(studio.material));
    form.name("Name", material.name);
    commonFields(form, material);
    ImGui::PopID();
    const bool hasSurface = material.kind != MaterialKind::Medium;
    if (hasSurface && fold("Textures and pattern")) {
        mapFields(studio, form, material);
        patternFields(form, material.pattern);
    }
    if (fold("More")) furtherFields(form, material);
    if (form.changed()) studio.document.edit(form.changed()).materials.set(studio.material, std::move(material));
    if (!studio.selection.isObject()) return;
    if (toggleButton("Give the selection its own copy", false, -FLT_MIN)) giveSelectionOwnCopy(studio);
    tooltip("Then you can change its material and leave the other things that have this one.");
}

}  // namespace raywalk
