#include "scene/validate.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "scene/animation/rig.h"

// The checks between a Scene and the packer, which trusts every index and number. Only the items whose revision differs
// from the last valid scene's are looked at, so an edit costs what it changes.
namespace raywalk {
namespace {

template <typename... Values>
bool allFinite(const Values&... values) {
    const auto finite = [](vec4 value) { return glm::all(glm::lessThan(glm::abs(value), vec4(kInfinity))); };
    return (finite(vec4(vec3(values), 0)) && ...);
}

void require(bool holds, const char* kind, std::size_t index, std::string_view fault) {
    if (!holds) throw InputError(fmt::format("{} {} {}", kind, index, fault));
}

void requireAtMost(std::size_t count, std::size_t limit, const char* what) {
    if (count > limit) throw InputError(fmt::format("the scene has {} {}; the limit is {}", count, what, limit));
}

constexpr std::string_view kNotFinite = "has a number that is not finite";

bool isWholeImage(const TextureImage& image) {
    const auto isWhole = [](const auto& pixels) {
        return !pixels.empty() && pixels.pixels.size() == pixels.size.area() &&
               std::max(pixels.size.width, pixels.size.height) <= limits::kTextureSide;
    };
    const auto fits = [](const auto& extra, const auto& base) {
        return extra.empty() || extra.pixels.size() == base.pixels.size();
    };
    if (!fits(image.lowBytes, image.ldr) || !fits(image.alpha, image.hdr)) return false;
    return image.hdr.empty() ? isWhole(image.ldr) : image.ldr.empty() && isWhole(image.hdr);
}

void validatePartOverrides(const Scene& scene, const ModelUse& use, std::size_t index) {
    std::size_t next = 0;
    for (const PartOverride& edit : use.parts) {
        require(edit.entry >= next && edit.entry < use.model->nodes.size() + use.model->submeshes.size(), "node", index,
                "changes a part that its model lacks");
        const mat4 matrix = edit.transform.matrix();
        require(allFinite(matrix[0], matrix[1], matrix[2], matrix[3]), "node", index, kNotFinite);
        require(!edit.material || *edit.material < scene.materials.size(), "node", index,
                "gives a part a material that is not there");
        next = edit.entry + 1;
    }
}

void validateNode(const Scene& scene, std::size_t index) {
    const Node& node = scene.nodes[index];
    const std::uint32_t deepest =
        index == 0 ? 0 : scene.nodes[index - 1].depth + (scene.nodes[index - 1].isGroup() ? 1 : 0);
    require(node.depth <= deepest, "node", index, "lies deeper than the groups before it");
    const mat4 matrix = node.transform.matrix();
    require(allFinite(matrix[0], matrix[1], matrix[2], matrix[3]), "node", index, kNotFinite);
    if (node.isGroup()) return;

    const auto* use = std::get_if<ModelUse>(&node.shape);
    require(!use || use->model, "node", index, "has no model");
    require(!use || !use->clip ||
                (use->model->rig && *use->clip < use->model->rig->clips.size() && allFinite(use->seconds)),
            "node", index, "has a clip that its model lacks");
    const Aabb bounds = use ? use->model->bounds : shapeBounds(node.shape);
    require(bounds.empty() || allFinite(bounds.lower, bounds.upper), "node", index, kNotFinite);
    require(!use || use->variant < std::max<std::size_t>(use->model->variants.size(), 1), "node", index,
            "has a variant that its model lacks");
    if (use) validatePartOverrides(scene, *use, index);
    const std::span<const std::uint32_t> bySlot = node.slotMaterials();
    require(bySlot.empty() || bySlot.size() >= use->model->slotCount, "node", index,
            "has fewer materials than its model has slots");
    const std::uint32_t last = bySlot.empty() ? node.material : std::ranges::max(bySlot);
    if (last < scene.materials.size()) return;
    throw InputError(
        fmt::format("node {} uses material {}, but there are {}, counted from 0", index, last, scene.materials.size()));
}

void validateMaterial(const Material& material, std::size_t index) {
    const ClassicSurface& classic = material.classic;
    const PbrSurface& pbr = material.pbr;
    require(
        allFinite(material.color, material.emission, material.ior, material.attenuationColor,
                  material.attenuationDistance, material.opacity, classic.highlight, classic.mirror, classic.transmit,
                  classic.shininess, pbr.metallic, pbr.roughness, pbr.transmission, pbr.clearcoatRoughness),
        "material", index, kNotFinite);
    require(allFinite(material.scattering, material.absorption), "material", index, kNotFinite);
    require(glm::all(glm::greaterThanEqual(glm::min(material.scattering, material.absorption), vec3(0))), "material",
            index, "has a negative coefficient of scattering or absorption");
    require(std::abs(material.scatteringAnisotropy) <= 1, "material", index, "has a g outside -1 to 1");
    for (const TextureMap& map : material.maps) {
        require(map.image && isWholeImage(*map.image), "material", index, "has a map without a whole image");
        require(allFinite(vec3(map.offset, map.rotationRadians), vec3(map.scale, map.strength)), "material", index,
                kNotFinite);
    }
}

std::size_t mediumCount(const Collection<Material>& materials) {
    std::set<std::array<float, 5>> media;
    for (const Material& material : materials) {
        const vec3 color = material.attenuationColor;
        if (material.enclosesMedium())
            media.insert(
                {material.ior, color.r, color.g, color.b, color == vec3(1) ? 0 : material.attenuationDistance});
    }
    return media.size();
}

}  // namespace

void validate(const Scene& scene, const Scene& valid) {
    requireAtMost(scene.nodes.size(), limits::kNodes, "nodes");
    requireAtMost(scene.materials.size(), limits::kMaterials, "materials");
    requireAtMost(scene.lights.size(), limits::kLights, "lights");
    requireAtMost(scene.waves.size(), limits::kWaves, "waves");

    const bool keptMaterials = scene.materials.size() >= valid.materials.size();
    for (const std::size_t index : scene.nodes.changedSince(keptMaterials ? valid.nodes : Collection<Node>())) {
        validateNode(scene, index);
        if (index + 1 < scene.nodes.size() && scene.nodes[index + 1].depth > 0) validateNode(scene, index + 1);
    }
    const std::vector<std::size_t> materials = scene.materials.changedSince(valid.materials);
    for (const std::size_t index : materials) validateMaterial(scene.materials[index], index);
    if (!materials.empty() && scene.materials.size() > limits::kMedia)
        requireAtMost(mediumCount(scene.materials), limits::kMedia, "different media");
    for (const std::size_t index : scene.lights.changedSince(valid.lights)) {
        const Light& light = scene.lights[index];
        require(allFinite(light.color, light.intensity, light.position, light.direction) && isFinite(light.source),
                "light", index, kNotFinite);
    }
    if (scene.sky.image && !isWholeImage(*scene.sky.image)) throw InputError("the sky's image is not whole");
}

}  // namespace raywalk
