#pragma once

#include <map>

#include "pack/geometry/part_splitter.h"
#include "scene/animation/deformation.h"
#include "scene/graph/collection.h"
#include "scene/graph/node.h"

namespace raywalk {

// A piece of an object that is placed on its own: a submesh that a clip moves, or what PartSplitter has cut out.
struct PosedPiece {
    std::size_t object = 0;
    std::shared_ptr<const Model> model;  // Of that piece alone. One that deforms is shared only by equal poses.
    mat4 modelFromMesh{1};
    bool visible = true;
    std::shared_ptr<const MeshPose> pose;  // Null for a rigid one.
    std::uint32_t firstTriangle = 0;
    std::optional<std::uint32_t> material;  // In place of the object's.
    bool moves = true;
    std::uint32_t node = kNoNode;  // The model's node of a moving submesh.
};

// Poses each model once for all the objects that show it at the same moment.
class PiecePoser {
public:
    // In the order of the objects.
    [[nodiscard]] std::vector<PosedPiece> piecesOf(const Collection<Node>& objects);

private:
    // A submesh's model, its number, and the first object that has this pose. They last from frame to frame.
    using Key = std::tuple<std::shared_ptr<const Model>, std::size_t, std::size_t>;

    [[nodiscard]] std::vector<PosedPiece> pose(const ModelUse& use, std::size_t object,
                                               std::map<Key, std::shared_ptr<const Model>>& old);

    void addEdited(const ModelUse& use, std::size_t object, std::size_t firstPosed, std::vector<PosedPiece>& pieces);

    std::map<Key, std::shared_ptr<const Model>> copies_;
    PartSplitter splitter_;
};

}  // namespace raywalk
