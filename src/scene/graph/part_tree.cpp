#include "scene/graph/part_tree.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "scene/animation/rig.h"

namespace raywalk {

PartTree::PartTree(const Model& model) : model_(model) {
    const std::size_t nodes = model.nodes.size();
    std::vector<std::uint32_t> submeshCounts(nodes + 1);
    for (const ModelNode& node : model.nodes) parents_.push_back(node.parent);
    for (const Submesh& submesh : model.submeshes) ++submeshCounts[std::min<std::size_t>(submesh.node, nodes)];
    for (const Submesh& submesh : model.submeshes) {
        entriesOfSubmeshes_.push_back(submeshCounts[std::min<std::size_t>(submesh.node, nodes)] > 1 ? size()
                                                                                                    : submesh.node);
        parents_.push_back(submesh.node);
    }
    children_.resize(parents_.size() + 1);
    std::vector<bool> listed(parents_.size());
    for (const std::uint32_t entry : entriesOfSubmeshes_) addGeometry(entry, listed);
    for (const TriangleRange& range : model.ranges) addGeometry(range.node, listed);
    for (std::vector<std::uint32_t>& children : children_) std::ranges::sort(children);
    branches_ = std::ranges::any_of(children_, [](const auto& children) { return children.size() > 1; }) ||
                std::ranges::any_of(entriesOfSubmeshes_, [&](std::uint32_t entry) {
                    return model.ranges.empty() && entry != kNoNode && !children_[entry].empty();
                });
}

void PartTree::addGeometry(std::uint32_t entry, std::vector<bool>& listed) {
    for (; entry != kNoNode && !listed[entry]; entry = parents_[entry]) {
        listed[entry] = true;
        children_[std::min(parents_[entry], size())].push_back(entry);
    }
}

bool PartTree::contains(std::uint32_t ancestor, std::uint32_t entry) const {
    while (entry != ancestor && entry != kNoNode) entry = parents_[entry];
    return entry == ancestor;
}

const Submesh* PartTree::submeshOf(std::uint32_t entry) const {
    return entry < model_.nodes.size() ? nullptr : &model_.submeshes[entry - model_.nodes.size()];
}

std::uint32_t PartTree::entryOfSubmesh(const RigSubmesh& submesh) const {
    return submesh.restSubmesh ? entriesOfSubmeshes_[*submesh.restSubmesh] : submesh.node;
}

std::uint32_t PartTree::entryOfTriangle(std::uint32_t number) const {
    const auto next = std::ranges::upper_bound(model_.submeshes, number, {},
                                               [](const auto& submesh) { return submesh.numbers.first; });
    if (next == model_.submeshes.begin()) return kNoNode;
    const auto submesh = std::uint32_t(next - model_.submeshes.begin() - 1);
    const std::uint32_t triangle = number - model_.submeshes[submesh].numbers.first;
    const auto range = std::ranges::upper_bound(
        model_.ranges, std::pair(submesh, triangle), {},
        [](const TriangleRange& each) { return std::pair(each.submesh, each.first + each.count); });
    const bool inRange = range != model_.ranges.end() && range->submesh == submesh && range->first <= triangle;
    return inRange ? range->node : entriesOfSubmeshes_[submesh];
}

std::vector<std::string> PartTree::keys() const {
    std::unordered_map<std::string_view, int> uses;
    for (const ModelNode& node : model_.nodes) ++uses[node.name];
    std::vector<std::string> keys;
    for (std::uint32_t entry = 0; entry < size(); ++entry) {
        const std::string name = submeshOf(entry) ? "" : model_.nodes[entry].name;
        const bool names = name.find_first_not_of("0123456789") != std::string::npos && uses[name] == 1;
        keys.push_back(names ? name : std::to_string(entry));
    }
    return keys;
}

bool PartTree::isHidden(std::uint32_t entry, std::span<const PartOverride> overrides) const {
    for (; entry != kNoNode && !overrides.empty(); entry = parents_[entry]) {
        if (const PartOverride* own = findOverride(overrides, entry); own != nullptr && own->hidden) return true;
    }
    return false;
}

std::vector<ResolvedPart> PartTree::resolve(std::span<const PartOverride> overrides, const ModelPose* pose) const {
    std::vector<ResolvedPart> resolved(size() + 1);
    std::vector<bool> isDone(size());
    std::vector<std::uint32_t> chain;
    for (std::uint32_t start = 0; start < size() && !overrides.empty(); ++start) {
        for (std::uint32_t entry = start; entry != kNoNode && !isDone[entry]; entry = parents_[entry])
            chain.push_back(entry);
        for (; !chain.empty(); chain.pop_back()) {
            const std::uint32_t entry = chain.back();
            isDone[entry] = true;
            ResolvedPart& part = resolved[entry] = resolved[std::min(parents_[entry], size())];
            const PartOverride* own = findOverride(overrides, entry);
            if (own == nullptr) continue;
            part = {entry, part.hidden || own->hidden, own->material ? own->material : part.material,
                    part.displacement * displacementOf(model_, *own, pose)};
        }
    }
    return resolved;
}

Aabb PartTree::bounds(std::uint32_t entry, std::span<const PartOverride> overrides, const ModelPose* pose) const {
    const std::vector<ResolvedPart> resolved = resolve(overrides, pose);
    // An override of the entry alone reaches just the entries below it, and so marks them.
    const std::vector<ResolvedPart> below =
        entry == kNoNode ? std::vector<ResolvedPart>() : resolve(std::array{PartOverride{entry}});
    Aabb bounds;
    const auto add = [&](std::uint32_t owner, const mat4& modelFromBox, const Aabb& box) {
        const auto& [nearest, hidden, material, displacement] = resolved[std::min(owner, size())];
        if (hidden || box.empty() || (entry != kNoNode && below[std::min(owner, size())].entry != entry)) return;
        if (mat3(displacement) != mat3(1)) return bounds.add(transformBounds(displacement * modelFromBox, box));
        const Aabb inModel = transformBounds(modelFromBox, box);
        bounds.add({inModel.lower + vec3(displacement[3]), inModel.upper + vec3(displacement[3])});
    };
    std::vector<std::size_t> covered(model_.submeshes.size());  // How many of each submesh's triangles have been added.
    for (std::size_t index = 0; index < model_.rangeBounds.size(); ++index) {
        const TriangleRange& range = model_.ranges[index];
        covered[range.submesh] += range.count;
        add(range.node, model_.submeshes[range.submesh].modelFromMesh, model_.rangeBounds[index]);
    }
    for (std::size_t index = 0; pose != nullptr && index < model_.rig->submeshes.size(); ++index) {
        const RigSubmesh& submesh = model_.rig->submeshes[index];
        if (submesh.restSubmesh) covered[*submesh.restSubmesh] = SIZE_MAX;
        add(entryOfSubmesh(submesh), mat4(1), pose->submeshBounds(index));
    }
    for (std::size_t index = 0; index < model_.submeshes.size(); ++index) {
        const Submesh& submesh = model_.submeshes[index];
        if (covered[index] < submesh.mesh->primitiveCount())
            add(entriesOfSubmeshes_[index], submesh.modelFromMesh, submesh.meshBounds);
    }
    return bounds;
}

void isolateParts(ModelUse& use, std::span<const std::uint32_t> entries) {
    showAllParts(use);
    const PartTree tree(*use.model);
    const std::set<std::uint32_t> chosen(entries.begin(), entries.end());
    std::set<std::uint32_t> ancestors;
    for (std::uint32_t entry : entries) {
        while (entry != kNoNode && ancestors.insert(tree.parentOf(entry)).second) entry = tree.parentOf(entry);
    }
    for (std::vector<std::uint32_t> open{kNoNode}; !open.empty();) {
        const std::uint32_t parent = open.back();
        open.pop_back();
        for (const std::uint32_t child : tree.childrenOf(parent)) {
            if (chosen.contains(child)) continue;
            PartOverride edit = partOverride(use, child);
            edit.hidden = !ancestors.contains(child);
            edit.hidden ? setPartOverride(use, edit) : open.push_back(child);
        }
    }
}

void showAllParts(ModelUse& use) {
    for (PartOverride& edit : use.parts) edit.hidden = false;
    std::erase_if(use.parts, [](const PartOverride& edit) { return edit == PartOverride{edit.entry}; });
}

}  // namespace raywalk
