#include "cli/model_trees.h"

#include <set>

#include <fmt/core.h>

#include "core/printable.h"

namespace raywalk {
namespace {

std::vector<const Model*> modelsWithNodes(const Scene& scene) {
    std::vector<const Model*> models;
    std::set<const Model*> seen;
    for (const Node& node : scene.nodes) {
        const auto* use = std::get_if<ModelUse>(&node.shape);
        if (use && !use->model->nodes.empty() && seen.insert(use->model.get()).second)
            models.push_back(use->model.get());
    }
    return models;
}

// Each node's own triangles, without its children's.
std::vector<std::uint64_t> trianglesOfNodes(const Model& model) {
    std::vector<std::uint64_t> counts(model.nodes.size());
    for (const Submesh& submesh : model.submeshes) {
        if (submesh.node != kNoNode) counts[submesh.node] += submesh.mesh->triangles.size();
    }
    for (const TriangleRange& range : model.ranges) {
        if (const std::uint32_t owner = model.submeshes[range.submesh].node; owner != kNoNode)
            counts[owner] -= range.count;
        counts[range.node] += range.count;
    }
    return counts;
}

std::string treeText(const Model& model) {
    constexpr std::size_t kMaxLines = 40;
    const std::vector<std::uint64_t> triangles = trianglesOfNodes(model);
    std::string text;
    std::size_t lines = 0;
    const auto addChildren = [&](const auto& self, std::uint32_t parent, std::size_t indent) -> void {
        for (std::uint32_t index = 0; index < model.nodes.size() && lines < kMaxLines; ++index) {
            const ModelNode& node = model.nodes[index];
            if (node.parent != parent) continue;
            ++lines;
            text.append(indent, ' ').append(node.name.empty() ? fmt::format("node {}", index) : printable(node.name));
            if (triangles[index] > 0)
                text += fmt::format("  ({} triangle{})", triangles[index], triangles[index] == 1 ? "" : "s");
            text += '\n';
            self(self, index, indent + 2);
        }
    };
    addChildren(addChildren, kNoNode, 2);
    if (lines < model.nodes.size())
        text += fmt::format("  and {} more, which --json lists\n", model.nodes.size() - lines);
    return text;
}

}  // namespace

Json::Value modelTreesJson(const Scene& scene) {
    Json::Value models(Json::arrayValue);
    for (const Model* model : modelsWithNodes(scene)) {
        Json::Value& entry = models.append(Json::objectValue);
        entry["file"] = model->file.string();
        const std::vector<std::uint64_t> triangles = trianglesOfNodes(*model);
        for (std::size_t index = 0; index < model->nodes.size(); ++index) {
            const ModelNode& source = model->nodes[index];
            Json::Value& node = entry["nodes"].append(Json::objectValue);
            node["name"] = source.name;
            node["parent"] = source.parent == kNoNode ? Json::Value() : Json::Value(source.parent);
            node["triangles"] = Json::UInt64(triangles[index]);
        }
    }
    return models;
}

std::string modelTreesText(const Scene& scene) {
    std::string text;
    for (const Model* model : modelsWithNodes(scene)) {
        text += fmt::format("{:<18}{} in {}\n{}", "nodes", model->nodes.size(),
                            printable(model->file.filename().string()), treeText(*model));
    }
    return text;
}

}  // namespace raywalk
