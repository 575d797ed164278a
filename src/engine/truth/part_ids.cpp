#include "engine/truth/part_ids.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/error.h"
#include "engine/output/json_text.h"
#include "pack/geometry/geometry_queries.h"
#include "scene/animation/rig.h"
#include "scene/graph/edits.h"

namespace raywalk {
namespace {

// It includes kNoNode if some geometry belongs to no node.
std::set<std::uint32_t> nodesWithGeometry(const Model& model) {
    std::set<std::uint32_t> nodes;
    std::vector<std::size_t> inRanges(model.submeshes.size());
    for (const TriangleRange& range : model.ranges) {
        nodes.insert(range.node);
        inRanges[range.submesh] += range.count;
    }
    for (std::size_t submesh = 0; submesh < model.submeshes.size(); ++submesh) {
        if (inRanges[submesh] < model.submeshes[submesh].mesh->primitiveCount())
            nodes.insert(model.submeshes[submesh].node);
    }
    if (!model.rig) return nodes;
    for (const RigSubmesh& submesh : model.rig->submeshes) nodes.insert(submesh.node);
    return nodes;
}

}  // namespace

std::size_t partIdCount(const Node& object) {
    const auto* use = std::get_if<ModelUse>(&object.shape);
    return use != nullptr ? use->model->nodes.size() : 0;
}

PartIds::PartIds(const Scene& scene, std::span<const std::uint32_t> objectIds, std::span<const std::uint32_t> firstIds)
    : scene_(scene), objectIds_(objectIds), firstIds_(firstIds.begin(), firstIds.end()) {
    std::size_t last = objectIds.empty() ? 0 : std::ranges::max(objectIds);
    for (const Node& node : scene.nodes) {
        if (partIdCount(node) > 0) {
            const Model& model = *std::get<ModelUse>(node.shape).model;
            trees_.try_emplace(&model, model);
        }
        if (!firstIds.empty()) continue;
        firstIds_.push_back(std::uint32_t(last + 1));
        last += partIdCount(node);
        if (last > kLastId)
            throw InputError(fmt::format("part_id tells at most {} objects and parts apart; there are more", kLastId));
    }
}

std::uint32_t PartIds::idOf(const PackedGeometry& geometry, const shader::HitRecord& hit) const {
    const HitPlace place = placeOfHit(geometry, hit);
    if (place.object >= objectIds_.size()) return 0;
    const Node& object = scene_.nodes[place.object];
    if (partIdCount(object) == 0) return objectIds_[place.object];
    std::uint32_t node = geometry.instanceSources[hit.instance].node;
    if (node == kNoNode) {
        const PartTree& tree = trees_.at(std::get<ModelUse>(object.shape).model.get());
        node = tree.entryOfTriangle(place.triangle);
        if (node != kNoNode && tree.submeshOf(node) != nullptr) node = tree.parentOf(node);
    }
    return node == kNoNode ? objectIds_[place.object] : firstIds_[place.object] + node;
}

std::string PartIds::namesJson() const {
    std::unordered_map<const Model*, std::set<std::uint32_t>> shown{{nullptr, {kNoNode}}};
    for (const auto& [model, tree] : trees_) shown[model] = nodesWithGeometry(*model);
    Json::Value names(Json::objectValue);
    for (std::size_t index = 0; index < scene_.nodes.size(); ++index) {
        const Node& object = scene_.nodes[index];
        if (object.isGroup()) continue;
        const Model* model = partIdCount(object) > 0 ? std::get<ModelUse>(object.shape).model.get() : nullptr;
        for (const std::uint32_t node : shown.at(model)) {
            if (model == nullptr || node == kNoNode) {
                names[std::to_string(objectIds_[index])] = objectLabel(scene_, index);
                continue;
            }
            const std::string& name = model->nodes[node].name;
            names[std::to_string(firstIds_[index] + node)] = name.empty() ? fmt::format("Part {}", node) : name;
        }
    }
    return jsonText(names);
}

}  // namespace raywalk
