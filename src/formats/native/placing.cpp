#include "formats/native/placing.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/limits.h"

namespace raywalk::native {
namespace {

// The angles of Rz Ry Rx.
vec3 degreesOfRotation(const glm::dmat3& rotation) {
    const double level = std::hypot(rotation[0].x, rotation[0].y);
    const double pitch = std::atan2(-rotation[0].z, level);
    if (level < 1e-5) return glm::degrees(glm::dvec3(std::atan2(-rotation[2].y, rotation[1].y), pitch, 0));
    return glm::degrees(
        glm::dvec3(std::atan2(rotation[1].z, rotation[2].z), pitch, std::atan2(rotation[0].y, rotation[0].x)));
}

// A wall's blocks count too, since each becomes triangles.
std::size_t instancesOf(const Object& object) {
    if (const auto* grid = std::get_if<WallGrid>(&object.shape)) {
        std::size_t blocks = 0;
        for (const std::string& row : grid->rows) blocks += std::size_t(std::ranges::count(row, grid->wall));
        return std::max<std::size_t>(blocks, 1);
    }
    const ModelUse* const use = std::get_if<ModelUse>(&object.shape);
    return use != nullptr ? std::max<std::size_t>(use->model->parts.size(), 1) : 1;
}

std::size_t bytesOf(const Object& object) {
    std::size_t bytes = sizeof(Object) + object.name.size();
    if (const auto* use = std::get_if<ModelUse>(&object.shape)) bytes += use->materials.size() * sizeof(std::uint32_t);
    if (const auto* grid = std::get_if<WallGrid>(&object.shape)) {
        for (const std::string& row : grid->rows) bytes += sizeof(std::string) + row.size();
    }
    return bytes;
}

void checkInstances(std::size_t count, const JsonNode& node) {
    if (count <= limits::kInstances) return;
    node.fail(fmt::format("the scene expands to more than {} instances", limits::kInstances));
}

// The index of the first.
std::uint32_t placeMaterials(const LoadedScene& included, const JsonNode& node, Reading& reading) {
    Scene& scene = reading.loaded.scene;
    const auto [entry, isNew] = reading.firstMaterials.try_emplace(&included, std::uint32_t(scene.materials.size()));
    if (!isNew) return entry->second;
    const Location where = node.where();
    for (Material material : included.scene.materials) {
        reading.context.countCopy(sizeof(Material) + material.name.size() + material.maps.size() * sizeof(TextureMap),
                                  where);
        if (material.pattern.wave >= 0) material.pattern.wave += int(scene.waves.size());
        scene.materials.push_back(std::move(material));
    }
    scene.waves.insert(scene.waves.end(), included.scene.waves.begin(), included.scene.waves.end());
    if (scene.waves.size() > limits::kWaves) node.fail(fmt::format("more than {} waves", limits::kWaves));
    return entry->second;
}

void placeLights(const Scene& included, const Transform& transform, const JsonNode& node, Reading& reading) {
    std::vector<Light>& lights = reading.loaded.scene.lights;
    if (lights.size() + included.lights.size() > limits::kLights)
        node.fail(fmt::format("more than {} lights", limits::kLights));
    const mat4 matrix = transform.matrix();
    const vec3 sides = glm::abs(transform.scale);
    const float size = std::max({sides.x, sides.y, sides.z});
    const Location where = node.where();
    for (Light light : included.lights) {
        reading.context.countCopy(sizeof(Light) + light.name.size(), where);
        light.position = transformPoint(matrix, light.position);
        light.direction = mat3(matrix) * light.direction / size;
        // So that the scene is lit the same at any size.
        light.radius *= size;
        light.range *= size;
        light.attenuation /= vec3(1, size, size * size);
        if (!(glm::length(light.position + light.attenuation + light.radius + light.range) < kInfinity)) {
            node.fail("this scale takes a light out of range");
        }
        lights.push_back(std::move(light));
    }
}

}  // namespace

Transform combined(const Transform& outer, const Transform& inner, const JsonNode& node) {
    if (outer == Transform{}) return inner;
    const vec3 translation = transformPoint(outer.matrix(), inner.translation);
    if (inner.rotationDegrees == vec3(0)) return {translation, outer.rotationDegrees, outer.scale * inner.scale};

    const glm::dmat3 product = glm::dmat3(mat3(outer.matrix())) * glm::dmat3(mat3(inner.matrix()));
    glm::dvec3 scale(glm::length(product[0]), glm::length(product[1]), glm::length(product[2]));
    if (glm::determinant(product) < 0) scale.x = -scale.x;
    const glm::dmat3 rotation(product[0] / scale.x, product[1] / scale.y, product[2] / scale.z);
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(glm::dot(rotation[axis], rotation[(axis + 1) % 3])) < 1e-4)) {
            node.fail("this is rotated within a group that is scaled unevenly, which would shear it");
        }
    }
    return {translation, degreesOfRotation(rotation), scale};
}

void placeObject(Object object, const JsonNode& node, Reading& reading) {
    checkInstances(reading.instances += instancesOf(object), node);
    // Shapes are made of sums of coordinates, so they may reach a little beyond the limit on one.
    const auto inRange = [](vec3 point) {
        return glm::all(glm::lessThanEqual(glm::abs(point), vec3(8 * limits::kCoordinate)));
    };
    const Aabb own = shapeBounds(object.shape);
    const Aabb bounds = object.transform == Transform{} ? own : transformBounds(object.transform.matrix(), own);
    if (!inRange(object.transform.translation) || !inRange(object.transform.scale) ||
        !(own.empty() || (inRange(bounds.lower) && inRange(bounds.upper)))) {
        node.fail(fmt::format("this object reaches past the limit of {:g}", limits::kCoordinate));
    }
    reading.loaded.scene.objects.push_back(std::move(object));
}

void placeScene(const JsonNode& node, const Placing& placing, Reading& reading) {
    const LoadedScene& included = reading.context.include(reading.file(node.at("file")), node.where(), reading.loaded);
    std::size_t bytes = 0;
    std::size_t instances = reading.instances;
    for (const Object& object : included.scene.objects) {
        bytes += bytesOf(object);
        instances += instancesOf(object);
    }
    checkInstances(instances, node);
    reading.context.countCopy(bytes, node.where());

    const std::uint32_t firstMaterial = placing.material ? 0 : placeMaterials(included, node, reading);
    placeLights(included.scene, placing.transform, node, reading);
    for (Object object : included.scene.objects) {
        object.transform = combined(placing.transform, object.transform, node);
        object.material = placing.material.value_or(object.material + firstMaterial);
        if (ModelUse* const use = std::get_if<ModelUse>(&object.shape)) {
            if (placing.material) use->materials.clear();
            for (std::uint32_t& material : use->materials) material += firstMaterial;
        }
        placeObject(std::move(object), node, reading);
    }
}

}  // namespace raywalk::native
