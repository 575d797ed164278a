#pragma once

#include <optional>

#include "scene/animation/clip.h"
#include "scene/animation/deformation.h"
#include "scene/animation/joint_blend.h"
#include "scene/camera.h"
#include "scene/light.h"

// What moves in a model file.
namespace raywalk {

struct Skin {
    std::vector<std::uint32_t> joints;  // Nodes.
    std::vector<mat4> inverseBinds;     // From the mesh to each joint.
    std::vector<JointBlend> blends;     // Influences number these on from the last of `joints`.
};

// One showing of a mesh, as its file binds it.
struct RigSubmesh {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Deformation> deformation;  // Null for a rigid one.
    std::uint32_t node = 0;
    std::optional<std::uint32_t> skin;  // Its joints alone place the mesh.
    mat4 nodeFromMesh{1};
    std::vector<float> weights;  // At rest.
    std::optional<std::uint32_t>
        restSubmesh;  // Its place among the model's submeshes, from addRig(); none if hidden at rest.
};

// A scene's light or camera follows a node for as long as it stands where the file put it.
template <typename Item>
struct Attached {
    std::uint32_t node = 0;
    std::uint32_t index = 0;  // In the file.
    Item rest;
};

struct Rig {
    std::vector<Clip> clips;
    std::vector<Skin> skins;
    std::vector<RigSubmesh> submeshes;  // Only what a clip moves, deforms or hides.
    std::vector<bool> hidden;           // For each node, its own flag at rest. It may be empty.
    std::vector<Attached<Light>> lights;
    std::vector<Attached<Camera>> cameras;

    // addRig() works out the members from here on.
    std::vector<std::uint32_t> order;                         // The nodes, parents first.
    std::shared_ptr<const Model> still;                       // All other submeshes; null if there are none.
    std::vector<std::shared_ptr<const Model>> submeshModels;  // Each of `submeshes` alone, in its own space.
};

// Which nodes a clip may move, or show and hide, along with an ancestor or on their own; and whose weights it may
// change.
struct MovingNodes {
    MovingNodes(std::span<const ModelNode> nodes, std::span<const Clip> clips);

    std::vector<bool> moved;
    std::vector<bool> toggled;
    std::vector<bool> morphed;
};

// Adds to the keys that place nodes without a parent.
void shiftRoots(std::span<Clip> clips, std::span<const ModelNode> nodes, glm::dvec3 shift);

// A channel replaces a part of a transform, so a matrix must come apart. Any shear is lost.
[[nodiscard]] Transform decomposed(const Transform& transform);

// Gives a model at rest its rig, whose `submeshes` may list still ones too, but must list all of each node that they
// name.
void addRig(Model& model, Rig rig);

// A rigged model at one moment of a clip.
class ModelPose {
public:
    // Past its end, the clip starts again.
    ModelPose(const Model& model, std::uint32_t clip, float seconds);

    [[nodiscard]] float seconds() const { return seconds_; }
    [[nodiscard]] const mat4& modelFromNode(std::uint32_t node) const { return matrices_[node]; }
    [[nodiscard]] bool isHidden(std::uint32_t node) const { return hidden_[node]; }
    [[nodiscard]] mat4 modelFromMesh(const RigSubmesh& submesh) const;
    [[nodiscard]] MeshPose meshPose(const RigSubmesh& submesh) const;
    // Of one of the rig's submeshes, in the model's space; empty while it is hidden.
    [[nodiscard]] Aabb submeshBounds(std::size_t index) const;
    [[nodiscard]] Aabb bounds() const;

private:
    const Rig& rig_;
    float seconds_;
    std::vector<mat4> matrices_;
    std::vector<bool> hidden_;
    std::vector<std::vector<std::pair<std::uint32_t, std::vector<float>>>> weights_;  // Runs, by their first target.
};

}  // namespace raywalk
