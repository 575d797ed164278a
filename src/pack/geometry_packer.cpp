#include "pack/geometry_packer.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "pack/analytic_shapes.h"
#include "scene/tree.h"

namespace raywalk {
namespace {

constexpr std::size_t kMaxOwners = std::size_t(1) << (32 - shader::kOwnerShift);

void clearInstances(PackedGeometry& geometry) {
    geometry.analytic.clear();
    geometry.analyticBounds.clear();
    geometry.planeCount = 0;
    geometry.instances.assign(geometry.blases.size(), {});
    geometry.blasInstances.clear();
    geometry.slots.clear();
    geometry.features = 0;
    geometry.bounds = {};
    ++geometry.revision;
}

void placeModel(PackedGeometry& geometry, const Node& object, const Transform& world, std::uint32_t objectIndex,
                const std::vector<BlasUse>& uses, std::vector<bool>& used) {
    if (geometry.blasInstances.size() + uses.size() > limits::kInstances) {
        throw InputError(fmt::format("the scene has over {} instances, which is the limit", limits::kInstances));
    }
    const auto* model = std::get_if<ModelUse>(&object.shape);
    const bool bySlot = model != nullptr && !model->materials.empty();
    const auto firstSlot = std::uint32_t(geometry.slots.size());
    if (bySlot) geometry.slots.insert(geometry.slots.end(), model->materials.begin(), model->materials.end());
    if (!bySlot) geometry.slots.push_back(object.material);

    const mat4 worldFromModel = world.matrix();
    for (const BlasUse& use : uses) {
        const Blas& blas = geometry.blases[use.blas];
        const mat4 matrix = worldFromModel * use.modelFromBlas;
        auto instance = instanceWith(matrix);
        if (!instance || blas.bounds.empty()) continue;
        instance->firstSlot = firstSlot;
        instance->slotStride = bySlot ? 1 : 0;
        instance->object = objectIndex;
        instance->firstPrimitive = blas.firstPrimitive;
        const bool isFirst = !used[use.blas];
        used[use.blas] = true;
        if (!isFirst) geometry.instances.emplace_back();
        const BlasInstance placed{use.blas, isFirst ? use.blas : std::uint32_t(geometry.instances.size() - 1),
                                  isFirst && matrix == mat4(1), transformBounds(matrix, blas.bounds)};
        geometry.instances[placed.instance] = *instance;
        geometry.blasInstances.push_back(placed);
        geometry.bounds.add(placed.bounds);
        geometry.features |= blas.features | (placed.inPlace ? 0 : shader::kHasInstances);
    }
}

}  // namespace

void GeometryPacker::update(PackedGeometry& geometry, const Collection<Node>& objects) {
    if (objects.revision() == packedRevision_) return;
    if (objects.size() > kMaxOwners) {
        throw InputError(fmt::format("the scene has {} objects; the limit is {}", objects.size(), kMaxOwners));
    }
    packedRevision_.reset();
    const auto models = modelsOf(objects);
    makeBlases(geometry, models);
    clearInstances(geometry);
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (std::holds_alternative<Plane>(object.shape)) appendAnalyticShape(geometry, object, world, i);
    });
    std::vector<bool> used(geometry.blases.size());
    forEachObject(objects, [&](std::size_t i, const Node& object, const Transform& world) {
        if (models[i]) {
            placeModel(geometry, object, world, i, blases_.at(models[i]), used);
        } else if (!std::holds_alternative<Plane>(object.shape)) {
            appendAnalyticShape(geometry, object, world, i);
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

void GeometryPacker::makeBlases(PackedGeometry& geometry, const std::vector<std::shared_ptr<const Model>>& models) {
    std::unordered_set<const Model*> kept;
    bool adds = false;
    for (const auto& model : models) {
        if (model && blases_.contains(model)) kept.insert(model.get());
        adds = adds || (model && !blases_.contains(model));
    }
    if (adds && kept.size() < blases_.size()) {
        blases_.clear();
        geometry = {.epoch = geometry.epoch + 1, .revision = geometry.revision};
    }
    for (const auto& model : models) {
        if (model && !blases_.contains(model)) blases_.emplace(model, appendBlases(geometry, *model));
    }
}

}  // namespace raywalk
