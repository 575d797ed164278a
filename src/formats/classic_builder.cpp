#include "formats/classic_builder.h"

#include <functional>

#include <fmt/core.h>

#include "core/limits.h"

namespace raywalk {
namespace {

constexpr std::uint32_t kNoSlot = ~0U;

std::size_t materialHash(const Material& material) {
    const ClassicSurface& surface = material.classic;
    const Pattern& pattern = material.pattern;
    std::size_t hash = 0;
    const auto mix = [&hash](auto value) { hash = hash * 1'000'003 + std::hash<decltype(value)>{}(value); };
    for (const vec3 color :
         {material.color, material.emission, surface.highlight, surface.mirror, surface.transmit, pattern.color}) {
        for (int channel = 0; channel < 3; ++channel) mix(color[channel]);
    }
    for (const float value :
         {material.ior, surface.diffuseWeight, surface.ambientWeight, surface.shininess, surface.normalJitter}) {
        mix(value);
    }
    for (const TextureMap& map : material.maps) mix(map.image.get());
    mix(pattern.kind);
    return hash;
}

}  // namespace

ClassicBuilder::ClassicBuilder(Scene& scene, std::filesystem::path file) : scene_(scene), file_(std::move(file)) {
    scene.settings.samples = 1;
    scene.settings.transfer = Transfer::Linear;
    scene.rules.emittersLight = false;
    scene.rules.filtersPatterns = false;
}

std::uint32_t ClassicBuilder::material(const Material& wanted) {
    const std::size_t hash = materialHash(wanted);
    for (auto [entry, end] = materialsByHash_.equal_range(hash); entry != end; ++entry) {
        if (scene_.materials[entry->second] == wanted) return entry->second;
    }
    const auto index = std::uint32_t(scene_.materials.size());
    scene_.materials.push_back(wanted);
    materialsByHash_.emplace(hash, index);
    return index;
}

void ClassicBuilder::addShape(Shape shape, std::uint32_t material, std::size_t line) {
    if (scene_.nodes.size() + 1 == limits::kInstances) {  // The triangles become one more.
        throw InputError({file_, line}, fmt::format("too many shapes; the limit is {}", limits::kInstances));
    }
    countPrimitive(line);
    scene_.nodes.push_back({.shape = std::move(shape), .material = material});
}

void ClassicBuilder::addLight(const Light& light, std::size_t line) {
    if (scene_.lights.size() == limits::kLights) {
        throw InputError({file_, line}, fmt::format("too many lights; the limit is {}", limits::kLights));
    }
    scene_.lights.push_back(light);
}

void ClassicBuilder::addTriangle(uvec3 corners, std::uint32_t material, std::size_t line) {
    countPrimitive(line);
    if (material >= slotOfMaterial_.size()) slotOfMaterial_.resize(material + 1, kNoSlot);
    if (slotOfMaterial_[material] == kNoSlot) {
        slotOfMaterial_[material] = std::uint32_t(materialOfSlot_.size());
        materialOfSlot_.push_back(material);
    }
    if (materialOfSlot_.size() > 1) {
        mesh_.slots.resize(mesh_.triangles.size());
        mesh_.slots.push_back(slotOfMaterial_[material]);
    }
    mesh_.triangles.push_back(corners);
}

void ClassicBuilder::finish(LoadContext& context) {
    if (scene_.materials.empty()) scene_.materials.push_back({});
    if (mesh_.triangles.empty()) return;
    if (!mesh_.normals.empty()) mesh_.normals.resize(mesh_.positions.size(), vec3(0));
    if (!mesh_.uvs.empty()) mesh_.uvs.resize(mesh_.positions.size(), vec2(0));
    scene_.nodes.push_back({.name = "triangles",
                            .shape = ModelUse{context.reused(makeModel(std::move(mesh_))), materialOfSlot_},
                            .material = materialOfSlot_.front()});
}

void ClassicBuilder::countPrimitive(std::size_t line) {
    if (++primitives_ > limits::kPrimitives) {
        throw InputError({file_, line},
                         fmt::format("too many shapes and triangles; the limit is {}", limits::kPrimitives));
    }
}

Light classicLight(LightSource source, vec3 color) {
    if (Falloff* const falloff = falloffOf(source)) falloff->attenuation = {1, 0, 0};
    return {.source = source, .color = color, .intensity = kPi};
}

}  // namespace raywalk
