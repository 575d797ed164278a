#include "scene/graph/edits.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>
#include <glm/ext/matrix_transform.hpp>

#include "scene/graph/tree.h"

namespace raywalk {
namespace {

vec3 shapePivot(const Shape& shape) {
    if (const auto* plane = std::get_if<Plane>(&shape)) return plane->point;
    const Aabb bounds = shapeBounds(shape);
    return bounds.empty() ? vec3(0) : bounds.center();
}

Transform keepingPivot(const Node& object, Transform changed) {
    changed.translation += objectPivot(object) - transformPoint(changed.matrix(), shapePivot(object.shape));
    return changed;
}

// "Ball", then "Ball 2" and "Ball 3", also from "Ball 2".
template <typename Item>
std::string freeName(const Collection<Item>& items, std::string_view wanted) {
    std::unordered_set<std::string_view> taken;
    for (const Item& item : items) taken.insert(item.name);
    const std::size_t space = wanted.find_last_not_of("0123456789");
    const std::string_view stem = space != wanted.npos && wanted[space] == ' ' ? wanted.substr(0, space) : wanted;
    std::string name(wanted);
    for (int number = 2; taken.contains(name); ++number) name = fmt::format("{} {}", stem, number);
    return name;
}

template <typename Item>
void addCopy(Collection<Item>& items, Item copy) {
    if (!copy.name.empty()) copy.name = freeName(items, copy.name);
    items.push_back(std::move(copy));
}

}  // namespace

std::string objectLabel(const Scene& scene, std::size_t index) {
    const Node& object = scene.nodes[index];
    if (!object.name.empty()) return object.name;
    const auto* use = std::get_if<ModelUse>(&object.shape);
    const bool hasFile = use && !use->model->file.empty();
    return fmt::format("{} {}", hasFile ? use->model->file.stem().string() : shapeName(object.shape), index);
}

std::string lightLabel(const Scene& scene, std::size_t index) {
    const Light& light = scene.lights[index];
    return light.name.empty() ? fmt::format("{} light {}", sourceName(light.source), index) : light.name;
}

std::string materialLabel(const Scene& scene, std::size_t index) {
    const std::string& name = scene.materials[index].name;
    return name.empty() ? fmt::format("Material {}", index) : name;
}

vec3 objectPivot(const Node& object) {
    return transformPoint(object.transform.matrix(), shapePivot(object.shape));
}

mat3 objectAxes(const Node& object) {
    return object.transform.rotation.matrix();
}

Transform turnedAboutPivot(const Node& object, vec3 unitAxis, float radians) {
    if (radians == 0) return object.transform;
    Transform turned = object.transform;
    turned.rotation = Rotation::fromAxes(mat3(glm::rotate(mat4(1), radians, unitAxis)) * objectAxes(object));
    return keepingPivot(object, turned);
}

Transform scaledAboutPivot(const Node& object, vec3 factors) {
    Transform scaled = object.transform;
    scaled.scale *= factors;
    return keepingPivot(object, scaled);
}

vec3 lightMarker(const Light& light, const Aabb& sceneBounds) {
    if (light.isPlaced() || light.direction == vec3(0)) return light.position;
    if (sceneBounds.empty()) return -glm::normalize(light.direction);
    return sceneBounds.center() - 0.3f * glm::length(sceneBounds.extent()) * glm::normalize(light.direction);
}

void moveLightMarker(Light& light, vec3 marker, const Aabb& sceneBounds) {
    if (light.isPlaced()) {
        light.position = marker;
    } else if (const vec3 way = (sceneBounds.empty() ? vec3(0) : sceneBounds.center()) - marker; glm::length(way) > 0) {
        light.direction = glm::normalize(way);
    }
}

mat3 lightAxes(const Light& light) {
    const CameraAxes axes = cameraAxes({.eye = vec3(0), .lookAt = light.direction});
    return {-axes.right, axes.up, axes.forward};
}

void turnScene(Scene& scene, float degrees) {
    const Transform turn{.rotation = Rotation::fromDegrees({degrees, 0, 0})};
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].depth > 0) continue;
        Transform& own = scene.nodes.edit(index).transform;
        own = own == Transform{} ? turn : combined(turn, own);
    }
    const auto turnAll = [matrix = turn.rotation.matrix()](auto&... vectors) { ((vectors = matrix * vectors), ...); };
    for (std::size_t index = 0; index < scene.lights.size(); ++index) {
        Light& light = scene.lights.edit(index);
        turnAll(light.position, light.direction);
    }
    for (Clip& clip : scene.includedClips) {
        for (Channel& channel : clip.channels) {
            if (channel.target == Channel::Target::Light && (channel.key == "position" || channel.key == "direction"))
                channel = withMappedKeys(channel, glm::dmat3(turn.rotation.matrix()));
        }
    }
    const auto turnView = [&](auto& view) { turnAll(view.eye, view.lookAt, view.up); };
    turnView(scene.camera);
    for (Bookmark& bookmark : scene.bookmarks) turnView(bookmark.camera);
    for (CameraKey& key : scene.cameraPath.keys) turnView(key);
}

void addModel(Scene& scene, const Scene& file, vec3 offset) {
    const auto first = std::uint32_t(scene.materials.size());
    for (const Material& material : file.materials) scene.materials.push_back(material);
    Node object = file.nodes.at(0);
    auto& use = std::get<ModelUse>(object.shape);
    if (use.materials.empty()) use.materials.assign(use.model->slotCount, object.material);
    shiftMaterials(use, first);
    use.firstVariantMaterial.reset();
    object.transform.translation += offset;
    addCopy(scene.nodes, std::move(object));
}

std::string freeMaterialName(const Scene& scene, std::string_view wanted) {
    return freeName(scene.materials, wanted);
}

void addPlainMaterial(Scene& scene, std::string_view name) {
    scene.materials.push_back({.name = freeName(scene.materials, name), .kind = MaterialKind::Pbr});
}

void addObject(Scene& scene, Shape shape, std::string_view name, vec3 position, float size) {
    addPlainMaterial(scene, name);
    scene.nodes.push_back({.name = freeName(scene.nodes, name),
                           .shape = std::move(shape),
                           .transform = {.translation = position, .scale = vec3(size)},
                           .material = std::uint32_t(scene.materials.size() - 1)});
}

void addLight(Scene& scene, const LightSource& source, vec3 position, vec3 target) {
    const float distance = glm::distance(position, target);
    Light light{.name = freeName(scene.lights, std::string(sourceName(source)) + " light"), .source = source};
    light.position = position;
    if (distance > 0) {
        light.direction = (target - position) / distance;
        if (auto* ball = std::get_if<BallLight>(&light.source)) ball->radius = distance / 10;
        if (auto* area = std::get_if<AreaLight>(&light.source)) area->size = vec2(distance / 2);
    }
    scene.lights.push_back(std::move(light));
}

void duplicateObject(Scene& scene, std::size_t index, vec3 offset) {
    Node copy = inWorld(scene.nodes, index);
    copy.transform.translation += offset;
    addCopy(scene.nodes, std::move(copy));
}

void duplicateLight(Scene& scene, std::size_t index, vec3 offset) {
    Light copy = scene.lights[index];
    copy.position += offset;
    addCopy(scene.lights, std::move(copy));
}

void duplicateMaterial(Scene& scene, std::size_t index) {
    addCopy(scene.materials, scene.materials[index]);
}

}  // namespace raywalk
