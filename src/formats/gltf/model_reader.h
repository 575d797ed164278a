#pragma once

#include <tuple>

#include "formats/gltf/nodes.h"
#include "formats/gltf/primitive.h"
#include "formats/gltf/slots.h"
#include "scene/material.h"

namespace raywalk::gltf {

// Makes the Model of the chosen scene in its rest pose, and the submeshes of its rig. Throws InputError.
class ModelReader {
public:
    // Only counts, so that a file past the limits is refused before any mesh is read.
    ModelReader(Document& document, const Nodes& nodes, const MovingNodes& moving);

    [[nodiscard]] const Slots& slots() const { return slots_; }

    // Reads the meshes, on all cores. `materials` lists what the slots need.
    [[nodiscard]] std::shared_ptr<const Model> read(std::span<const Material> materials);
    // After read().
    void addRigSubmeshes(Rig& rig, std::span<const Material> materials) const;

private:
    struct PosedPrimitive {
        Property primitive;
        Pose pose;
        std::uint32_t slot;
    };

    struct Range {
        std::size_t first = 0, count = 0;
    };

    using PosedMesh = std::tuple<int, int, std::vector<float>>;  // The mesh, the skin and the morph weights.

    void addNode(int index);
    [[nodiscard]] std::vector<RigSubmesh> boundPrimitives(const std::map<std::size_t, bool>& morphsOfWanted,
                                                          std::span<const Material> materials) const;
    [[nodiscard]] std::shared_ptr<const Mesh> finished(PrimitiveMesh& read, std::uint32_t slot,
                                                       std::span<const Material> materials) const;
    [[nodiscard]] bool isAlwaysSingleSided(std::uint32_t slot, std::span<const Material> materials) const;
    [[nodiscard]] Range addPrimitives(const PosedMesh& posed);

    Document& document_;
    const Nodes& nodes_;
    const MovingNodes& moving_;
    std::vector<PosedPrimitive> primitives_;
    std::vector<std::shared_ptr<const Mesh>> meshes_;  // Of each, at rest.
    std::map<PosedMesh, Range> primitivesOfMesh_;
    std::vector<std::pair<int, Range>> primitivesOfNode_;  // For each node with triangles.
    std::map<int, std::vector<float>> weightsOfMesh_;
    std::map<int, std::vector<mat4>> jointsOfSkin_;
    Slots slots_{document_};
    std::size_t primitiveCount_ = 0;  // Triangles and points.
    std::size_t instanceCount_ = 0;
    bool sawLines_ = false;
};

}  // namespace raywalk::gltf
