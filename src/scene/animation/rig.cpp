#include "scene/animation/rig.h"

#include <algorithm>
#include <map>
#include <utility>

#include "scene/animation/values.h"

namespace raywalk {
namespace {

std::vector<std::uint32_t> parentsFirst(std::span<const ModelNode> nodes) {
    std::vector<std::uint32_t> order;
    std::vector<bool> listed(nodes.size());
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        const std::size_t first = order.size();
        for (std::uint32_t node = start; node != kNoNode && !listed[node]; node = nodes[node].parent) {
            listed[node] = true;
            order.push_back(node);
        }
        std::reverse(order.begin() + std::ptrdiff_t(first), order.end());
    }
    return order;
}

// For each node, whether any of its submeshes differs from the rest pose in some clip.
std::vector<bool> changingNodes(const Model& model, const Rig& rig) {
    const MovingNodes moving(model.nodes, rig.clips);
    std::vector<bool> movingSkins;
    movingSkins.reserve(rig.skins.size());
    for (const Skin& skin : rig.skins) {
        movingSkins.push_back(
            std::ranges::any_of(skin.joints, [&](std::uint32_t joint) { return moving.moved[joint]; }));
    }
    std::vector<bool> changing(model.nodes.size());
    for (const RigSubmesh& submesh : rig.submeshes) {
        const bool moves = submesh.skin ? movingSkins[*submesh.skin] : moving.moved[submesh.node];
        if (moves || moving.toggled[submesh.node] || (submesh.deformation && moving.morphed[submesh.node]))
            changing[submesh.node] = true;
    }
    return changing;
}

}  // namespace

Transform decomposed(const Transform& transform) {
    if (!transform.base) return transform;
    const mat4 matrix = transform.matrix();
    mat3 axes(matrix);
    vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int axis = 0; axis < 3; ++axis) axes[axis] = scale[axis] != 0 ? axes[axis] / scale[axis] : mat3(1)[axis];
    return {vec3(matrix[3]), Rotation(glm::normalize(glm::quat_cast(axes))), scale};
}

void shiftRoots(std::span<Clip> clips, std::span<const ModelNode> nodes, glm::dvec3 shift) {
    for (Clip& clip : clips) {
        for (Channel& channel : clip.channels) {
            if (channel.placesNode() && channel.key == "translate" && nodes[channel.item].parent == kNoNode)
                channel = withMappedKeys(channel, glm::dmat3(1), shift);
        }
    }
}

MovingNodes::MovingNodes(std::span<const ModelNode> nodes, std::span<const Clip> clips)
    : moved(nodes.size()), toggled(nodes.size()), morphed(nodes.size()) {
    for (const Clip& clip : clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.placesNode()) moved[channel.item] = true;
            if (channel.key == kVisibleKey) toggled[channel.item] = true;
            if (channel.key == kWeightsKey) morphed[channel.item] = true;
        }
    }
    for (const std::uint32_t node : parentsFirst(nodes)) {
        const std::uint32_t parent = nodes[node].parent;
        if (parent != kNoNode && moved[parent]) moved[node] = true;
        if (parent != kNoNode && toggled[parent]) toggled[node] = true;
    }
}

void addRig(Model& model, Rig rig) {
    for (Clip& clip : rig.clips) {
        for (const Channel& channel : clip.channels) clip.seconds = std::max(clip.seconds, channel.lastKeySeconds());
    }
    const std::vector<bool> changing = changingNodes(model, rig);
    std::erase_if(rig.submeshes, [&](const RigSubmesh& submesh) { return !changing[submesh.node]; });
    std::vector<Submesh> still = model.submeshes;
    std::erase_if(still, [&](const Submesh& submesh) { return submesh.node != kNoNode && changing[submesh.node]; });
    if (!still.empty()) rig.still = modelOfSubmeshes(std::move(still));

    std::multimap<std::uint32_t, std::uint32_t> restSubmeshes;
    for (std::uint32_t submesh = 0; submesh < model.submeshes.size(); ++submesh)
        restSubmeshes.emplace(model.submeshes[submesh].node, submesh);
    for (RigSubmesh& submesh : rig.submeshes) {
        const auto rest = restSubmeshes.lower_bound(submesh.node);
        if (rest != restSubmeshes.end() && rest->first == submesh.node)
            submesh.restSubmesh = restSubmeshes.extract(rest).mapped();
    }

    std::map<std::pair<const Mesh*, const Deformation*>, std::shared_ptr<const Model>> models;
    rig.submeshModels.clear();
    for (const RigSubmesh& submesh : rig.submeshes) {
        std::shared_ptr<const Model>& own = models[{submesh.mesh.get(), submesh.deformation.get()}];
        if (!own) own = makeModel({Submesh{.mesh = submesh.mesh, .deformation = submesh.deformation}});
        model.slotCount = std::max(model.slotCount, own->slotCount);
        rig.submeshModels.push_back(own);
    }
    rig.order = parentsFirst(model.nodes);
    rig.hidden.resize(model.nodes.size());
    model.rig = std::make_shared<const Rig>(std::move(rig));
}

ModelPose::ModelPose(const Model& model, std::uint32_t clip, float seconds)
    : rig_(*model.rig),
      seconds_(seconds),
      matrices_(model.nodes.size()),
      hidden_(rig_.hidden),
      weights_(model.nodes.size()) {
    const float length = rig_.clips[clip].seconds;
    if (length > 0 && (seconds > length || seconds < 0)) seconds_ -= length * std::floor(seconds / length);
    std::vector<Transform> transforms;
    transforms.reserve(model.nodes.size());
    for (const ModelNode& node : model.nodes) transforms.push_back(node.transform);
    std::vector<float> value;
    for (const Channel& channel : rig_.clips[clip].channels) {
        if (channel.target != Channel::Target::Node) continue;
        value = channel.valueAt(seconds_, std::move(value));
        const std::string_view key = channel.key;  // A view compares lengths first.
        if (key == kWeightsKey) {
            weights_[channel.item].emplace_back(channel.firstWeight, value);
        } else if (key == kVisibleKey) {
            hidden_[channel.item] = value[0] == 0;
        } else {
            Transform& transform = transforms[channel.item];
            if (transform.base) transform = decomposed(transform);
            setValue(transform, key, value);
        }
    }
    for (const std::uint32_t node : rig_.order) {
        const std::uint32_t parent = model.nodes[node].parent;
        matrices_[node] = parent == kNoNode ? transforms[node].matrix() : matrices_[parent] * transforms[node].matrix();
        // Scales multiply down a chain, and can outgrow floats.
        if ((parent != kNoNode && hidden_[parent]) || matrices_[node] * 0.0f != mat4(0)) hidden_[node] = true;
    }
}

mat4 ModelPose::modelFromMesh(const RigSubmesh& submesh) const {
    return submesh.skin ? mat4(1) : matrices_[submesh.node] * submesh.nodeFromMesh;
}

MeshPose ModelPose::meshPose(const RigSubmesh& submesh) const {
    MeshPose pose{submesh.weights};
    pose.weights.resize(submesh.deformation->targets.size());
    for (const auto& [first, run] : weights_[submesh.node]) {
        for (std::size_t at = 0; at < run.size() && first + at < pose.weights.size(); ++at)
            pose.weights[first + at] = run[at];
    }
    if (!submesh.skin) return pose;
    const Skin& skin = rig_.skins[*submesh.skin];
    const std::size_t used = submesh.deformation->jointBounds.size();
    for (std::size_t joint = 0; joint < std::min(used, skin.joints.size()); ++joint) {
        const mat4 matrix = matrices_[skin.joints[joint]] * skin.inverseBinds[joint];
        pose.joints.push_back(matrix * 0.0f == mat4(0) ? matrix : mat4(1));
    }
    appendBlendedJoints(pose.joints, std::span(skin.blends).first(used - pose.joints.size()));
    return pose;
}

Aabb ModelPose::submeshBounds(std::size_t index) const {
    const RigSubmesh& submesh = rig_.submeshes[index];
    if (hidden_[submesh.node]) return {};
    const Aabb own =
        submesh.deformation ? posedBounds(*submesh.deformation, meshPose(submesh)) : rig_.submeshModels[index]->bounds;
    return transformBounds(modelFromMesh(submesh), own);
}

Aabb ModelPose::bounds() const {
    Aabb bounds = rig_.still ? rig_.still->bounds : Aabb{};
    for (std::size_t index = 0; index < rig_.submeshes.size(); ++index) bounds.add(submeshBounds(index));
    return bounds;
}

}  // namespace raywalk
