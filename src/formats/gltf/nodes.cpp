#include "formats/gltf/nodes.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/accessor.h"

namespace raywalk::gltf {
namespace {

const vec4 kNoRotation(0, 0, 0, 1);

glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(translation, 1);
    return matrix;
}

glm::dmat4 parentFromNode(const Document& document, const tinygltf::Node& node) {
    if (node.matrix.empty()) {
        return compose(document.numbers(node.translation, vec3(0), "translation"),
                       document.numbers(node.rotation, kNoRotation, "rotation"),
                       document.numbers(node.scale, vec3(1), "scale"));
    }
    std::array<float, 16> columns{};
    document.readNumbers(node.matrix, columns, "matrix");
    return {glm::dmat4x3(glm::make_mat4(columns.data()))};  // The last row is always 0 0 0 1.
}

}  // namespace

Nodes::Nodes(const Document& document)
    : document_(document), parents_(document.model.nodes.size(), -1), world_(parents_.size()) {
    const std::vector<tinygltf::Node>& nodes = document.model.nodes;
    for (int parent = 0; parent < int(nodes.size()); ++parent) {
        for (const int child : nodes[parent].children) {
            static_cast<void>(document.item(nodes, child, "node"));
            if (parents_[child] >= 0) {
                document.fail(fmt::format("node {} is a child of node {} and again of node {}; nodes must form trees",
                                          child, parents_[child], parent));
            }
            parents_[child] = parent;
        }
    }
    // Every node gets its place, since a skin's joints may lie outside the scene.
    std::vector<int> order;
    descend(roots(), order);
    for (const int node : order) {
        const glm::dmat4 local = parentFromNode(document, nodes[node]);
        world_[node] = checked(parents_[node] < 0 ? local : world_[parents_[node]] * local);
    }
    if (order.size() < nodes.size()) document.fail("the nodes form a cycle: one is its own ancestor");

    if (document.model.scenes.empty()) {
        shown_ = std::move(order);
    } else {
        descend(document.item(document.model.scenes, std::max(document.model.defaultScene, 0), "scene").nodes, shown_);
    }
}

std::vector<int> Nodes::roots() const {
    std::vector<int> found;
    for (int node = 0; node < int(parents_.size()); ++node) {
        if (parents_[node] < 0) found.push_back(node);
    }
    return found;
}

void Nodes::descend(std::span<const int> from, std::vector<int>& order) {
    std::vector<bool> seen(parents_.size());
    std::vector<int> pending(from.rbegin(), from.rend());
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        const std::vector<int>& children = document_.item(document_.model.nodes, node, "node").children;
        if (seen[node]) continue;  // Some exporters list children among a scene's roots too.
        seen[node] = true;
        order.push_back(node);
        pending.insert(pending.end(), children.rbegin(), children.rend());
    }
}

glm::dmat4 Nodes::checked(const glm::dmat4& matrix) const {
    for (int column = 0; column < 4; ++column) static_cast<void>(document_.point(matrix[column]));
    return matrix;
}

Extension Nodes::instancing(int node) const {
    return Extension(document_, document_.model.nodes[node].extensions, "EXT_mesh_gpu_instancing")["attributes"];
}

std::size_t Nodes::instanceCount(int node) const {
    const Extension attributes = instancing(node);
    if (!attributes) return 1;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
        if (attributes[name])
            return document_.item(document_.model.accessors, attributes[name].index(), "accessor").count;
    }
    return 1;
}

std::vector<mat4> Nodes::instances(int node) const {
    const Extension attributes = instancing(node);
    if (!attributes) return {worldFromNode(node)};
    const auto open = [&](const char* name, int components) -> std::optional<Accessor> {
        if (!attributes[name]) return std::nullopt;
        return Accessor(document_, attributes[name].index(), components, components);
    };
    const auto translations = open("TRANSLATION", 3);
    const auto rotations = open("ROTATION", 4);
    const auto scales = open("SCALE", 3);
    std::vector<mat4> places(instanceCount(node));
    for (std::size_t index = 0; index < places.size(); ++index) {
        places[index] = checked(world_[node] * compose(translations ? translations->read(index, vec3(0)) : vec3(0),
                                                       rotations ? rotations->read(index, kNoRotation) : kNoRotation,
                                                       scales ? scales->read(index, vec3(1)) : vec3(1)));
    }
    return places;
}

std::vector<mat4> Nodes::joints(int skin) const {
    const tinygltf::Skin& source = document_.item(document_.model.skins, skin, "skin");
    std::optional<Accessor> inverseBinds;
    if (source.inverseBindMatrices >= 0) inverseBinds.emplace(document_, source.inverseBindMatrices, 16, 16);
    std::vector<mat4> matrices;
    for (const int node : source.joints) {
        mat4 jointFromMesh(1);
        if (inverseBinds) inverseBinds->read(matrices.size(), std::span(glm::value_ptr(jointFromMesh), 16));
        matrices.emplace_back(checked(document_.item(world_, node, "node") * glm::dmat4(jointFromMesh)));
    }
    return matrices;
}

}  // namespace raywalk::gltf
