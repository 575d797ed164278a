#include "pack/geometry_packer.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "pack/loose_shapes.h"
#include "scene/tree.h"

namespace raywalk {
namespace {

constexpr std::size_t kMostOwners = std::size_t(1) << (32 - shader::kOwnerShift);

void clearPlacements(PackedGeometry& geometry) {
    geometry.loose.clear();
    geometry.looseBounds.clear();
    geometry.planeCount = 0;
    geometry.instances.assign(geometry.batches.size(), {});
    geometry.placements.clear();
    geometry.slots.clear();
    geometry.features = 0;
    geometry.bounds = {};
    ++geometry.revision;
}

void placeModel(PackedGeometry& geometry, const Node& object, const Transform& world, std::uint32_t objectIndex,
                const std::vector<BatchUse>& uses, std::vector<bool>& placed) {
    if (geometry.placements.size() + uses.size() > limits::kInstances) {
        throw InputError(fmt::format("the scene has over {} instances, which is the limit", limits::kInstances));
    }
    const auto* model = std::get_if<ModelUse>(&object.shape);
    const bool bySlot = model != nullptr && !model->materials.empty();
    const auto firstSlot = std::uint32_t(geometry.slots.size());
    if (bySlot) geometry.slots.insert(geometry.slots.end(), model->materials.begin(), model->materials.end());
    if (!bySlot) geometry.slots.push_back(object.material);

    const mat4 worldFromModel = world.matrix();
    for (const BatchUse& use : uses) {
        const Batch& batch = geometry.batches[use.batch];
        const mat4 matrix = worldFromModel * use.modelFromBatch;
        auto instance = instanceWith(matrix);
        if (!instance || batch.bounds.empty()) continue;
        instance->firstSlot = firstSlot;
        instance->slotStride = bySlot ? 1 : 0;
        instance->object = objectIndex;
        instance->firstPrimitive = batch.firstPrimitive;
        const bool isFirst = !placed[use.batch];
        placed[use.batch] = true;
        if (!isFirst) geometry.instances.emplace_back();
        const Placement placement{use.batch, isFirst ? use.batch : std::uint32_t(geometry.instances.size() - 1),
                                  isFirst && matrix == mat4(1), transformBounds(matrix, batch.bounds)};
        geometry.instances[placement.instance] = *instance;
        geometry.placements.push_back(placement);
        geometry.bounds.add(placement.bounds);
        geometry.features |= batch.features | (placement.inPlace ? 0 : shader::kHasInstances);
    }
}

}  // namespace

void GeometryPacker::update(PackedGeometry& geometry, const Collection<Node>& objects) {
    if (objects.revision() == packedRevision_) return;
    if (objects.size() > kMostOwners) {
        throw InputError(fmt::format("the scene has {} objects; the limit is {}", objects.size(), kMostOwners));
    }
    packedRevision_.reset();
    const auto models = modelsOf(objects);
    makeBatches(geometry, models);
    clearPlacements(geometry);
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (std::holds_alternative<Plane>(object.shape)) appendLooseShape(geometry, object, world, i);
    });
    std::vector<bool> placed(geometry.batches.size());
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (models[i]) {
            placeModel(geometry, object, world, i, batches_.at(models[i]), placed);
        } else if (!std::holds_alternative<Plane>(object.shape)) {
            appendLooseShape(geometry, object, world, i);
        }
    });
    packedRevision_ = objects.revision();
}

std::vector<std::shared_ptr<const Model>> GeometryPacker::modelsOf(const Collection<Node>& objects) {
    std::vector<std::shared_ptr<const Model>> models(objects.size());
    std::vector<Walls> walls;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (const auto* use = std::get_if<ModelUse>(&objects[i].shape)) models[i] = use->model;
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

void GeometryPacker::makeBatches(PackedGeometry& geometry, const std::vector<std::shared_ptr<const Model>>& models) {
    std::unordered_set<const Model*> kept;
    bool adds = false;
    for (const auto& model : models) {
        if (model && batches_.contains(model)) kept.insert(model.get());
        adds = adds || (model && !batches_.contains(model));
    }
    if (adds && kept.size() < batches_.size()) {
        batches_.clear();
        geometry = {.epoch = geometry.epoch + 1, .revision = geometry.revision};
    }
    for (const auto& model : models) {
        if (model && !batches_.contains(model)) batches_.emplace(model, appendBatches(geometry, *model));
    }
}

}  // namespace raywalk
