#include "pack/geometry/geometry_packer.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "pack/geometry/analytic_shapes.h"
#include "pack/geometry/meshes.h"
#include "pack/geometry/wall_mesh.h"
#include "scene/animation/rig.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxOwners = std::size_t(1) << (32 - shader::kOwnerShift);

// Copying this many triangles costs less than tracing through instances.
constexpr std::size_t kFreeCopies = 1 << 16;

// Submeshes are merged into one BLAS, since rays cross one BVH faster than many that overlap. Only meshes that repeat
// enough to cost memory stay instances, and point clouds.
struct MergedModel {
    explicit MergedModel(const Model& model) {
        std::unordered_map<const Mesh*, std::size_t> useCounts;
        std::size_t copies = 0;
        for (const Submesh& submesh : model.submeshes) {
            const bool isCopy = useCounts[submesh.mesh.get()]++ > 0;
            (isCopy ? copies : primitiveCount) +=
                isCopy ? submesh.mesh->triangles.size() : submesh.mesh->primitiveCount();
        }
        if (copies <= kFreeCopies) primitiveCount += copies;
        for (const Submesh& submesh : model.submeshes) {
            const bool merges =
                submesh.mesh->radii.empty() && (copies <= kFreeCopies || useCounts[submesh.mesh.get()] == 1);
            (merges ? merged : instanced).push_back(submesh);
        }
    }

    std::vector<Submesh> merged;
    std::vector<Submesh> instanced;
    std::size_t primitiveCount = 0;  // That are stored.
};

// Each bundle of slivers is an instance wherever its mesh is placed, and those must stay well within their limit.
std::size_t maxBundlesFor(std::span<const std::shared_ptr<const Model>> models) {
    const auto objects = std::ranges::count_if(models, [](const auto& model) { return model != nullptr; });
    return limits::kInstances / 4 / std::size_t(objects);
}

// The slots that are non-opaque in any use of each model. `models` has the objects', then the pieces'.
SlotsByModel nonOpaqueSlotsOf(const Collection<Node>& objects, std::span<const PosedPiece> pieces,
                              std::span<const std::shared_ptr<const Model>> models,
                              const std::vector<bool>& nonOpaque) {
    SlotsByModel slotsByModel;
    for (std::size_t i = 0; i < models.size() && !nonOpaque.empty(); ++i) {
        if (!models[i]) continue;
        const PosedPiece* piece = i < objects.size() ? nullptr : &pieces[i - objects.size()];
        const Node& object = objects[piece != nullptr ? piece->object : i];
        for (std::uint32_t slot = 0; slot < models[i]->slotCount; ++slot) {
            const std::uint32_t own = object.materialOfSlot(slot);
            if (!nonOpaque[piece != nullptr ? piece->material.value_or(own) : own]) continue;
            slotsByModel.try_emplace(models[i], models[i]->slotCount).first->second[slot] = true;
        }
    }
    return slotsByModel;
}

void clearInstances(PackedGeometry& geometry) {
    geometry.analytic.clear();
    geometry.analyticBounds.clear();
    geometry.planeCount = 0;
    geometry.instances.assign(geometry.blases.size(), {});
    geometry.blasInstances.clear();
    geometry.slots.clear();
    geometry.features = {};
    geometry.bounds = {};
    geometry.revision = freshSerial();
}

// Adds one object's instances.
class InstanceWriter {
public:
    InstanceWriter(PackedGeometry& geometry, const Node& object, std::size_t index, std::vector<bool>& used)
        : geometry_(geometry), used_(used) {
        const std::span<const std::uint32_t> bySlot = object.slotMaterials();
        common_ = {.firstSlot = std::uint32_t(geometry.slots.size()),
                   .slotStride = bySlot.empty() ? 0u : 1u,
                   .object = std::uint32_t(index)};
        geometry.slots.insert(geometry.slots.end(), bySlot.begin(), bySlot.end());
        if (bySlot.empty()) geometry.slots.push_back(object.material);
    }

    // `moving` is the piece that `uses` stand for, if any. Its features count even while it is hidden, and it
    // never stands in place, so that one shader serves a whole clip.
    void add(const mat4& worldFromModel, const std::vector<BlasUse>& uses, const PosedPiece* moving = nullptr) {
        if (geometry_.blasInstances.size() + uses.size() > limits::kInstances) {
            throw InputError(fmt::format("the scene has over {} instances, which is the limit", limits::kInstances));
        }
        const bool moves = moving != nullptr && moving->moves;
        shader::Instance own = common_;
        if (moving != nullptr && moving->material) {
            own.firstSlot = std::uint32_t(geometry_.slots.size());
            own.slotStride = 0;
            geometry_.slots.push_back(*moving->material);
        }
        for (const BlasUse& use : uses) {
            const Blas& blas = geometry_.blases[use.blas];
            const mat4 matrix = worldFromModel * use.modelFromBlas;
            const auto placement = instanceWith(matrix);
            const bool shows = placement && !blas.bounds.empty() && (moving == nullptr || moving->visible);
            own.ordinal = ++common_.ordinal;
            if (shows || moving != nullptr) geometry_.features |= blas.features;
            geometry_.features.instances |= moves;
            if (!shows) continue;
            own.worldFromObject = placement->worldFromObject;
            own.objectFromWorld = placement->objectFromWorld;
            InstanceSource source{use.blas, use.firstTriangle};
            if (moving != nullptr) source = {use.blas, use.firstTriangle + moving->firstTriangle, moving->node};
            place(source, own, matrix, !moves && !blas.posing);
        }
    }

private:
    void place(InstanceSource source, const shader::Instance& instance, const mat4& matrix, bool mayStandInPlace) {
        const std::uint32_t blas = source.blas;
        const bool isFirst = !used_[blas];
        used_[blas] = true;
        if (!isFirst) geometry_.instances.emplace_back();
        const BlasInstance placed{blas, isFirst ? blas : std::uint32_t(geometry_.instances.size() - 1),
                                  mayStandInPlace && isFirst && matrix == mat4(1),
                                  transformBounds(matrix, geometry_.blases[blas].bounds)};
        geometry_.instances[placed.instance] = instance;
        geometry_.instanceSources.resize(geometry_.instances.size());
        geometry_.instanceSources[placed.instance] = source;
        geometry_.blasInstances.push_back(placed);
        geometry_.bounds.add(placed.bounds);
        geometry_.features.instances |= !placed.inPlace;
    }

    PackedGeometry& geometry_;
    std::vector<bool>& used_;
    shader::Instance common_{};
};

}  // namespace

void GeometryPacker::update(PackedGeometry& geometry, const Collection<Node>& objects,
                            const std::vector<bool>& nonOpaque) {
    if (objects.revision() == packedRevision_ && nonOpaque == nonOpaque_) return;
    if (objects.size() > kMaxOwners) {
        throw InputError(fmt::format("the scene has {} objects; the limit is {}", objects.size(), kMaxOwners));
    }
    packedRevision_.reset();
    Models models = modelsOf(objects);
    const std::vector<PosedPiece> pieces = poser_.piecesOf(objects);
    for (const PosedPiece& piece : pieces) models.push_back(piece.model);
    SlotsByModel nonOpaqueSlots = nonOpaqueSlotsOf(objects, pieces, models, nonOpaque);
    refitReshaped(geometry, models);
    addMissing(geometry, models, nonOpaqueSlots);
    deform(geometry, pieces);
    placeAll(geometry, objects, models, pieces);
    for (shader::Primitive& shape : geometry.analytic) {
        if (!nonOpaque.empty() && nonOpaque[shape.material]) shape.tag |= shader::kNonOpaque;
    }
    geometry.staleOpacity = false;
    for (const auto& [model, slots] : nonOpaqueSlots) {
        const std::vector<bool>& marked = blases_.at(model).nonOpaqueSlots;
        for (std::size_t slot = 0; slot < slots.size(); ++slot)
            geometry.staleOpacity |= slots[slot] && (marked.empty() || !marked[slot]);
    }
    nonOpaque_ = nonOpaque;
    packedRevision_ = objects.revision();
}

void GeometryPacker::updateAlone(PackedScene& packed, const Collection<Node>& objects,
                                 const std::vector<bool>& nonOpaque) {
    update(packed.geometry, objects, nonOpaque);
    packed.features = packed.geometry.features;
    packed.features.vertexAttributes = packed.features.vertexNormals = packed.features.vertexExtras = false;
    packed.words = packed.geometry.slots;
    packed.world.planeCount = packed.geometry.planeCount;
}

// A model takes over the BLAS of one of its lineage that is no longer shown.
void GeometryPacker::refitReshaped(PackedGeometry& geometry, const Models& models) {
    const auto isNew = [&](const auto& model) { return model && model->lineage != 0 && !blases_.contains(model); };
    if (std::ranges::none_of(models, isNew)) return;
    const std::unordered_set<std::shared_ptr<const Model>> shown(models.begin(), models.end());
    std::unordered_map<std::uint64_t, std::shared_ptr<const Model>> idle;
    for (const auto& [model, packed] : blases_) {
        if (model->lineage != 0 && !shown.contains(model)) idle[model->lineage] = model;
    }
    for (const auto& model : models) {
        if (!isNew(model) || !idle.contains(model->lineage)) continue;
        auto entry = blases_.extract(idle.extract(model->lineage).mapped());
        entry.key() = model;
        setVertices(geometry, geometry.blases[entry.mapped().uses.at(0).blas], model->submeshes[0]);
        blases_.insert(std::move(entry));
    }
}

void GeometryPacker::addMissing(PackedGeometry& geometry, const Models& models, SlotsByModel& nonOpaqueSlots) {
    if (std::ranges::none_of(models, [&](const auto& model) { return model && !blases_.contains(model); })) return;
    freeAllBut(geometry, models);
    if (geometry.primitiveNumbers.isMostlyHoles()) freeAllBut(geometry, {});
    const std::size_t maxBundles = maxBundlesFor(models);
    for (const auto& model : models) {
        if (model && !blases_.contains(model)) addModel(geometry, model, nonOpaqueSlots[model], maxBundles);
    }
}

void GeometryPacker::deform(PackedGeometry& geometry, std::span<const PosedPiece> pieces) {
    for (const PosedPiece& piece : pieces) {
        if (!piece.pose || !piece.visible) continue;
        Blas& blas = geometry.blases[blases_.at(piece.model).uses.at(0).blas];
        setPose(geometry, blas, *piece.pose);
        if (posing_ == Posing::OnHost) poseOnHost(geometry, blas);
    }
}

void GeometryPacker::placeAll(PackedGeometry& geometry, const Collection<Node>& objects, const Models& models,
                              std::span<const PosedPiece> pieces) {
    clearInstances(geometry);
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (!object.hidden && std::holds_alternative<Plane>(object.shape))
            appendAnalyticShape(geometry, object, world, i);
    });
    std::vector<bool> used(geometry.blases.size());
    auto piece = pieces.begin();
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (object.hidden || std::holds_alternative<Plane>(object.shape)) return;
        if (!models[i] && !std::holds_alternative<ModelUse>(object.shape))
            return appendAnalyticShape(geometry, object, world, i);
        InstanceWriter writer(geometry, object, i, used);
        const mat4 matrix = world.matrix();
        if (models[i]) writer.add(matrix, blases_.at(models[i]).uses);
        for (; piece != pieces.end() && piece->object == i; ++piece)
            writer.add(matrix * piece->modelFromMesh, blases_.at(piece->model).uses, &*piece);
    });
}

// Each object's model. A posed object gives that of its still submeshes, if any. One with edited parts has only pieces.
GeometryPacker::Models GeometryPacker::modelsOf(const Collection<Node>& objects) {
    std::vector<std::shared_ptr<const Model>> models(objects.size());
    std::vector<Walls> walls;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (const auto* use = std::get_if<ModelUse>(&objects[i].shape); use != nullptr && use->parts.empty())
            models[i] = use->clip ? use->model->rig->still : use->model;
        if (const auto* grid = std::get_if<WallGrid>(&objects[i].shape)) {
            // An edit leaves grids in their order.
            const std::size_t place = walls.size();
            const bool known = place < walls_.size() && walls_[place].grid == *grid;
            models[i] = known ? walls_[place].model : makeModel(wallMesh(*grid));
            walls.push_back({*grid, models[i]});
        }
    }
    walls_ = std::move(walls);
    return models;
}

void GeometryPacker::freeAllBut(PackedGeometry& geometry, const Models& models) {
    const std::unordered_set<std::shared_ptr<const Model>> kept(models.begin(), models.end());
    for (const auto& [model, packed] : blases_) {
        if (kept.contains(model)) continue;
        for (const BlasUse& use : packed.uses) {
            Blas& blas = geometry.blases[use.blas];
            if (blas.revision == 0) continue;
            primitiveCount_ -= blas.primitives.count;
            geometry.primitiveNumbers.free(blas.primitives);
            geometry.attributes.free(blas.attributes);
            blas = {};
            freeIndices_.push_back(use.blas);
        }
    }
    std::erase_if(blases_, [&](const auto& entry) { return !kept.contains(entry.first); });
}

void GeometryPacker::addModel(PackedGeometry& geometry, const std::shared_ptr<const Model>& model,
                              const std::vector<bool>& nonOpaqueSlots, std::size_t maxBundles) {
    MergedModel sorted(*model);
    if (model->lineage != 0) sorted.merged.at(0).deformation = std::make_shared<const Deformation>();
    if (primitiveCount_ + sorted.primitiveCount > limits::kPrimitives) {
        throw InputError(
            fmt::format("the scene has over {} triangles and points, which is the limit", limits::kPrimitives));
    }
    std::vector<BlasUse> uses;
    std::unordered_map<const Mesh*, std::vector<BlasUse>> blasesOfMesh;
    for (const Submesh& submesh : sorted.instanced) {
        const auto [entry, isNew] = blasesOfMesh.try_emplace(submesh.mesh.get());
        const Submesh unmoved{submesh.mesh};
        if (isNew)
            entry->second =
                addBlases(geometry, bundleSlivers({&unmoved, 1}, maxBundles / sorted.instanced.size()), nonOpaqueSlots);
        for (const BlasUse& use : entry->second)
            uses.push_back({use.blas, submesh.modelFromMesh * use.modelFromBlas, submesh.numbers.first});
    }
    const bool deforms = !sorted.merged.empty() && sorted.merged[0].deformation;
    const std::vector<BlasUse> merged = addBlases(geometry,
                                                  deforms ? std::vector(1, FramedSubmeshes{.submeshes = sorted.merged})
                                                          : bundleSlivers(sorted.merged, maxBundles),
                                                  nonOpaqueSlots);
    uses.insert(uses.end(), merged.begin(), merged.end());
    if (model->lineage != 0) setVertices(geometry, geometry.blases[uses.at(0).blas], model->submeshes[0]);
    blases_.emplace(model, PackedModel{std::move(uses), nonOpaqueSlots});
}

std::vector<BlasUse> GeometryPacker::addBlases(PackedGeometry& geometry, const std::vector<FramedSubmeshes>& contents,
                                               const std::vector<bool>& nonOpaqueSlots) {
    std::vector<BlasUse> uses;
    for (const FramedSubmeshes& framed : contents) {
        if (freeIndices_.empty()) {
            freeIndices_.push_back(std::uint32_t(geometry.blases.size()));
            geometry.blases.emplace_back();
        }
        const std::uint32_t index = freeIndices_.back();
        makeBlas(geometry, index, framed, nonOpaqueSlots);
        freeIndices_.pop_back();
        primitiveCount_ += geometry.blases[index].primitives.count;
        uses.push_back({index, framed.modelFromBlas});
    }
    return uses;
}

}  // namespace raywalk
