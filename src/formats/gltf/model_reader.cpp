#include "formats/gltf/model_reader.h"

#include <atomic>

#include <fmt/core.h>
#include <algorithm>

#include "core/limits.h"
#include "core/parallel.h"
#include "formats/gltf/materials.h"
#include "formats/mikk_tangents.h"

namespace raywalk::gltf {

namespace {

void checkPrimitiveCount(const Property& primitive, std::size_t count) {
    if (count <= limits::kPrimitives) return;
    primitive.fail(fmt::format("the meshes have too many triangles and points; the limit is {}", limits::kPrimitives));
}

}  // namespace

ModelReader::ModelReader(Document& document, const Nodes& nodes) : document_(document), nodes_(nodes) {
    for (const int node : nodes.inScene()) addNode(node);
    if (sawLines_) document.warn("lines are not drawn");
    if (!jointsOfSkin_.empty()) document.warn("skins do not move; showing the rest pose");
    if (primitives_.empty()) document.warn("the scene has no triangles");
    slots_.finish();
}

void ModelReader::addNode(int index) {
    const Property& node = document_.nodes[index];
    const int mesh = document_.meshes.indexOf(node["mesh"]);
    if (mesh < 0 || nodes_.isHidden(index)) return;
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

std::shared_ptr<const Model> ModelReader::read(std::span<const Material> materials) const {
    std::vector<std::shared_ptr<const Mesh>> meshes(primitives_.size());
    std::atomic<std::size_t> stored = 0;
    std::atomic<bool> anyIsMended = false;
    parallelFor(primitives_.size(), [&](std::size_t index) {
        const auto& [primitive, pose, slot] = primitives_[index];
        auto [mesh, isMended] = readPrimitive(document_, primitive, pose);
        checkPrimitiveCount(primitive, stored += mesh.primitiveCount());  // Draco may hold more than was stated.
        if (isMended) anyIsMended = true;
        for (const std::uint32_t place : slots_.materialsOf(slot)) addMissingTangents(mesh, materials[place]);
        mesh.slot = slot;
        mesh.singleSided = isAlwaysSingleSided(slot, materials);
        meshes[index] = std::make_shared<const Mesh>(std::move(mesh));
    });
    if (anyIsMended)
        document_.warn("normals, tangents, texture coordinates or colours that are not finite are replaced");

    std::vector<ModelPart> parts;
    parts.reserve(instanceCount_);
    for (const auto& [node, range] : primitivesOfNode_) {
        // Joints alone place a skinned mesh.
        for (const mat4& place : document_.nodes[node]["skin"] ? std::vector{mat4(1)} : nodes_.instances(node)) {
            for (const auto& mesh : std::span(meshes).subspan(range.first, range.count)) {
                parts.push_back({mesh, place, std::uint32_t(node)});
            }
        }
    }
    std::shared_ptr<const Model> model = makeModel(std::move(parts), document_.file, nodes_.all());
    if (!model->bounds.empty()) static_cast<void>(document_.point(glm::max(-model->bounds.lower, model->bounds.upper)));
    return model;
}

}  // namespace raywalk::gltf
