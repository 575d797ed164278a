#pragma once

#include <tuple>

#include "formats/gltf/nodes.h"
#include "formats/gltf/primitive.h"
#include "scene/material.h"

namespace raywalk::gltf {

// Makes the Model of the default scene in its rest pose. Throws InputError.
class ModelReader {
public:
    // Only counts, so that a file past the limits is refused before any mesh is read.
    ModelReader(Document& document, const Nodes& nodes);

    // The file's index of each slot's material; -1 is the default one.
    [[nodiscard]] const std::vector<int>& materialOfSlot() const { return materialOfSlot_; }

    // On all cores. `materials` are those of the slots.
    [[nodiscard]] std::shared_ptr<const Model> read(std::span<const Material> materials) const;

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
    [[nodiscard]] Range addPrimitives(const PosedMesh& posed);

    Document& document_;
    const Nodes& nodes_;
    std::vector<PosedPrimitive> primitives_;
    std::map<PosedMesh, Range> primitivesOfMesh_;
    std::vector<std::pair<int, Range>> primitivesOfNode_;  // For each node with triangles.
    std::map<int, std::vector<float>> weightsOfMesh_;
    std::map<int, std::vector<mat4>> jointsOfSkin_;
    std::map<int, std::uint32_t> slotOfMaterial_;
    std::vector<int> materialOfSlot_;
    std::size_t triangleCount_ = 0;
    std::size_t instanceCount_ = 0;
    bool sawPointsOrLines_ = false;
};

}  // namespace raywalk::gltf
