#include "viewer/studio/placing.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/setup/looks.h"
#include "scene/graph/edits.h"
#include "scene/graph/part_tree.h"
#include "viewer/studio/material_library.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/selected_parts.h"
#include "viewer/studio/views.h"

namespace raywalk {
namespace {

constexpr float kLevelCosine = 0.7f;   // Things stand on what is no steeper.
constexpr float kSceneryFactor = 4;    // What is so many times as wide as a new shape is scenery, to stand on or in.
constexpr float kNewLampWhite = 0.3f;  // What a new lamp adds to the nearest white surface.
constexpr int kFootprintRays = 24;     // Along each side of a thing that is dropped.

// 1, 2 or 5 times a power of ten.
float roundSize(float size) {
    const float power = std::pow(10.0f, std::floor(std::log10(size)));
    const float digit = size / power;
    return power * (digit < 1.5f ? 1.0f : digit < 3.2f ? 2.0f : digit < 7 ? 5.0f : 10.0f);
}

vec3 snapped(vec3 point, float step) {
    return vec3(glm::round(glm::dvec3(point) / double(step)) * double(step)) + 0.0f;  // The sum makes -0 a plain 0.
}

bool isScenery(const Aabb& bounds, float size) {
    return bounds.empty() || std::max(bounds.extent().x, bounds.extent().z) > kSceneryFactor * size;
}

// The world's x or z, whichever runs more across the picture, towards its right.
vec3 acrossView(const Camera& camera) {
    const vec3 right = cameraAxes(camera).right;
    return std::abs(right.x) >= std::abs(right.z) ? vec3(std::copysign(1.0f, right.x), 0, 0)
                                                  : vec3(0, 0, std::copysign(1.0f, right.z));
}

struct Spot {
    vec3 point;  // On what things stand on.
    float size;  // Of a thing that looks right there.
};

Spot spotInView(Studio& studio) {
    const Camera& camera = studio.scene().camera;
    const auto spotAt = [&](vec3 point) {
        const float height = viewHeightAt(camera, studio.scene().settings.size, glm::distance(camera.eye, point));
        return Spot{point, roundSize(std::clamp(height / 5, 1e-6f, 1e9f))};
    };
    const auto hit = surfaceInMiddle(studio);
    if (hit && hit->normal.y > kLevelCosine &&
        !std::holds_alternative<Plane>(studio.scene().nodes[hit->object].shape) &&
        isScenery(objectBounds(inWorld(studio.scene().nodes, hit->object)), spotAt(hit->position).size))
        return spotAt(hit->position);
    // Under the camera's target, unless that lies in or behind a wall.
    vec3 point = camera.lookAt;
    if (hit && hit->distance < glm::distance(camera.eye, point) &&
        isScenery(objectBounds(inWorld(studio.scene().nodes, hit->object)), spotAt(hit->position).size))
        point = hit->position + spotAt(hit->position).size * vec3(1, 0, 1) * hit->normal;
    point.y = floorLevel(studio);
    return spotAt(point);
}

// The first free place of a few rows across the view, from its middle outwards.
vec3 freePlace(const Scene& scene, const Spot& spot) {
    std::vector<Aabb> taken;
    forEachObject(scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const Aabb bounds = transformBounds(world.matrix(), shapeBounds(object.shape));
        if (!object.hidden && !bounds.empty() && !isScenery(bounds, 1.5f * spot.size)) taken.push_back(bounds);
    });
    vec3 middle = snapped(spot.point, spot.size / 2);
    middle.y = spot.point.y;
    const vec3 across = 1.5f * spot.size * acrossView(scene.camera);
    const vec3 back = glm::cross(vec3(0, 1, 0), across);
    for (const float row : {0.0f, 1.0f, -1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f}) {
        for (const float column : {0.0f, 1.0f, -1.0f}) {
            const vec3 place = middle + column * across + row * back;
            const Aabb own = Aabb::around(place + vec3(0, spot.size / 2, 0), spot.size * vec3(0.55f, 0.51f, 0.55f));
            const auto overlaps = [&](const Aabb& other) {
                return glm::all(glm::lessThan(own.lower, other.upper)) &&
                       glm::all(glm::lessThan(other.lower, own.upper));
            };
            if (std::ranges::none_of(taken, overlaps)) return place + 0.0f;
        }
    }
    return middle;
}

std::optional<float> planeLevel(const Scene& scene) {
    std::optional<float> level;
    forEachObject(scene.nodes, [&](std::size_t, const Node& object, const Transform& world) {
        const auto* plane = std::get_if<Plane>(&object.shape);
        if (plane == nullptr || object.hidden) return;
        const vec3 normal = glm::normalize(glm::inverse(glm::transpose(mat3(world.matrix()))) * plane->normal);
        const float height = transformPoint(world.matrix(), plane->point).y;
        if (std::abs(normal.y) > 0.9999f && height < scene.camera.eye.y)
            level = std::max(level.value_or(height), height);
    });
    return level;
}

// A probe's floor lies a little below its lowest point.
float lowestPoint(const SceneProbe& probe, const Aabb& bounds) {
    const float margin = 1.01e-4f * glm::length(bounds.extent()) + 2e-6f * std::abs(bounds.lower.y);
    return std::max(probe.floorHeight() + (probe.floorHeight() > bounds.lower.y ? margin : 0), bounds.lower.y);
}

bool isUsedElsewhere(const Scene& scene, std::uint32_t material, std::size_t user) {
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        const auto* use = std::get_if<ModelUse>(&node.shape);
        if (index == user || node.isGroup()) continue;
        if (node.slotMaterials().empty() ? node.material == material : std::ranges::count(use->materials, material) > 0)
            return true;
        if (use && std::ranges::count(use->parts, material, &PartOverride::material) > 0) return true;
    }
    return false;
}

}  // namespace

LoadedScene newScene() {
    Scene scene{.camera = {.eye = {-2.5f, 3.5f, 6.5f}, .lookAt = {0, 0.5f, 0}, .fovDegrees = 35},
                .materials = {{.name = "Floor",
                               .kind = MaterialKind::Pbr,
                               .color = {0.3f, 0.315f, 0.35f},
                               .pbr = {.roughness = 0.9f}}},
                .nodes = {{.name = "Floor", .shape = Plane{}}},
                .unit = LengthUnit::Metre,
                .navigation = {.mode = MoveMode::Orbit}};
    stageInStudio(scene.settings);
    scene.settings.floor = false;  // A real one gives glass something to show, and stays put when a thing is lifted.
    applyLook(scene, allLooks().front());
    return {.scene = std::move(scene)};
}

float floorLevel(Studio& studio) {
    if (const auto level = planeLevel(studio.scene())) return *level;
    return studio.bounds().empty() ? 0 : lowestPoint(studio.navigator().probe(), studio.bounds());
}

void addShapeInView(Studio& studio, Shape shape, std::string_view name) {
    const Spot spot = spotInView(studio);
    const bool endless = std::holds_alternative<Plane>(shape);
    vec3 position = endless ? vec3(0, floorLevel(studio), 0) : freePlace(studio.scene(), spot);
    // A flat shape in the floor's own plane would flicker.
    if (!endless) position.y += spot.size * std::max(-shapeBounds(shape).lower.y, 0.001f);
    Scene& scene = studio.document.edit(fmt::format("Add {}", name));
    addObject(scene, std::move(shape), name, position, endless ? 1 : spot.size);
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
}

void addFog(Studio& studio) {
    Aabb bounds = studio.bounds();
    if (bounds.empty()) bounds = Aabb::around(spotInView(studio).point, vec3(1));
    const float size = std::max(glm::length(bounds.extent()), 1e-3f);
    // A little larger than the scene, and high enough to hold beams over a flat one.
    const vec3 half = glm::max(bounds.extent() / 2.0f + 0.02f * size, 0.15f * size);
    Scene& scene = studio.document.edit("Add fog");
    addObject(scene, Box{-half, half}, "Fog", bounds.center(), 1);
    Material& fog = scene.materials.edit(scene.materials.size() - 1);
    fog.kind = MaterialKind::Medium;
    fog.scattering = vec3(0.6f / size);  // A ray across it all keeps about half its light.
    fog.scatteringAnisotropy = 0.3f;
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
}

void addLightInView(Studio& studio, const LightSource& source) {
    if (!hasRoomForLight(studio)) return;
    const Spot spot = spotInView(studio);
    const Camera& camera = studio.scene().camera;
    const CameraAxes axes = cameraAxes(camera);
    // Above the middle, towards the camera and to its left, as a key light stands.
    const vec3 target = surfaceInMiddle(studio).value_or(ProbeHit{.position = camera.lookAt}).position;
    const float distance = glm::distance(camera.eye, target);
    const float height = viewHeightAt(camera, studio.scene().settings.size, distance);
    vec3 position =
        snapped(target + 0.23f * height * axes.up - 0.25f * distance * axes.forward - 0.2f * height * axes.right,
                spot.size / 10);
    const SceneProbe& probe = studio.navigator().probe();
    float nearest = glm::distance(position, target);
    for (int neighbor = 0; neighbor < 27; ++neighbor) {
        const vec3 way = glm::ivec3(neighbor % 3, neighbor / 3 % 3, neighbor / 9) - 1;
        const auto hit = way == vec3(0) ? std::nullopt : probe.cast(position, glm::normalize(way), nearest);
        if (hit) nearest = std::max(hit->distance, 0.5f * glm::distance(position, target));
    }
    Scene& scene = studio.document.edit("Add light");
    addLight(scene, source, position, target);
    Light& light = scene.lights.edit(scene.lights.size() - 1);
    const float intensity =
        kNewLampWhite * kPi * std::exp2(-scene.settings.exposureStops) * (light.isPlaced() ? nearest * nearest : 1);
    if (intensity > 0) light.intensity = snapped(vec3(intensity), roundSize(intensity / 20)).x;
    studio.select({Selection::Kind::Light, scene.lights.size() - 1});
}

void addModelBeside(Studio& studio, LoadedScene file) {
    standPrintUp(file);
    if (const auto unit = studio.scene().unit; unit && file.scene.unit && unit != file.scene.unit) {
        Transform& own = file.scene.nodes.edit(0).transform;
        own = combined(
            {.scale = vec3(rowOf(kLengthUnits, *file.scene.unit).metres / rowOf(kLengthUnits, *unit).metres)}, own);
    }
    const Aabb there = studio.bounds();
    const Aabb own = sceneBounds(file.scene);
    vec3 offset(0);
    if (!own.empty() && !there.empty()) {
        const vec3 across = acrossView(studio.scene().camera);
        offset = there.center() - own.center() + 0.55f * (there.extent() + own.extent()) * across;
    }
    if (!own.empty() && (!there.empty() || planeLevel(studio.scene()))) offset.y = floorLevel(studio) - own.lower.y;
    Scene& scene = studio.document.edit("Add model");
    addModel(scene, file.scene, offset);
    studio.select({Selection::Kind::Object, scene.nodes.size() - 1});
    frameBounds(studio, studio.bounds(), cameraAxes(scene.camera).forward);
    std::ranges::copy(file.warnings, std::back_inserter(studio.notices.warnings));
}

void dropSelectionToFloor(Studio& studio) {
    const std::vector<ObjectPart> parts = studio.selectedParts();
    const Aabb bounds = boundsOfParts(studio.scene(), parts);
    if (bounds.empty()) return;
    Scene dropped = studio.scene();
    dropped.settings.section.reset();
    Scene rest = dropped;
    isolate(dropped, parts);
    setHidden(rest, parts, true);
    SceneProbe own;
    SceneProbe others;
    own.setScene(dropped);
    others.setScene(rest);

    const Aabb restBounds = sceneBounds(rest);
    const float floor = planeLevel(rest).value_or(restBounds.empty() ? 0 : lowestPoint(others, restBounds));
    float fall = lowestPoint(own, bounds) - floor;
    const float margin = 1e-3f * glm::length(bounds.extent());
    for (int ray = 0; ray < kFootprintRays * kFootprintRays; ++ray) {
        const vec2 place = (vec2(ray % kFootprintRays, ray / kFootprintRays) + 0.5f) / float(kFootprintRays);
        const vec3 below = glm::mix(bounds.lower, bounds.upper, vec3(place.x, 0, place.y)) - vec3(0, margin, 0);
        const auto underside = own.cast(below, {0, 1, 0});
        const auto support =
            underside ? others.cast(underside->position + vec3(0, margin, 0), {0, -1, 0}) : std::nullopt;
        if (support && support->distance - margin < fall - margin) fall = support->distance - margin;
    }
    const Collection<Node> before = studio.scene().nodes;
    moveParts(studio.document.edit("Drop to floor"), before, parts, {0, -fall, 0});
}

void assignMaterial(Studio& studio, std::span<const ObjectPart> parts, std::uint32_t material) {
    Scene& scene = studio.document.edit("Material");
    setMaterial(scene.nodes, parts, material);
    // A whole model takes it also on the parts that had been given another.
    for (const auto& [node, entry] : parts) {
        const auto* use = entry == kNoNode ? std::get_if<ModelUse>(&scene.nodes[node].shape) : nullptr;
        for (const PartOverride& part : use ? std::vector(use->parts) : std::vector<PartOverride>())
            setMaterial(scene.nodes, std::array{ObjectPart{node, part.entry}}, std::nullopt);
    }
    studio.material = material;
}

void paintParts(Studio& studio, std::span<const ObjectPart> parts, const Material& material) {
    if (parts.empty()) return;
    const Collection<Material>& materials = studio.scene().materials;
    Material fitted = material;
    if (std::ranges::count(materialLibrary(), material) > 0) {
        const Aabb bounds = boundsOfParts(studio.scene(), parts);
        const vec3 extent = bounds.empty() ? vec3(3 * spotInView(studio).size) : bounds.extent();
        // The mean of the two longer sides, so that a board's figure goes by its face.
        const float size = (extent.x + extent.y + extent.z - std::min({extent.x, extent.y, extent.z})) / 2;
        fitted = scaledMaterial(material, roundSize(std::clamp(size, 1e-6f, 1e6f)));
        if (fitted.pattern.isNoise() && !bounds.empty())
            fitted.pattern.offset = -snapped(bounds.center(), roundSize(std::clamp(size, 1e-6f, 1e6f)));
    }
    auto index = std::uint32_t(std::ranges::find(materials, fitted).index());
    if (index == materials.size()) {
        // A shape that was added brought a plain material, which would be left over.
        const Node& first = studio.scene().nodes[parts[0].node];
        const bool replaces = parts.size() == 1 && !std::holds_alternative<ModelUse>(first.shape) &&
                              materials[first.material] == Material{.name = first.name, .kind = MaterialKind::Pbr} &&
                              !isUsedElsewhere(studio.scene(), first.material, parts[0].node);
        if (replaces) index = first.material;
        Scene& scene = studio.document.edit("Material");
        fitted.name = freeMaterialName(scene, fitted.name);
        replaces ? scene.materials.set(index, fitted) : scene.materials.push_back(fitted);
    }
    assignMaterial(studio, parts, index);
}

}  // namespace raywalk
