#pragma once

#include <optional>

#include "formats/gltf/document.h"
#include "scene/animation/rig.h"

namespace raywalk::gltf {

// The file's tree of nodes, and their places in the rest pose.
class Nodes {
public:
    // Throws InputError unless the nodes form trees, which also keeps a small file from growing by doubling.
    // `scene` is the index of one of the file's scenes, if it has any.
    // `origin` is subtracted from every place.
    Nodes(const Document& document, int scene, glm::dvec3 origin = glm::dvec3(0));

    // All of the file's, with its indices.
    [[nodiscard]] const std::vector<ModelNode>& all() const { return nodes_; }
    // The nodes of the chosen scene, parents first.
    [[nodiscard]] const std::vector<int>& inScene() const { return inScene_; }
    // KHR_node_visibility hides the meshes and lights of a node and of all below it, but no camera.
    [[nodiscard]] bool isHidden(int node) const { return hidden_[node]; }
    [[nodiscard]] const std::vector<bool>& ownHiddenFlags() const { return hidesItself_; }
    [[nodiscard]] mat4 worldFromNode(int node) const { return mat4(world_[node]); }
    // What has been added to each root's translation.
    [[nodiscard]] glm::dvec3 rootShift() const { return rootShift_; }

    // How many times a node shows its mesh, and where: more than once with EXT_mesh_gpu_instancing.
    [[nodiscard]] std::size_t instanceCount(int node) const;
    [[nodiscard]] std::vector<mat4> instances(int node) const { return instancesUnder(node, world_[node]); }
    [[nodiscard]] std::vector<mat4> instancesUnder(int node, const glm::dmat4& parent) const;

    [[nodiscard]] Skin readSkin(const Property& skin) const;
    // From a skinned mesh to the world, for each joint.
    [[nodiscard]] std::vector<mat4> joints(const Property& skin) const;

private:
    [[nodiscard]] std::vector<int> roots() const;
    void descend(std::span<const int> from, std::vector<int>& order) const;
    [[nodiscard]] glm::dmat4 checked(const glm::dmat4& matrix) const;
    [[nodiscard]] Property instancing(int node) const;

    const Document& document_;
    std::vector<ModelNode> nodes_;
    std::vector<std::vector<int>> children_;
    std::vector<glm::dmat4> world_;
    std::vector<bool> hidden_;
    std::vector<bool> hidesItself_;
    glm::dvec3 rootShift_;
    std::vector<int> inScene_;
};

}  // namespace raywalk::gltf
