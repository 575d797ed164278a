#include <algorithm>

#include <fmt/core.h>

#include "core/overloaded.h"
#include "core/text.h"
#include "engine/scene.h"
#include "formats/setup/choices.h"
#include "scene/graph/edits.h"
#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/parameter_form.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk {
namespace {

constexpr int kVariantRows = 5;

void transformFields(Form& form, const char* translationLabel, Transform& transform) {
    form.point(translationLabel, transform.translation);
    if (vec3 degrees = transform.rotation.degrees(); form.vector("Rotation", degrees, 0.5f, -3600, 3600))
        transform.rotation = Rotation::fromDegrees(degrees);
    if (vec3 scale = transform.scale; form.vector("Scale", scale, glm::length(scale) / 300, -kMaxScale, kMaxScale))
        transform.scale = glm::mix(scale, transform.scale, glm::lessThan(glm::abs(scale), vec3(1 / kMaxScale)));
}

// Of one part, or of several things at once.
void drawPartsForm(Studio& studio) {
    const std::vector<ObjectPart> parts = studio.selectedParts();
    const Scene& scene = studio.scene();
    const ObjectPart last = parts.back();
    const PartOverride edit = last.entry == kNoNode
                                  ? PartOverride{}
                                  : partOverride(std::get<ModelUse>(scene.nodes[last.node].shape), last.entry);
    heading(parts.size() == 1 ? "Part" : fmt::format("{} things", parts.size()));
    Form form(typicalLength(studio));
    Form::beginRow("Material");
    std::optional<std::size_t> row;
    if (ImGui::BeginCombo("##field", edit.material ? materialLabel(scene, *edit.material).c_str() : "Its own",
                          ImGuiComboFlags_HeightLargest)) {
        row = longList("##materials", scene.materials.size() + 2, 12, std::nullopt, [&](std::size_t index) {
            return index == 0 ? "Its own" : index == 1 ? "A new material" : materialLabel(scene, index - 2);
        });
        if (row) ImGui::CloseCurrentPopup();
        ImGui::EndCombo();
    }
    if (form.endRow("Material of parts", row.has_value())) {
        Scene& edited = studio.document.edit("Material");
        if (row == 1u) addPlainMaterial(edited, "Material");
        if (row != 0u) studio.material = row == 1u ? edited.materials.size() - 1 : *row - 2;
        if (row == 1u) studio.view.tab = SideTab::Material;
        setMaterial(edited.nodes, parts, row == 0u ? std::nullopt : std::optional(std::uint32_t(studio.material)));
    }
    if (parts.size() > 1) return;
    PartOverride placed = edit;
    transformFields(form, "Moved by", placed.transform);
    if (form.changed() && placed != edit)
        setPartOverride(std::get<ModelUse>(studio.document.edit(form.changed()).nodes.edit(last.node).shape), placed);
}

void drawUpAxis(Studio& studio) {
    UpAxis up =
        studio.scene().nodes[studio.selection.index].transform.rotation.degrees().x == -90 ? UpAxis::Z : UpAxis::Y;
    if (Form().choice("Up axis", up, kUpAxes)) turnSelectionUpright(studio, up == UpAxis::Z);
    tooltip("Which of the model's own axes points up. If it lies on its back, choose the other.");
}

void describeModel(const Model& model) {
    std::size_t triangles = 0;
    for (const Submesh& submesh : model.submeshes) triangles += submesh.mesh->triangles.size();
    wrappedText(
        fmt::format("{} triangles{}", triangles, model.file.empty() ? "" : " from " + model.file.filename().string()));
}

void shapeFields(Form& form, Shape& shape) {
    std::visit(Overloaded{[&](HasParameters auto& own) { parameterFields(form, own); },
                          [&](Box& box) {
                              if (form.point("Lower", box.lower)) box.lower = glm::min(box.lower, box.upper);
                              if (form.point("Upper", box.upper)) box.upper = glm::max(box.lower, box.upper);
                          },
                          [&](WallGrid& grid) {
                              form.length("Cell size", grid.cellSize, 1e-6f);
                              form.length("Height", grid.height, 1e-6f);
                          },
                          [](const Group&) {}, [](const ModelUse& use) { describeModel(*use.model); }},
               shape);
}

void materialField(Studio& studio, Form& form, Node& object) {
    const Scene& scene = studio.scene();
    const bool several = object.slotMaterials().size() > 1;
    const std::size_t current = object.materialOfSlot(0);
    Form::beginRow("Material");
    ImGui::SetNextItemWidth(-ImGui::CalcTextSize("Edit").x - scaled(22));
    std::optional<std::size_t> chosen;
    if (ImGui::BeginCombo("##field", several ? "The model's own" : materialLabel(scene, current).c_str(),
                          ImGuiComboFlags_HeightLargest)) {
        chosen = longList("##materials", scene.materials.size(), 12, several ? std::nullopt : std::optional(current),
                          [&](std::size_t index) { return materialLabel(scene, index); });
        if (chosen) ImGui::CloseCurrentPopup();
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (ImGui::Button("Edit")) studio.view.tab = SideTab::Material;
    if (form.endRow("Material", chosen.has_value())) object.setMaterial(std::uint32_t(studio.material = *chosen));
}

std::string variantLabel(const std::string& name) {
    return name.empty() ? "Default" : name;
}

// Of the selected object, or else of all that have the variant.
void drawVariantList(Studio& studio, const SceneList& list) {
    if (!list.withVariants) return;
    const auto useAt = [&](std::size_t index) { return std::get_if<ModelUse>(&studio.scene().nodes[index].shape); };
    const ModelUse* const selected = studio.selection.isObject() ? useAt(studio.selection.index) : nullptr;
    const bool isOwn = selected && hasVariants(*selected);
    const ModelUse& use = isOwn ? *selected : *useAt(*list.withVariants);
    const std::shared_ptr<const Model> model = use.model;
    heading("Variants");
    const auto clicked = longList("##variants", model->variants.size(), kVariantRows, use.variant,
                                  [&](std::size_t row) { return variantLabel(model->variants[row].name); });
    if (!clicked) return;
    Scene& scene = studio.document.edit("Variant");
    if (isOwn) {
        chooseVariant(std::get<ModelUse>(scene.nodes.edit(studio.selection.index).shape), std::uint32_t(*clicked));
    } else {
        chooseVariant(scene, model->variants[*clicked].name);
    }
}

void drawObjectForm(Studio& studio) {
    Node object = studio.scene().nodes[studio.selection.index];
    Form form(typicalLength(studio));
    ImGui::PushID(int(studio.selection.index));
    heading("Object");
    form.name("Name", object.name);
    materialField(studio, form, object);
    transformFields(form, "Translation", object.transform);
    if (std::holds_alternative<ModelUse>(object.shape) || fold(shapeName(object.shape)))
        shapeFields(form, object.shape);
    ImGui::PopID();
    if (form.changed()) studio.document.edit(form.changed()).nodes.set(studio.selection.index, std::move(object));
}

}  // namespace

void drawSceneTab(Studio& studio, SidePanelState& state) {
    listScene(studio, state.sceneList);
    state.facts.draw(studio);
    drawVariantList(studio, state.sceneList);
    if (studio.selection.isObject() && (studio.selection.entry != kNoNode || !studio.alsoSelected.empty())) {
        drawPartsForm(studio);
    } else if (studio.selection.isObject()) {
        drawObjectForm(studio);
        if (std::holds_alternative<ModelUse>(studio.scene().nodes[studio.selection.index].shape)) drawUpAxis(studio);
    } else {
        wrappedText(
            "Click an object to edit it, and again for one of its parts. The right button has a menu. A model that is "
            "dropped here is added.");
    }
}

}  // namespace raywalk
