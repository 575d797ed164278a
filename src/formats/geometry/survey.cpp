#include "formats/geometry/survey.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.h"
#include "core/hash.h"
#include "formats/geometry/derived_model.h"
#include "scene/animation/rig.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace survey {
namespace {

using glm::dvec3;

// A model within this distance of the origin keeps its coordinates.
constexpr double kMinDistance = 1e4;
// A model counts as being on a map only if it lies this many times its own size from the origin.
constexpr double kMinSizesAway = 10;

double reachOf(dvec3 point) {
    return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
}

double reachOf(const Aabb& bounds) {
    return bounds.empty() ? 0 : std::max(reachOf(bounds.lower), reachOf(bounds.upper));
}

double floatStepAt(double reach) {
    return reach * std::numeric_limits<float>::epsilon();
}

bool isTooCoarse(double reach, double size) {
    constexpr double kStepsAcross = 4'000;  // With fewer float steps across a model, rounding shows.
    return floatStepAt(reach) * kStepsAcross > size;
}

void warnIfCoarse(const Model& model, double reach, std::string_view advice, std::vector<std::string>& warnings) {
    const double size = model.bounds.empty() ? 0 : glm::length(model.bounds.extent());
    if (size == 0 || !isTooCoarse(reach, size)) return;
    warnings.push_back(
        located({model.file}, fmt::format("is {:.3g} across, but so far from the origin that coordinates "
                                          "are rounded to about {:.1g}; {}",
                                          size, floatStepAt(reach), advice)));
}

void moveModel(Model& model, dvec3 origin) {
    const dvec3 shift = model.origin - origin;
    for (Submesh& submesh : model.submeshes)
        submesh.modelFromMesh[3] = vec4(dvec3(submesh.modelFromMesh[3]) + shift, 1);
    for (ModelNode& node : model.nodes) {
        if (node.parent == kNoNode) node.transform.translation = dvec3(node.transform.translation) + shift;
    }
    model.bounds = {dvec3(model.bounds.lower) + shift, dvec3(model.bounds.upper) + shift};
    model.origin = origin;
    if (!model.rig) return;
    Rig rig = *model.rig;
    shiftRoots(rig.clips, model.nodes, shift);
    const auto move = [&](vec3& point) { point = dvec3(point) + shift; };
    for (Attached<Light>& light : rig.lights) move(light.rest.position);
    for (Attached<Camera>& camera : rig.cameras) {
        move(camera.rest.eye);
        move(camera.rest.lookAt);
    }
    addRig(model, std::move(rig));
}

void moveLightsAndCameras(LoadedScene& loaded, dvec3 shift) {
    Scene& scene = loaded.scene;
    const auto move = [&](vec3& point) { point = dvec3(point) + shift; };
    for (std::size_t index = 0; index < scene.lights.size(); ++index) move(scene.lights.edit(index).position);
    const auto moveCamera = [&](Camera& camera) {
        move(camera.eye);
        move(camera.lookAt);
    };
    moveCamera(scene.camera);
    for (ModelCamera& camera : loaded.cameras) moveCamera(camera.camera);
    for (Bookmark& bookmark : scene.bookmarks) moveCamera(bookmark.camera);
}

const Model* modelOf(const Node& object) {
    const auto* use = std::get_if<ModelUse>(&object.shape);
    return use != nullptr ? use->model.get() : nullptr;
}

// How the first survey's place in the scene differs from the one that its file's coordinates give it.
dvec3 offsetInScene(const Scene& scene) {
    dvec3 offset(0);
    if (sceneOrigin(scene).value_or(offset) == offset) return offset;
    forEachObject(scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const Model* model = modelOf(object);
        if (model != nullptr && offset == dvec3(0)) offset = glm::dmat3(world.matrix()) * model->origin;
    });
    return offset;
}

}  // namespace
}  // namespace survey

glm::dvec3 surveyOrigin(const Aabb& bounds) {
    if (bounds.empty()) return glm::dvec3(0);
    const glm::dvec3 center = bounds.center();
    const double distance = survey::reachOf(center);
    const double size = glm::length(glm::dvec3(bounds.extent()));
    const bool isOnMap = distance > kMapDistance && distance > survey::kMinSizesAway * size;
    if (!isOnMap && !(distance > survey::kMinDistance && survey::isTooCoarse(distance, size))) return glm::dvec3(0);
    const double step = std::pow(10, std::floor(std::log10(std::max(size, 1.0))));
    return glm::round(center / step) * step + 0.0;  // Never -0.
}

bool isTooCoarseForFloats(const Aabb& bounds) {
    return surveyOrigin(bounds) != glm::dvec3(0) &&
           survey::isTooCoarse(survey::reachOf(bounds), glm::length(glm::dvec3(bounds.extent())));
}

glm::dvec3 surveyOrigin(std::span<const vec3> positions, std::span<const uvec3> triangles) {
    // One vertex shows most models to be no survey.
    if (positions.empty() ||
        survey::reachOf(positions[triangles.empty() ? 0 : triangles[0].x]) < survey::kMinDistance / 2) {
        return glm::dvec3(0);
    }
    Aabb bounds;
    for (const uvec3& corners : triangles)
        bounds.add(triangleBounds(positions[corners.x], positions[corners.y], positions[corners.z]));
    for (const vec3 point : triangles.empty() ? positions : std::span<const vec3>()) bounds.add(point);
    return surveyOrigin(bounds);
}

std::shared_ptr<const Model> withOrigin(std::shared_ptr<const Model> model, glm::dvec3 origin) {
    if (origin == glm::dvec3(0)) return model;
    const auto copy = std::make_shared<Model>(*model);
    copy->origin = origin;
    return copy;
}

void warnOfRounding(const Model& model, std::vector<std::string>& warnings) {
    survey::warnIfCoarse(model, survey::reachOf(model.origin), "the file holds them as 32-bit floats", warnings);
}

std::string subtractionNote(glm::dvec3 origin) {
    return fmt::format("lies far from the origin, so {:.0f},{:.0f},{:.0f} is subtracted from its coordinates", origin.x,
                       origin.y, origin.z);
}

void SharedOrigin::place(LoadedScene& loaded, AssetCache* assets) {
    std::shared_ptr<const Model>& model = std::get<ModelUse>(loaded.scene.nodes.edit(0).shape).model;
    if (model->origin != glm::dvec3(0)) {
        if (!origin_) origin_ = model->origin;
        const glm::dvec3 origin = *origin_;
        if (model->origin != origin) {
            survey::moveLightsAndCameras(loaded, model->origin - origin);
            model = derivedModel(model, hashValues(&origin, 1, 0), assets,
                                 [&](Model& moved) { survey::moveModel(moved, origin); });
        }
        if (origin != glm::dvec3(0)) loaded.notes.push_back(located({model->file}, subtractionNote(origin)));
    }
    survey::warnIfCoarse(*model, survey::reachOf(model->bounds), "export it nearer the origin", loaded.warnings);
}

std::optional<glm::dvec3> sceneOrigin(const Scene& scene) {
    std::optional<glm::dvec3> origin;
    for (const Node& object : scene.nodes) {
        const Model* model = survey::modelOf(object);
        if (model == nullptr) continue;
        if (model->origin != glm::dvec3(0)) return model->origin;
        if (surveyOrigin(model->bounds) != glm::dvec3(0)) origin = glm::dvec3(0);
    }
    return origin;
}

bool isInSurveyCoordinates(const LoadedScene& loaded) {
    const double distance = survey::reachOf(survey::offsetInScene(loaded.scene));
    if (distance == 0) return false;
    // An object that is placed back at the origin by hand now lies as far on the other side.
    bool isFar = !loaded.wantsCamera && survey::reachOf(loaded.scene.camera.lookAt) > distance / 2;
    forEachObject(loaded.scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const Aabb bounds = transformBounds(world.matrix(), shapeBounds(object.shape));
        isFar = isFar ||
                (!bounds.empty() && survey::reachOf(glm::clamp(vec3(0), bounds.lower, bounds.upper)) > distance / 2);
    });
    return isFar;
}

vec3 scenePoint(const Scene& scene, vec3 given) {
    const glm::dvec3 moved = glm::dvec3(given) - survey::offsetInScene(scene);
    return glm::length(moved) < glm::length(glm::dvec3(given)) ? vec3(moved) : given;
}

}  // namespace raywalk
