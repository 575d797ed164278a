#include "viewer/studio/material_library.h"

#include <algorithm>

// Metals have their measured reflectance at normal incidence (Hoffman 2013), and glasses their real index. The rest was
// set by eye.
namespace raywalk {
namespace {

constexpr float kFigureSize = 0.22f;  // Of a pattern.
constexpr float kCloudiness = 14;     // The scattering coefficient of the cloudiest channel.

Material surface(const char* name, vec3 color, const PbrSurface& pbr) {
    return {.name = name, .kind = MaterialKind::Pbr, .color = color, .pbr = pbr};
}

Material metal(const char* name, vec3 color, float roughness, float anisotropy = 0) {
    return surface(name, color, {.metallic = 1, .roughness = roughness, .anisotropy = anisotropy});
}

Material glass(const char* name, float ior, vec3 tint, float roughness = 0) {
    Material material = surface(name, vec3(1), {.roughness = roughness, .transmission = 1});
    material.ior = ior;
    material.attenuationColor = tint;
    return material;
}

Material carPaint(const char* name, vec3 color, float metallic) {
    return surface(name, color,
                   {.metallic = metallic, .roughness = 0.42f, .clearcoat = 1, .clearcoatRoughness = 0.02f});
}

Material patterned(Material material, PatternKind kind, vec3 color, float size) {
    material.pattern = {.kind = kind, .color = color, .size = vec3(size * kFigureSize)};
    return material;
}

Material wood(const char* name, vec3 early, vec3 late, float varnish) {
    return patterned(surface(name, early, {.roughness = 0.55f, .clearcoat = varnish, .clearcoatRoughness = 0.15f}),
                     PatternKind::Grain, late, 1);
}

Material cloth(const char* name, vec3 color, vec3 sheen, float sheenRoughness) {
    return surface(name, color,
                   {.roughness = 1, .specular = 0.1f, .sheenColor = sheen, .sheenRoughness = sheenRoughness});
}

// Part of the light is reflected at the surface, as Whitted's single scattering alone would leave it dark.
Material waxy(const char* name, vec3 color, vec3 inside, float roughness) {
    Material material = surface(name, color, {.roughness = roughness, .transmission = 0.3f});
    material.ior = 1.45f;
    material.attenuationColor = inside;
    material.scattering = vec3(kCloudiness);
    return material;
}

std::vector<Material> makeMaterialLibrary() {
    using enum PatternKind;
    Material diamond = glass("Diamond", 2.42f, vec3(1));
    diamond.pbr.dispersion = 0.36f;
    return {
        glass("Clear glass", 1.5f, vec3(1)),
        glass("Frosted glass", 1.5f, vec3(1), 0.32f),
        glass("Green glass", 1.5f, {0.2f, 0.72f, 0.28f}),
        glass("Amber glass", 1.5f, {0.9f, 0.38f, 0.05f}),
        glass("Water", 1.333f, {0.78f, 0.93f, 0.98f}),
        diamond,
        metal("Chrome", {0.66f, 0.68f, 0.7f}, 0.02f),
        metal("Brushed steel", {0.56f, 0.57f, 0.58f}, 0.3f, 0.8f),
        metal("Aluminium", {0.91f, 0.92f, 0.92f}, 0.42f),
        metal("Gold", {1.0f, 0.77f, 0.34f}, 0.14f),
        metal("Copper", {0.95f, 0.58f, 0.42f}, 0.22f),
        metal("Brushed brass", {0.89f, 0.72f, 0.36f}, 0.32f, 0.7f),
        carPaint("Red car paint", {0.5f, 0.006f, 0.012f}, 0.45f),
        carPaint("Blue car paint", {0.015f, 0.09f, 0.48f}, 0.7f),
        carPaint("Black car paint", vec3(0.012f), 0.3f),
        surface("Porcelain", {0.86f, 0.86f, 0.83f}, {.roughness = 0.06f}),
        surface("White plastic", vec3(0.8f), {.roughness = 0.32f}),
        surface("Black plastic", vec3(0.02f), {.roughness = 0.32f}),
        surface("Orange plastic", {0.85f, 0.2f, 0.012f}, {.roughness = 0.18f}),
        surface("Teal plastic", {0.01f, 0.33f, 0.38f}, {.roughness = 0.5f}),
        surface("Rubber", vec3(0.035f), {.roughness = 0.8f, .specular = 0.6f}),
        wood("Oak", {0.52f, 0.31f, 0.13f}, {0.25f, 0.12f, 0.04f}, 0.3f),
        wood("Walnut", {0.2f, 0.085f, 0.035f}, {0.045f, 0.018f, 0.008f}, 0.8f),
        wood("Pine", {0.76f, 0.56f, 0.3f}, {0.46f, 0.23f, 0.075f}, 0),
        patterned(surface("White marble", {0.84f, 0.83f, 0.8f}, {.roughness = 0.1f}), Veins, {0.2f, 0.21f, 0.24f},
                  1.2f),
        patterned(surface("Black marble", vec3(0.012f), {.roughness = 0.08f}), Veins, {0.5f, 0.42f, 0.3f}, 1.5f),
        patterned(surface("Granite", {0.46f, 0.4f, 0.38f}, {.roughness = 0.3f}), Speckle, vec3(0.07f), 0.12f),
        patterned(surface("Concrete", {0.44f, 0.43f, 0.4f}, {.roughness = 0.95f}), Speckle, {0.36f, 0.35f, 0.33f},
                  0.4f),
        surface("Terracotta", {0.5f, 0.17f, 0.075f}, {.roughness = 0.9f, .specular = 0.4f}),
        cloth("Velvet", {0.11f, 0.004f, 0.025f}, {0.85f, 0.15f, 0.28f}, 0.4f),
        patterned(cloth("Linen", {0.6f, 0.54f, 0.42f}, vec3(0.35f), 0.7f), Speckle, {0.48f, 0.42f, 0.31f}, 0.05f),
        waxy("Wax", {0.92f, 0.78f, 0.48f}, {0.95f, 0.7f, 0.3f}, 0.35f),
    };
}

}  // namespace

std::span<const Material> materialLibrary() {
    static const std::vector<Material> library = makeMaterialLibrary();
    return library;
}

Material scaledMaterial(Material material, float factor) {
    if (material.pattern.kind != PatternKind::None) {
        material.pattern.size *= factor;
        material.pattern.offset *= factor;
        material.pattern.width *= material.pattern.kind == PatternKind::Edges ? factor : 1;
    }
    if (material.attenuationColor != vec3(1)) material.attenuationDistance *= factor;
    material.scattering /= factor;
    material.absorption /= factor;
    return material;
}

float suitedSize(const Material& material) {
    const auto largest = [](vec3 value) { return std::max({value.x, value.y, value.z}); };
    const Pattern& pattern = material.pattern;
    const bool hasCells = pattern.isNoise() || (pattern.kind > PatternKind::None && pattern.kind <= PatternKind::Brick);
    float size = material.attenuationColor != vec3(1) ? material.attenuationDistance : 1;
    if (hasCells) size = largest(glm::abs(pattern.size)) / kFigureSize * (pattern.kind == PatternKind::Speckle ? 8 : 1);
    if (const float density = largest(material.scattering + material.absorption); density > 0)
        size = (material.kind == MaterialKind::Medium ? 2 : kCloudiness) / density;
    return std::clamp(size, 1e-6f, 1e6f);
}

}  // namespace raywalk
