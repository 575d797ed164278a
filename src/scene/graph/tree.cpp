#include "scene/graph/tree.h"

#include "scene/graph/part_overrides.h"

namespace raywalk {

Transform parentTransform(const Collection<Node>& nodes, std::size_t index) {
    std::vector<const Node*> ancestors;
    for (std::uint32_t depth = nodes[index].depth; depth > 0;) {
        if (nodes[--index].depth >= depth) continue;
        ancestors.push_back(&nodes[index]);
        --depth;
    }
    Transform world;
    for (auto group = ancestors.rbegin(); group != ancestors.rend(); ++group)
        world = combined(world, (*group)->transform);
    return world;
}

Node inWorld(const Collection<Node>& nodes, std::size_t index) {
    Node node = nodes[index];
    node.transform = combined(parentTransform(nodes, index), node.transform);
    node.depth = 0;
    return node;
}

void setWorldTransform(Collection<Node>& nodes, std::size_t index, const Transform& world) {
    const Transform local = relativeTo(parentTransform(nodes, index), world, nodes[index].transform);
    if (local != nodes[index].transform) nodes.edit(index).transform = local;
}

Node inWorld(const Collection<Node>& nodes, ObjectPart part) {
    if (part.entry == kNoNode) return inWorld(nodes, part.node);
    const Node& object = nodes[part.node];
    const auto& use = std::get<ModelUse>(object.shape);
    return {.name = part.entry < use.model->nodes.size() ? use.model->nodes[part.entry].name : "",
            .shape = Group{},
            .transform = partTransform(use, combined(parentTransform(nodes, part.node), object.transform), part.entry),
            .hidden = partOverride(use, part.entry).hidden};
}

void setWorldTransform(Collection<Node>& nodes, ObjectPart part, const Transform& world) {
    if (part.entry == kNoNode) return setWorldTransform(nodes, part.node, world);
    const Transform whole = combined(parentTransform(nodes, part.node), nodes[part.node].transform);
    setPartTransform(std::get<ModelUse>(nodes.edit(part.node).shape), whole, part.entry, world);
}

void setMaterial(Collection<Node>& nodes, std::span<const ObjectPart> parts, std::optional<std::uint32_t> material) {
    for (const auto& [node, entry] : parts) {
        if (entry != kNoNode) {
            changePart(nodes.edit(node), entry, &PartOverride::material, material);
        } else if (material) {
            nodes.edit(node).setMaterial(*material);
        }
    }
}

std::size_t objectNumber(const Collection<Node>& nodes, std::size_t index) {
    std::size_t number = 0;
    for (std::size_t earlier = 0; earlier < index; ++earlier) number += nodes[earlier].isGroup() ? 0 : 1;
    return number;
}

std::size_t nodeOfObject(const Collection<Node>& nodes, std::size_t number) {
    std::size_t index = 0;
    while (index < nodes.size() && (nodes[index].isGroup() || number-- > 0)) ++index;
    return index;
}

Collection<Node> flattened(const Collection<Node>& nodes) {
    if (std::ranges::none_of(nodes, &Node::isGroup)) return nodes;
    Collection<Node> objects;
    forEachObject(nodes, [&](std::size_t, const Node& node, const Transform& world) {
        objects.push_back({node.name, node.shape, world, node.material, 0, node.hidden});
    });
    return objects;
}

}  // namespace raywalk
