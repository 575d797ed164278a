#include "formats/gltf/model_reader.h"

#include <atomic>

#include <fmt/core.h>
#include <algorithm>

#include "core/limits.h"
#include "core/parallel.h"
#include "formats/geometry/mikk_tangents.h"
#include "formats/gltf/materials.h"

namespace raywalk::gltf {

namespace {

void checkPrimitiveCount(const Property& primitive, std::size_t count) {
    if (count <= limits::kPrimitives) return;
    primitive.fail(fmt::format("the meshes have too many triangles and points; the limit is {}", limits::kPrimitives));
}

// Points keep the sizes that they have at rest. One that lies in another there may part from it, so it gets a size too.
std::vector<float> radiiInMotion(const Mesh& atRest) {
    float smallest = kInfinity;
    for (const float radius : atRest.radii) smallest = radius > 0 ? std::min(smallest, radius) : smallest;
    std::vector<float> radii = atRest.radii;
    if (smallest < kInfinity) std::ranges::replace(radii, 0.0f, 0.99f * smallest);
    return radii;
}

}  // namespace

ModelReader::ModelReader(Document& document, const Nodes& nodes, const MovingNodes& moving)
    : document_(document), nodes_(nodes), moving_(moving) {
    for (const int node : nodes.inScene()) {
        if (!nodes.isHidden(node)) addNode(node);
    }
    for (const int node : nodes.inScene()) {
        if (nodes.isHidden(node) && moving.toggled[node]) addNode(node);
    }
    if (sawLines_) document.warn("lines are not drawn");
    if (primitives_.empty()) document.warn("the scene has no triangles");
    slots_.finish();
}

void ModelReader::addNode(int index) {
    const Property& node = document_.nodes[index];
    const int mesh = document_.meshes.indexOf(node["mesh"]);
    if (mesh < 0) return;
    const auto [known, isNew] =
        primitivesOfMesh_.try_emplace({mesh, document_.skins.indexOf(node["skin"]), node["weights"].numbers()});
    if (isNew) known->second = addPrimitives(known->first);
    if (known->second.count == 0) return;
    primitivesOfNode_.emplace_back(index, known->second);
    instanceCount_ += known->second.count * (node["skin"] ? 1 : nodes_.instanceCount(index));
    if (instanceCount_ > limits::kInstances) {
        node.fail(fmt::format("the scene has too many instances; the limit is {}", limits::kInstances));
    }
}

ModelReader::Range ModelReader::addPrimitives(const PosedMesh& posed) {
    const auto& [mesh, skin, weights] = posed;
    Pose pose{.morphWeights = weights};
    if (weights.empty()) {
        const auto [defaults, isNew] = weightsOfMesh_.try_emplace(mesh);
        if (isNew) defaults->second = document_.meshes[mesh]["weights"].numbers();
        pose.morphWeights = defaults->second;
    }
    if (skin >= 0) {
        const auto [joints, isNew] = jointsOfSkin_.try_emplace(skin);
        if (isNew) joints->second = nodes_.joints(document_.skins[skin]);
        pose.joints = joints->second;
    }

    const std::size_t first = primitives_.size();
    for (const Property& primitive : document_.meshes[mesh]["primitives"].items()) {
        sawLines_ |= isLines(primitive);
        const std::size_t count = primitiveCount(document_, primitive);
        if (count == 0) continue;
        primitiveCount_ += count;
        checkPrimitiveCount(primitive, primitiveCount_);
        primitives_.push_back({primitive, pose, slots_.add(primitive)});
    }
    return {first, primitives_.size() - first};
}

// All variants share the mesh.
bool ModelReader::isAlwaysSingleSided(std::uint32_t slot, std::span<const Material> materials) const {
    return std::ranges::all_of(slots_.materialsOf(slot), [&](std::uint32_t place) {
        const int index = slots_.materials()[place];
        return isSingleSided(index < 0 ? Property() : document_.materials[index], materials[place]);
    });
}

std::shared_ptr<const Mesh> ModelReader::finished(PrimitiveMesh& read, std::uint32_t slot,
                                                  std::span<const Material> materials) const {
    for (const std::uint32_t place : slots_.materialsOf(slot))
        read.deformation.appendCopies(addMissingTangents(read.mesh, materials[place]));
    read.mesh.slot = slot;
    read.mesh.singleSided = isAlwaysSingleSided(slot, materials);
    return std::make_shared<const Mesh>(std::move(read.mesh));
}

std::shared_ptr<const Model> ModelReader::read(std::span<const Material> materials) {
    meshes_.resize(primitives_.size());
    std::atomic<std::size_t> stored = 0;
    std::atomic<bool> anyIsMended = false;
    std::atomic<bool> anyIsLoose = false;
    parallelFor(primitives_.size(), [&](std::size_t index) {
        const auto& [primitive, pose, slot] = primitives_[index];
        PrimitiveMesh read = readPrimitive(document_, primitive, pose);
        checkPrimitiveCount(primitive, stored += read.mesh.primitiveCount());  // Draco may hold more than was stated.
        if (read.isMended) anyIsMended = true;
        if (read.hasLooseVertex) anyIsLoose = true;
        meshes_[index] = finished(read, slot, materials);
    });
    if (anyIsLoose) document_.warn("a skinned mesh has vertices whose weights sum to 0; no joint moves them");
    if (anyIsMended)
        document_.warn("normals, tangents, texture coordinates or colours that are not finite are replaced");

    std::vector<Submesh> submeshes;
    submeshes.reserve(instanceCount_);
    for (const auto& [node, range] : primitivesOfNode_) {
        if (nodes_.isHidden(node)) continue;
        // Joints alone place a skinned mesh.
        for (const mat4& place : document_.nodes[node]["skin"] ? std::vector{mat4(1)} : nodes_.instances(node)) {
            for (const auto& mesh : std::span(meshes_).subspan(range.first, range.count)) {
                submeshes.push_back({mesh, place, std::uint32_t(node)});
            }
        }
    }
    std::shared_ptr<const Model> model = makeModel(std::move(submeshes), document_.file, nodes_.all());
    if (!model->bounds.empty()) static_cast<void>(document_.point(glm::max(-model->bounds.lower, model->bounds.upper)));
    return model;
}

// For each primitive, its mesh at rest; or, if it is wanted and can be deformed, as it is bound.
std::vector<RigSubmesh> ModelReader::boundPrimitives(const std::map<std::size_t, bool>& morphsOfWanted,
                                                     std::span<const Material> materials) const {
    std::vector<RigSubmesh> bound;
    bound.reserve(meshes_.size());
    for (const auto& mesh : meshes_) bound.push_back({mesh});
    std::vector<std::pair<std::size_t, bool>> wanted;
    std::size_t vectors = 0;
    for (const auto& [index, morphs] : morphsOfWanted) {
        const auto& [primitive, pose, slot] = primitives_[index];
        const std::vector<Property> targets = primitive["targets"].items();
        if (pose.joints.empty() && (targets.empty() || !morphs)) continue;
        if (targets.size() > limits::kMorphTargets)
            primitive.fail(fmt::format("a mesh has too many morph targets; the limit is {}", limits::kMorphTargets));
        for (const Property& target : targets) vectors += target.members().size() * meshes_[index]->positions.size();
        if (vectors > limits::kMorphVectors)
            primitive.fail(
                fmt::format("the morph targets hold too many vectors; the limit is {}", limits::kMorphVectors));
        wanted.emplace_back(index, morphs);
    }
    parallelFor(wanted.size(), [&](std::size_t at) {
        const auto [index, morphs] = wanted[at];
        const auto& [primitive, pose, slot] = primitives_[index];
        PrimitiveMesh read = readBoundPrimitive(document_, primitive, pose, morphs);
        if (read.deformation.empty()) return;
        if (isPoints(primitive)) read.mesh.radii = radiiInMotion(*meshes_[index]);
        RigSubmesh& submesh = bound[index];
        submesh.mesh = finished(read, slot, materials);
        read.deformation.measure(*submesh.mesh);
        submesh.deformation = std::make_shared<const Deformation>(std::move(read.deformation));
        submesh.weights.assign(pose.morphWeights.begin(), pose.morphWeights.end());
    });
    return bound;
}

void ModelReader::addRigSubmeshes(Rig& rig, std::span<const Material> materials) const {
    std::map<int, std::uint32_t> skins;
    for (const auto& [index, joints] : jointsOfSkin_) {
        if (joints.size() > limits::kJoints)
            document_.skins[index].fail(fmt::format("a skin has too many joints; the limit is {}", limits::kJoints));
        skins.emplace(index, rig.skins.size());
        rig.skins.push_back(nodes_.readSkin(document_.skins[index]));
    }
    const auto skinOf = [&](int node) -> std::optional<std::uint32_t> {
        const int skin = document_.skins.indexOf(document_.nodes[node]["skin"]);
        return skin < 0 ? std::nullopt : std::optional(skins.at(skin));
    };
    std::map<std::size_t, bool> morphsOfWanted;
    for (const auto& [node, range] : primitivesOfNode_) {
        if (!skinOf(node) && !moving_.morphed[node]) continue;
        for (std::size_t index = range.first; index < range.first + range.count; ++index)
            morphsOfWanted[index] |= moving_.morphed[node];
    }
    const std::vector<RigSubmesh> bound = boundPrimitives(morphsOfWanted, materials);
    for (const auto& [node, range] : primitivesOfNode_) {
        const auto skin = skinOf(node);
        if (!skin && !moving_.moved[node] && !moving_.morphed[node] && !moving_.toggled[node]) continue;
        for (const mat4& place : skin ? std::vector{mat4(1)} : nodes_.instancesUnder(node, glm::dmat4(1))) {
            for (RigSubmesh submesh : std::span(bound).subspan(range.first, range.count)) {
                submesh.node = std::uint32_t(node);
                submesh.skin = skin;
                submesh.nodeFromMesh = place;
                rig.submeshes.push_back(std::move(submesh));
            }
        }
    }
}

}  // namespace raywalk::gltf
