#include "pack/geometry/posed_pieces.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "scene/animation/rig.h"

namespace raywalk {
namespace {

bool isWithinLimit(const Aabb& box) {
    return !box.empty() && glm::length(glm::max(-box.lower, box.upper)) <= 8 * limits::kCoordinate;
}

// Only triangles' BLASes are refitted, so a point cloud gets another model, and a new BLAS, whenever it changes.
std::shared_ptr<const Model> posedCloud(const RigSubmesh& own, const MeshPose& pose,
                                        std::shared_ptr<const Model> last) {
    Mesh cloud = *own.mesh;
    for (std::size_t point = 0; point < cloud.positions.size(); ++point) {
        const PosedVertex posed = posedVertex(*own.mesh, *own.deformation, pose, point);
        cloud.positions[point] = posed.position;
        if (!cloud.normals.empty()) cloud.normals[point] = posed.normal;
    }
    return last->submeshes[0].mesh->positions == cloud.positions ? std::move(last) : makeModel(std::move(cloud));
}

}  // namespace

std::vector<PosedPiece> PiecePoser::pose(const ModelUse& use, std::size_t object,
                                         std::map<Key, std::shared_ptr<const Model>>& old) {
    const Rig& rig = *use.model->rig;
    const ModelPose pose(*use.model, *use.clip, use.seconds);
    std::vector<PosedPiece> pieces;
    for (std::size_t index = 0; index < rig.submeshes.size(); ++index) {
        const RigSubmesh& own = rig.submeshes[index];
        PosedPiece piece{object, rig.submeshModels[index], pose.modelFromMesh(own)};
        piece.node = own.node;
        if (own.restSubmesh) piece.firstTriangle = use.model->submeshes[*own.restSubmesh].numbers.first;
        Aabb bounds = piece.model->bounds;
        if (own.deformation) {
            piece.pose = std::make_shared<const MeshPose>(pose.meshPose(own));
            bounds = posedBounds(*own.deformation, *piece.pose);
            const Key key(piece.model, index, object);
            if (!copies_.insert(old.extract(key)).inserted) copies_[key] = std::make_shared<const Model>(*piece.model);
            if (!own.mesh->radii.empty()) {
                if (isWithinLimit(bounds)) copies_[key] = posedCloud(own, *piece.pose, copies_[key]);
                piece.pose.reset();
            }
            piece.model = copies_[key];
        }
        piece.visible = !pose.isHidden(own.node) && isWithinLimit(bounds) &&
                        isWithinLimit(transformBounds(piece.modelFromMesh, bounds));
        pieces.push_back(std::move(piece));
    }
    return pieces;
}

void PiecePoser::addEdited(const ModelUse& use, std::size_t object, std::size_t firstPosed,
                           std::vector<PosedPiece>& pieces) {
    const PartTree tree(*use.model);
    std::optional<ModelPose> pose;
    if (use.clip && std::ranges::any_of(use.parts, &PartOverride::reshapes))
        pose.emplace(*use.model, *use.clip, use.seconds);
    const std::vector<ResolvedPart> resolved = tree.resolve(use.parts, pose ? &*pose : nullptr);
    const auto apply = [&](PosedPiece& piece, std::uint32_t entry) {
        const ResolvedPart& own = resolved[std::min(entry, tree.size())];
        piece.modelFromMesh = own.displacement * piece.modelFromMesh;
        piece.material = own.material;
        // Scales multiply down a chain, and can outgrow floats.
        const bool fits = mat3(own.displacement) == mat3(1) ||
                          isWithinLimit(transformBounds(piece.modelFromMesh, piece.model->bounds));
        piece.visible = piece.visible && !own.hidden && fits;
    };
    for (std::size_t index = firstPosed; index < pieces.size(); ++index)
        apply(pieces[index], tree.entryOfSubmesh(use.model->rig->submeshes[index - firstPosed]));
    for (const auto& [entry, model] : splitter_.piecesOf(use, tree)) {
        PosedPiece piece{.object = object, .model = model, .moves = false};
        apply(piece, entry);
        if (piece.visible) pieces.push_back(std::move(piece));
    }
}

std::vector<PosedPiece> PiecePoser::piecesOf(const Collection<Node>& objects) {
    auto old = std::exchange(copies_, {});
    splitter_.startScene();
    std::map<std::tuple<const Model*, std::uint32_t, float>, std::vector<PosedPiece>> poses;
    std::vector<PosedPiece> pieces;
    for (std::size_t object = 0; object < objects.size(); ++object) {
        const auto* use = std::get_if<ModelUse>(&objects[object].shape);
        if (use == nullptr || objects[object].hidden) continue;
        const std::size_t first = pieces.size();
        if (use->clip) {
            const auto [entry, isNew] = poses.try_emplace({use->model.get(), *use->clip, use->seconds});
            if (isNew) entry->second = pose(*use, object, old);
            for (const PosedPiece& piece : entry->second) pieces.emplace_back(piece).object = object;
        }
        if (!use->parts.empty()) addEdited(*use, object, first, pieces);
        if (pieces.size() > limits::kInstances)
            throw InputError(fmt::format("the scene has over {} instances, which is the limit", limits::kInstances));
    }
    return pieces;
}

}  // namespace raywalk
