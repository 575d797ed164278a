#pragma once

#include "scene/scene.h"

// The scene graph. Scene::nodes lists its groups and objects depth first. An object that shows a model goes on into
// the model's nodes, its parts. Every object of that model shares them, and holds a PartOverride only for a part that
// it changes. An ObjectPart names a node of either kind, and the functions that take one treat the two alike.
namespace raywalk {

// An object, or an entry of its model's PartTree.
struct ObjectPart {
    std::size_t node = 0;
    std::uint32_t entry = kNoNode;

    auto operator<=>(const ObjectPart&) const = default;
};

// Calls visit(index, node, transform to the world) for each node that is not a group, in order.
template <typename Visit>
void forEachObject(const Collection<Node>& nodes, const Visit& visit) {
    std::vector<Transform> groups;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        groups.resize(node.depth);
        Transform world = groups.empty() ? node.transform : combined(groups.back(), node.transform);
        if (node.isGroup()) {
            groups.push_back(std::move(world));
        } else {
            visit(index, node, world);
        }
    }
}

// From the space of the node's parent to the world.
[[nodiscard]] Transform parentTransform(const Collection<Node>& nodes, std::size_t index);
// A copy that stands in the same place with no parent. A part is given as a group with its name, at rest in its model.
[[nodiscard]] Node inWorld(const Collection<Node>& nodes, std::size_t index);
[[nodiscard]] Node inWorld(const Collection<Node>& nodes, ObjectPart part);
void setWorldTransform(Collection<Node>& nodes, std::size_t index, const Transform& world);
void setWorldTransform(Collection<Node>& nodes, ObjectPart part, const Transform& world);
// Without a material, a part gets its own back, and an object stays as it is.
void setMaterial(Collection<Node>& nodes, std::span<const ObjectPart> parts, std::optional<std::uint32_t> material);

// Objects are numbered without the groups, as in `--set objects.N`.
[[nodiscard]] std::size_t objectNumber(const Collection<Node>& nodes, std::size_t index);
// nodes.size() if there is no such object.
[[nodiscard]] std::size_t nodeOfObject(const Collection<Node>& nodes, std::size_t number);

// The objects alone, each inWorld().
[[nodiscard]] Collection<Node> flattened(const Collection<Node>& nodes);

}  // namespace raywalk
