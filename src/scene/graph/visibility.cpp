#include "scene/graph/visibility.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "scene/graph/part_tree.h"

namespace raywalk {

void setHidden(Scene& scene, std::span<const ObjectPart> parts, bool hidden) {
    for (const auto& [node, entry] : parts) {
        Node& object = scene.nodes.edit(node);
        if (entry == kNoNode) {
            object.hidden = hidden;
        } else {
            changePart(object, entry, &PartOverride::hidden, hidden);
        }
    }
}

void isolate(Scene& scene, std::span<const ObjectPart> parts) {
    std::map<std::size_t, std::vector<std::uint32_t>> entries;
    for (const auto& [node, entry] : parts) entries[node].push_back(entry);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        Node object = scene.nodes[node];
        const auto own = entries.find(node);
        object.hidden = own == entries.end() && !object.isGroup();
        if (own != entries.end() && std::ranges::count(own->second, kNoNode) == 0)
            isolateParts(std::get<ModelUse>(object.shape), own->second);
        scene.nodes.set(node, std::move(object));
    }
}

void showAll(Scene& scene) {
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        Node object = scene.nodes[node];
        object.hidden = false;
        if (auto* use = std::get_if<ModelUse>(&object.shape)) showAllParts(*use);
        scene.nodes.set(node, std::move(object));
    }
}

std::vector<ObjectPart> partsNamed(const Scene& scene, std::string_view name) {
    const std::string wanted = lowerCase(name);
    std::vector<ObjectPart> found;
    std::vector<std::string_view> known;
    const auto consider = [&](const std::string& own, ObjectPart part) {
        if (own.empty()) return;
        if (lowerCase(own) == wanted) found.push_back(part);
        if (known.size() < 10'000) known.push_back(own);
    };
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const Node& object = scene.nodes[node];
        if (!object.isGroup()) consider(object.name, {node});
        const auto* use = std::get_if<ModelUse>(&object.shape);
        for (std::uint32_t entry = 0; use != nullptr && entry < use->model->nodes.size(); ++entry)
            consider(use->model->nodes[entry].name, {node, entry});
    }
    if (!found.empty()) return found;
    throw InputError(
        fmt::format("no object or part is named \"{}\"{}", name,
                    known.empty() ? "" : fmt::format("; the nearest is \"{}\"", nearestWord(name, known))));
}

}  // namespace raywalk
