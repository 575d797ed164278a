#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "formats/assimp/binding.h"
#include "formats/assimp/node_tree.h"
#include "formats/fbx/constraint.h"
#include "formats/fbx/placement.h"

// assimp's versions disagree about an FBX file's pivots and bind poses, and all of them drop its visibility, its
// scale inheritance and the shapes of its curves. So those are read from the file itself, for assimp's nodes and
// meshes.
namespace raywalk::assimp {

class FbxScene {
public:
    // Gives the tree's nodes their transforms. The content and the tree must outlive it. Throws InputError.
    FbxScene(std::string_view content, const aiScene& scene, NodeTree& tree);

    [[nodiscard]] glm::dmat4 nodeFromMesh(std::uint32_t node) const;

    enum class Shown { Yes, OnlyInClips, Never };
    [[nodiscard]] Shown shown(std::uint32_t node) const { return models_[node].shown; }
    // Whether its own visibility is keyed, and off at rest.
    [[nodiscard]] bool waitsToBeShown(std::uint32_t node) const { return models_[node].waits; }

    // Replaces assimp's joints and inverse binds, for a mesh of the node.
    void rebind(Skin& skin, const aiMesh& mesh, std::uint32_t node, glm::dvec3 meshOffset) const;
    // Throws InputError past the limits.
    [[nodiscard]] MeshShapes shapesOf(const aiMesh& mesh, std::uint32_t node) const;

    // Those that have a channel. Throws InputError for keys that cannot be played.
    [[nodiscard]] std::vector<Clip> clips(std::vector<std::string>& warnings) const;

private:
    struct NodeModel {
        const fbx::Object* object = nullptr;
        std::optional<fbx::Placement> placement;
        std::vector<fbx::Constraint> constraints;
        std::uint32_t parent = kNoNode;
        std::uint32_t unscaler = kNoNode;  // A node put above it, where its parent's uneven scale must not shear it.
        bool scalesUnevenly = false;
        Shown shown = Shown::Yes;
        bool waits = false;
    };

    // One morph target: a shape of a channel, which is reached at its own percentage.
    struct Target {
        const fbx::Object* channel = nullptr;
        std::vector<double> percentages;  // Of all of the channel's shapes.
        std::size_t shape = 0;

        [[nodiscard]] float weightAt(double percent) const;
    };

    struct Pose {
        fbx::Trs unscaler, own;
    };

    // A moment of a take, or the rest pose.
    struct TakeTime {
        const fbx::Take* take = nullptr;
        Curve::Instant instant;
        std::map<std::uint32_t, fbx::Trs> constrained;  // The places that have been worked out.
    };

    class ClipBaker;

    void matchModels();
    void placeNode(std::uint32_t node);
    [[nodiscard]] fbx::Trs placeOf(std::uint32_t node, TakeTime& moment) const;
    [[nodiscard]] glm::dvec3 passedScale(std::uint32_t node, TakeTime& moment) const;
    [[nodiscard]] Pose poseOf(std::uint32_t node, TakeTime& moment) const;
    [[nodiscard]] glm::dmat4 worldFromNode(std::uint32_t node, TakeTime& moment) const;
    [[nodiscard]] std::vector<Target> targetsOf(const aiMesh& mesh, std::uint32_t node) const;

    fbx::Document document_;
    const aiScene& scene_;
    NodeTree& tree_;
    std::vector<NodeModel> models_;  // For assimp's nodes.
    std::unordered_map<const fbx::Object*, std::uint32_t> nodeOfModel_;
};

}  // namespace raywalk::assimp
