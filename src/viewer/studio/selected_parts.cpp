#include "viewer/studio/selected_parts.h"

#include <algorithm>
#include <map>
#include <set>

#include "scene/graph/part_tree.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

// The selected entries of each object, without any that lies within another.
std::map<std::size_t, std::vector<std::uint32_t>> topmostEntries(const Collection<Node>& nodes,
                                                                 std::span<const ObjectPart> parts) {
    std::map<std::size_t, std::vector<std::uint32_t>> entries;
    for (const auto& [node, entry] : parts) entries[node].push_back(entry);
    for (auto& [node, own] : entries) {
        if (own.size() == 1) continue;
        const PartTree tree(*std::get<ModelUse>(nodes[node].shape).model);
        const std::set<std::uint32_t> all(own.begin(), own.end());
        std::erase_if(own, [&](std::uint32_t entry) {
            while (entry != kNoNode) {
                entry = tree.parentOf(entry);
                if (all.contains(entry)) return true;
            }
            return false;
        });
    }
    return entries;
}

}  // namespace

ObjectPart partOfHit(const Scene& scene, const ProbeHit& hit) {
    const auto* use = std::get_if<ModelUse>(&scene.nodes[hit.object].shape);
    if (use == nullptr || use->model->file.empty()) return {hit.object};
    const PartTree tree(*use->model);
    return {hit.object, tree.branches() ? tree.entryOfTriangle(hit.triangle) : kNoNode};
}

Aabb boundsOfParts(const Scene& scene, std::span<const ObjectPart> parts) {
    Aabb bounds;
    for (const auto& [node, entries] : topmostEntries(scene.nodes, parts)) {
        const Node object = inWorld(scene.nodes, node);
        if (entries.front() == kNoNode) {
            bounds.add(objectBounds(object));
            continue;
        }
        const auto& use = std::get<ModelUse>(object.shape);
        const PartTree tree(*use.model);
        for (const std::uint32_t entry : entries)
            bounds.add(transformBounds(object.transform.matrix(), tree.bounds(entry, use.parts)));
    }
    return bounds;
}

Node handleOf(const Scene& scene, ObjectPart part) {
    Node handle = inWorld(scene.nodes, part);
    if (part.entry == kNoNode) return handle;
    const Model& model = *std::get<ModelUse>(scene.nodes[part.node].shape).model;
    const PartTree tree(model);
    const std::uint32_t node = tree.submeshOf(part.entry) != nullptr ? tree.parentOf(part.entry) : part.entry;
    const mat4 frame = restFrame(model, part.entry);
    const vec3 origin(frame[3]);
    const Aabb box = tree.bounds(part.entry, {});
    // A survey's roots have been moved by its origin, which no modeller chose.
    const bool isPlaced = node != kNoNode && model.nodes[node].transform.matrix()[3] != vec4(0, 0, 0, 1) &&
                          (model.origin == glm::dvec3(0) || model.nodes[node].parent != kNoNode);
    if (isPlaced || box.empty() || glm::clamp(origin, box.lower, box.upper) == origin || glm::determinant(frame) == 0)
        return handle;
    const vec3 middle = transformPoint(glm::inverse(frame), box.center());
    handle.shape = Box{middle, middle};
    return handle;
}

void moveParts(Scene& scene, const Collection<Node>& before, std::span<const ObjectPart> parts, vec3 offset) {
    for (const auto& [node, entries] : topmostEntries(before, parts)) {
        scene.nodes.set(node, before[node]);
        for (const std::uint32_t entry : entries) {
            Transform world = inWorld(before, ObjectPart{node, entry}).transform;
            world.translation += offset;
            setWorldTransform(scene.nodes, ObjectPart{node, entry}, world);
        }
    }
}

void hideSelection(Studio& studio) {
    setHidden(studio.document.edit("Hide"), studio.selectedParts(), true);
    studio.select({});
}

void isolateSelection(Studio& studio) {
    isolate(studio.document.edit("Isolate"), studio.selectedParts());
}

}  // namespace raywalk
