#pragma once

#include <optional>
#include <unordered_map>

#include "pack/geometry/posed_pieces.h"
#include "pack/geometry/sliver_bundles.h"
#include "pack/packed_scene.h"
#include "scene/graph/node.h"

namespace raywalk {

using SlotsByModel = std::unordered_map<std::shared_ptr<const Model>, std::vector<bool>>;

struct BlasUse {
    std::uint32_t blas = 0;
    mat4 modelFromBlas{1};
    std::uint32_t firstTriangle = 0;
};

// Where meshes are morphed and skinned.
enum class Posing { OnHost, OnDevice };

// Keeps a PackedGeometry equal to a tree of nodes. A model's BLASes are made once. Those of a model that has gone stay
// until another comes, so moving, copying, deleting and undoing rebuild no mesh.
class GeometryPacker {
public:
    explicit GeometryPacker(Posing posing = Posing::OnHost) : posing_(posing) {}
    // `nonOpaque` marks the materials that a ray may pass; it may be empty if there are none.
    void update(PackedGeometry& geometry, const Collection<Node>& objects, const std::vector<bool>& nonOpaque = {});

    // With no materials and no lights, for rays that are only intersected.
    void updateAlone(PackedScene& packed, const Collection<Node>& objects, const std::vector<bool>& nonOpaque = {});

private:
    using Models = std::vector<std::shared_ptr<const Model>>;
    struct PackedModel {
        std::vector<BlasUse> uses;
        std::vector<bool> nonOpaqueSlots;
    };
    struct Walls {
        WallGrid grid;
        std::shared_ptr<const Model> model;
    };

    [[nodiscard]] Models modelsOf(const Collection<Node>& objects);
    void freeAllBut(PackedGeometry& geometry, const Models& models);
    void addModel(PackedGeometry& geometry, const std::shared_ptr<const Model>& model,
                  const std::vector<bool>& nonOpaqueSlots, std::size_t maxBundles);
    [[nodiscard]] std::vector<BlasUse> addBlases(PackedGeometry& geometry, const std::vector<FramedSubmeshes>& contents,
                                                 const std::vector<bool>& nonOpaqueSlots);

    void refitReshaped(PackedGeometry& geometry, const Models& models);
    void addMissing(PackedGeometry& geometry, const Models& models, SlotsByModel& nonOpaqueSlots);
    void deform(PackedGeometry& geometry, std::span<const PosedPiece> pieces);
    void placeAll(PackedGeometry& geometry, const Collection<Node>& objects, const Models& models,
                  std::span<const PosedPiece> pieces);

    Posing posing_;
    PiecePoser poser_;
    std::optional<Revision> packedRevision_;
    std::vector<Walls> walls_;
    std::unordered_map<std::shared_ptr<const Model>, PackedModel> blases_;
    std::vector<bool> nonOpaque_;
    std::vector<std::uint32_t> freeIndices_;
    std::size_t primitiveCount_ = 0;
};

}  // namespace raywalk
