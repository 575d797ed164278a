#include "formats/gltf/nodes.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "formats/geometry/survey.h"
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

Transform readTransform(const Property& node) {
    if (const Property matrix = node["matrix"]) {
        mat4 columns(1);
        matrix.readNumbers({glm::value_ptr(columns), 16});
        return {.base = OptionalMatrix(mat4(glm::mat4x3(columns)))};  // The last row is always 0 0 0 1.
    }
    const vec4 q = node["rotation"].numbers(kNoRotation);
    return {node["translation"].numbers(vec3(0)),
            Rotation(q == vec4(0) ? glm::quat(1, 0, 0, 0) : glm::quat(q.w, q.x, q.y, q.z)),
            node["scale"].numbers(vec3(1))};
}

// In doubles, so that a deep tree gathers no rounding error.
glm::dmat4 parentFromNode(const Transform& transform) {
    if (transform.base) return transform.base.value();
    const glm::quat q = transform.rotation.quaternion();
    return compose(transform.translation, {q.x, q.y, q.z, q.w}, transform.scale);
}

// For a node that readTransform() has accepted: as its file has it, and not rounded to floats.
glm::dmat4 exactParentFromNode(const Property& node) {
    const auto exact = [&](std::string_view key, auto numbers) {
        const std::vector<Property> items = node[key].items();
        for (std::size_t i = 0; i < items.size(); ++i) glm::value_ptr(numbers)[i] = items[i].doubleNumber();
        return numbers;
    };
    if (node["matrix"]) return glm::dmat4(glm::dmat4x3(exact("matrix", glm::dmat4(1))));
    return compose(exact("translation", glm::dvec3(0)), exact("rotation", glm::dvec4(kNoRotation)),
                   exact("scale", glm::dvec3(1)));
}

// CESIUM_RTC gives it with z up, as 3D Tiles has the Earth.
glm::dvec3 relativeToCenter(const Document& document) {
    const Property center = document.root.extension("CESIUM_RTC")["center"];
    if (!center) return glm::dvec3(0);
    static_cast<void>(center.numbers(vec3(0)));  // Checks them.
    const std::vector<Property> items = center.items();
    return {items[0].doubleNumber(), items[2].doubleNumber(), -items[1].doubleNumber()};
}

}  // namespace

Nodes::Nodes(const Document& document, int scene, glm::dvec3 origin)
    : document_(document),
      nodes_(document.nodes.size()),
      children_(nodes_.size()),
      world_(nodes_.size()),
      hidden_(nodes_.size()),
      hidesItself_(nodes_.size()),
      rootShift_(relativeToCenter(document) - origin) {
    for (int index = 0; index < document.nodes.size(); ++index) {
        const Property& node = document.nodes[index];
        nodes_[index].name = node.name();
        nodes_[index].transform = readTransform(node);
        for (const Property& reference : node["children"].items()) {
            const int child = document.nodes.indexOf(reference);
            if (nodes_[child].parent != kNoNode) {
                reference.fail(fmt::format("node {} is a child of node {} and again of node {}; nodes must form trees",
                                           child, nodes_[child].parent, index));
            }
            nodes_[child].parent = index;
            children_[index].push_back(child);
        }
    }

    // Every node gets its place, since a skin's joints may lie outside the scene.
    std::vector<int> order;
    descend(roots(), order);
    for (const int index : order) {
        ModelNode& node = nodes_[index];
        glm::dmat4 local = parentFromNode(node.transform);
        if (origin != glm::dvec3(0) || glm::length(local[3]) > kMapDistance)
            local = exactParentFromNode(document.nodes[index]);
        if (node.parent == kNoNode && rootShift_ != glm::dvec3(0)) {
            local[3] += glm::dvec4(rootShift_, 0);
            if (node.transform.base) {
                node.transform.base = OptionalMatrix(mat4(local));
            } else {
                node.transform.translation = local[3];
            }
        }
        world_[index] = checked(node.parent == kNoNode ? local : world_[node.parent] * local);
        const Property visible = document.nodes[index].extension("KHR_node_visibility")["visible"];
        hidesItself_[index] = visible && !visible.boolean();
        hidden_[index] = hidesItself_[index] || (node.parent != kNoNode && hidden_[node.parent]);
    }
    if (order.size() < nodes_.size()) document.root["nodes"].fail("the nodes form a cycle: one is its own ancestor");

    if (document.scenes.size() == 0) {
        inScene_ = std::move(order);
        return;
    }
    std::vector<int> listed;
    for (const Property& reference : document.scenes[scene]["nodes"].items())
        listed.push_back(document.nodes.indexOf(reference));
    descend(listed, inScene_);
}

std::vector<int> Nodes::roots() const {
    std::vector<int> found;
    for (int node = 0; node < int(nodes_.size()); ++node) {
        if (nodes_[node].parent == kNoNode) found.push_back(node);
    }
    return found;
}

void Nodes::descend(std::span<const int> from, std::vector<int>& order) const {
    std::vector<bool> seen(nodes_.size());
    std::vector<int> pending(from.rbegin(), from.rend());
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        if (seen[node]) continue;  // Some exporters list children among a scene's roots too.
        seen[node] = true;
        order.push_back(node);
        pending.insert(pending.end(), children_[node].rbegin(), children_[node].rend());
    }
}

glm::dmat4 Nodes::checked(const glm::dmat4& matrix) const {
    for (int column = 0; column < 4; ++column) static_cast<void>(document_.point(matrix[column]));
    return matrix;
}

Property Nodes::instancing(int node) const {
    return document_.nodes[node].extension("EXT_mesh_gpu_instancing")["attributes"];
}

std::size_t Nodes::instanceCount(int node) const {
    const Property attributes = instancing(node);
    if (!attributes) return 1;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
        if (attributes[name]) return document_.accessors[attributes[name]].at("count").integer();
    }
    return 1;
}

std::vector<mat4> Nodes::instancesUnder(int node, const glm::dmat4& parent) const {
    const Property attributes = instancing(node);
    if (!attributes) return {mat4(parent)};
    const auto open = [&](const char* name, int components) -> std::optional<Accessor> {
        if (!attributes[name]) return std::nullopt;
        return Accessor(document_, attributes[name], components, components);
    };
    const auto translations = open("TRANSLATION", 3);
    const auto rotations = open("ROTATION", 4);
    const auto scales = open("SCALE", 3);
    std::vector<mat4> places(instanceCount(node));
    for (std::size_t index = 0; index < places.size(); ++index) {
        places[index] = checked(parent * compose(translations ? translations->read(index, vec3(0)) : vec3(0),
                                                 rotations ? rotations->read(index, kNoRotation) : kNoRotation,
                                                 scales ? scales->read(index, vec3(1)) : vec3(1)));
    }
    return places;
}

Skin Nodes::readSkin(const Property& skin) const {
    std::optional<Accessor> inverseBinds;
    if (const Property reference = skin["inverseBindMatrices"]) inverseBinds.emplace(document_, reference, 16, 16);
    Skin read;
    for (const Property& joint : skin["joints"].items()) {
        mat4& jointFromMesh = read.inverseBinds.emplace_back(1);
        if (inverseBinds) inverseBinds->read(read.joints.size(), std::span(glm::value_ptr(jointFromMesh), 16));
        read.joints.push_back(document_.nodes.indexOf(joint));
    }
    return read;
}

std::vector<mat4> Nodes::joints(const Property& skin) const {
    Skin own = readSkin(skin);
    const std::vector<std::uint32_t>& joints = own.joints;
    std::vector<mat4> matrices = std::move(own.inverseBinds);
    for (std::size_t at = 0; at < joints.size(); ++at)
        matrices[at] = checked(world_[joints[at]] * glm::dmat4(matrices[at]));
    return matrices;
}

}  // namespace raywalk::gltf
