#include <fmt/core.h>
#include <algorithm>

#include "scene/graph/edits.h"
#include "scene/graph/tree.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr float kBrightest = 1e6f;

void classicFields(Form& form, ClassicSurface& surface) {
    form.slider("Diffuse", surface.diffuseWeight, 0, 1);
    form.slider("Ambient", surface.ambientWeight, 0, 1);
    form.color("Highlight", surface.highlight, kBrightest);
    form.amount("Shininess", surface.shininess, 0, 1e6f);
    form.choice("Lobe", surface.lobe, kHighlightLobes);
    form.color("Mirror", surface.mirror);
    form.color("Transmit", surface.transmit);
    form.choice("Fresnel", surface.fresnel, kFresnels);
    form.slider("Fuzz", surface.normalJitter, 0, 1);
}

void patternFields(Form& form, Pattern& pattern) {
    using enum PatternKind;
    const auto among = [&](std::initializer_list<PatternKind> kinds) {
        return std::ranges::count(kinds, pattern.kind) > 0;
    };
    form.choice("Pattern", pattern.kind, kPatternKinds);
    if (among({Checker, Edges, Brick, Marble, Wood, Blend, Snow})) form.color("Second colour", pattern.color);
    if (among({Checker, Edges, Brick})) {
        form.vector("Cell size", pattern.size, 0.005f, 0, limits::kCoordinate);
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
    if (density > 0) changed |= form.color(colorLabel, color);
    if (changed) coefficient = density * color;
}

void scatteringFields(Form& form, Material& material) {
    coefficientFields(form, "Scattering", "Scatters", material.scattering);
    if (material.scattering != vec3(0)) form.slider("Forward", material.scatteringAnisotropy, -1, 1);
}

void materialFields(Form& form, Material& material) {
    form.name("Name", material.name);
    form.choice("Kind", material.kind, kMaterialKinds);
    if (material.kind == MaterialKind::Medium) {
        scatteringFields(form, material);
        return coefficientFields(form, "Absorption", "Absorbs", material.absorption);
    }
    form.color("Colour", material.color);
    if (material.kind == MaterialKind::Pbr) {
        parameterFields(form, material.pbr);
    } else {
        classicFields(form, material.classic);
    }
    form.slider("Index", material.ior, 1, 3, "%.3f");
    const bool clear =
        material.kind == MaterialKind::Pbr ? material.pbr.transmission > 0 : material.classic.transmit != vec3(0);
    if (clear) {
        form.color("Inner colour", material.attenuationColor);
        form.amount("After distance", material.attenuationDistance, 1e-6f, limits::kCoordinate);
        if (material.enclosesMedium()) scatteringFields(form, material);
    }
    form.color("Emission", material.emission, kBrightest);
    form.choice("Alpha", material.alphaMode, kAlphaModes);
    if (material.alphaMode != AlphaMode::Opaque) form.slider("Opacity", material.opacity, 0, 1);
    if (material.alphaMode == AlphaMode::Mask) form.slider("Cut-off", material.alphaCutoff, 0, 1);
    form.flag("Casts shadows", material.castsShadows);
    patternFields(form, material.pattern);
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
        Form::beginRow("Texture");
        const bool removes = form.endRow("Remove texture", ImGui::SmallButton("×"));
        ImGui::SameLine();
        wrappedText(
            fmt::format("{}: {}", kMapRoleKeys.at(std::size_t(map->role)), map->image->file.filename().string()),
            palette::kText);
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

}  // namespace

void drawMaterialTab(Studio& studio) {
    const Scene& scene = studio.scene();
    if (scene.materials.empty()) {
        wrappedText("The scene has no material. A shape that you add brings one.");
        return;
    }
    const auto clicked = longList("##materials", scene.materials.size(), 4, studio.material,
                                  [&](std::size_t index) { return materialLabel(scene, index); });
    studio.material = clicked.value_or(studio.material);
    ImGui::BeginDisabled(!studio.selection.isObject());
    const bool copies = ImGui::Button("Give the selection its own copy");
    ImGui::EndDisabled();
    if (copies) giveSelectionOwnCopy(studio);

    Material material = scene.materials[studio.material];
    Form form(typicalLength(studio));
    ImGui::PushID(int(studio.material));
    if (material.kind != MaterialKind::Medium) mapFields(studio, form, material);
    materialFields(form, material);
    ImGui::PopID();
    if (form.changed()) studio.document.edit(form.changed()).materials.set(studio.material, std::move(material));
}

}  // namespace raywalk
