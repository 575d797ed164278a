#include <algorithm>

#include <fmt/core.h>

#include "core/text.h"
#include "formats/setup/choices.h"
#include "scene/graph/edits.h"
#include "scene/graph/part_tree.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace raywalk {
namespace {

// assimp calls an IFC element IfcCLASS_NAME_GUID. Scene files go by that, but the tree shows the name, or else the
// class.
std::string readableName(const std::string& name) {
    constexpr std::size_t kGuid = 22;
    const std::size_t first = name.find('_');
    if (!name.starts_with("Ifc") || name.size() < first + kGuid + 2 || first == name.npos ||
        name[name.size() - kGuid - 1] != '_')
        return name;
    const std::string own = name.substr(first + 1, name.size() - kGuid - first - 2);
    return own.empty() || own == "Unnamed" ? name.substr(3, first - 3) : own;
}

// A node by which assimp records a relation in an IFC file.
bool isRelation(const Model& model, std::uint32_t entry) {
    return entry < model.nodes.size() && model.nodes[entry].name.starts_with("$Rel");
}

const ModelUse* useWithParts(const Node& object) {
    const auto* use = std::get_if<ModelUse>(&object.shape);
    return use != nullptr && !use->model->file.empty() && use->model->submeshes.size() + use->model->ranges.size() > 1
               ? use
               : nullptr;
}

std::optional<std::size_t> firstWithVariants(const Scene& scene) {
    const auto found = std::ranges::find_if(scene.nodes, [](const Node& node) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        return use && hasVariants(*use);
    });
    return found == scene.nodes.end() ? std::nullopt : std::optional(found.index());
}

bool isOpen(const Scene& scene, const SceneList& list, ObjectPart part) {
    return list.flipped.contains(part) != (scene.nodes.size() == 1 && part.entry == kNoNode);
}

class RowLister {
public:
    RowLister(const Scene& scene, SceneList& list) : scene_(scene), list_(list), wanted_(lowerCase(list.search)) {}

    void addObject(std::size_t node) {
        const Node& object = scene_.nodes[node];
        const ModelUse* use = useWithParts(object);
        if (!add({{node}, 0, objectLabel(scene_, node), use != nullptr, object.hidden})) return;
        const PartTree tree(*use->model);
        // Roots that only hold one other node would each cost a click.
        std::uint32_t top = kNoNode;
        while (tree.childrenOf(top).size() == 1 && !tree.childrenOf(tree.childrenOf(top)[0]).empty() &&
               partOverride(*use, tree.childrenOf(top)[0]) == PartOverride{tree.childrenOf(top)[0]})
            top = tree.childrenOf(top)[0];
        std::vector<std::pair<std::uint32_t, int>> waiting;
        const auto queueChildren = [&](std::uint32_t parent, int depth) {
            for (auto child = tree.childrenOf(parent).rbegin(); child != tree.childrenOf(parent).rend(); ++child)
                waiting.emplace_back(*child, depth);
        };
        for (queueChildren(top, 1); !waiting.empty();) {
            const auto [entry, depth] = waiting.back();
            waiting.pop_back();
            if (isRelation(*use->model, entry) && !tree.childrenOf(entry).empty()) {
                queueChildren(entry, depth);
                continue;
            }
            const bool hidden = object.hidden || tree.isHidden(entry, use->parts);
            if (add({{node, entry}, depth, labelOf(*use, tree, entry), !tree.childrenOf(entry).empty(), hidden}))
                queueChildren(entry, depth + 1);
        }
    }

private:
    [[nodiscard]] std::string labelOf(const ModelUse& use, const PartTree& tree, std::uint32_t entry) const {
        const Submesh* submesh = tree.submeshOf(entry);
        if (submesh != nullptr && !use.materials.empty())
            return materialLabel(scene_, use.materials[submesh->mesh->slot]);
        const bool named = submesh == nullptr && !use.model->nodes[entry].name.empty();
        return named ? readableName(use.model->nodes[entry].name) : fmt::format("Part {}", entry);
    }

    // Returns whether the rows below it should follow. A search looks into closed branches too, and lists no others.
    bool add(SceneList::Row row) {
        const bool opens = row.branches && (!wanted_.empty() || isOpen(scene_, list_, row.part));
        if (!wanted_.empty()) row = {row.part, 0, row.label, false, row.hidden};
        if (lowerCase(row.label).find(wanted_) != std::string::npos) list_.rows.push_back(std::move(row));
        return opens;
    }

    const Scene& scene_;
    SceneList& list_;
    std::string wanted_;
};

void setOpen(const Scene& scene, SceneList& list, ObjectPart part, bool open) {
    if (isOpen(scene, list, part) != open && list.flipped.erase(part) == 0) list.flipped.insert(part);
    list.revision = 0;
}

// Opens the branches above a part that was clicked in the picture. Returns whether the selection is new.
bool revealSelection(const Studio& studio, SceneList& list) {
    const Selection selection = studio.selection;
    if (std::exchange(list.revealed, selection) == selection || !selection.isObject()) return false;
    if (selection.entry == kNoNode) return true;
    const PartTree tree(*std::get<ModelUse>(studio.scene().nodes[selection.index].shape).model);
    for (std::uint32_t entry = selection.entry; entry != kNoNode;) {
        entry = tree.parentOf(entry);
        setOpen(studio.scene(), list, {selection.index, entry}, true);
    }
    return true;
}

void selectRow(Studio& studio, const SceneList& list, std::size_t index) {
    const ObjectPart part = list.rows[index].part;
    const auto anchor =
        std::ranges::find(list.rows, ObjectPart{studio.selection.index, studio.selection.entry}, &SceneList::Row::part);
    if (ImGui::GetIO().KeyCtrl) return studio.toggleSelected(part);
    const bool extends = ImGui::GetIO().KeyShift && studio.selection.isObject() && anchor != list.rows.end();
    std::vector<ObjectPart> others;
    const auto from = extends ? std::size_t(anchor - list.rows.begin()) : index;
    for (std::size_t row = std::min(from, index); row <= std::max(from, index); ++row) {
        if (row != index) others.push_back(list.rows[row].part);
    }
    studio.select({Selection::Kind::Object, part.node, part.entry}, others);
}

void drawRow(Studio& studio, SceneList& list, std::size_t index, bool selected) {
    const SceneList::Row& row = list.rows[index];
    const float side = ImGui::GetTextLineHeight();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, 0));
    if (bool shown = !row.hidden; ImGui::Checkbox("##shown", &shown))
        setHidden(studio.document.edit(shown ? "Show" : "Hide"), {&row.part, 1}, !shown);
    noteControl("Show " + row.label);
    ImGui::SameLine(0, scaled(4) + 0.7f * side * float(std::min(row.depth, 10)));
    const bool open = isOpen(studio.scene(), list, row.part);
    if (!row.branches) ImGui::Dummy({side, side});
    if (row.branches && ImGui::ArrowButton("##open", open ? ImGuiDir_Down : ImGuiDir_Right))
        setOpen(studio.scene(), list, row.part, !open);
    ImGui::PopStyleVar();
    ImGui::SameLine(0, scaled(6));
    if (selectableRow(row.label, selected, row.hidden ? palette::kDim : palette::kText)) {
        selectRow(studio, list, index);
        list.revealed = studio.selection;
    }
}

}  // namespace

void listScene(const Studio& studio, SceneList& list) {
    if (std::exchange(list.revision, studio.document.revision()) == studio.document.revision()) return;
    const Scene& scene = studio.scene();
    list.rows.clear();
    list.withVariants = firstWithVariants(scene);
    RowLister lister(scene, list);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (!scene.nodes[node].isGroup()) lister.addObject(node);
    }
}

void drawPartTree(Studio& studio, SceneList& list) {
    const bool hasOtherHeight = std::exchange(list.shownIn, studio.view.tab) != studio.view.tab;
    const bool scrolls = revealSelection(studio, list) || (hasOtherHeight && studio.selection.isObject());
    if ((list.rows.size() > 2 && studio.view.tab == SideTab::Scene) || !list.search.empty()) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (textInput("##search", list.search, 0, "Search the objects and their parts")) list.revision = 0;
        noteControl("Search");
    }
    listScene(studio, list);
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    // The other tabs need the room more.
    const int maxRows = std::max(studio.view.treeRows - (studio.view.tab == SideTab::Scene ? 0 : 3), 2);
    const float height =
        rowHeight * float(std::clamp<std::size_t>(list.rows.size(), 1, maxRows)) + ImGui::GetStyle().FramePadding.y;
    if (!ImGui::BeginListBox("##objects", {-FLT_MIN, height})) return;
    std::vector<ObjectPart> selected = studio.selectedParts();
    if (scrolls) {
        const auto row = std::ranges::find(list.rows, selected.back(), &SceneList::Row::part);
        ImGui::SetScrollY(float(row - list.rows.begin()) * rowHeight - height / 2);
    }
    std::ranges::sort(selected);
    ImGuiListClipper clipper;
    clipper.Begin(int(list.rows.size()), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            drawRow(studio, list, row, std::ranges::binary_search(selected, list.rows[row].part));
            ImGui::PopID();
        }
    }
    ImGui::EndListBox();
}

}  // namespace raywalk
