#include "pack/lights.h"

#include <utility>

#include <algorithm>

#include "pack/alias_table.h"

namespace raywalk {
namespace {

shader::LightRecord recordOf(const Light& light) {
    shader::LightRecord record{.instance = shader::kNone};
    record.shape = {.a = light.position,
                    .tag = shader::kPunctualLight,
                    .b = shader::unitOr(light.direction, vec3(0, -1, 0)),
                    .c = light.attenuation};
    // An area light keeps its number, but its quad gives the light.
    record.intensity = light.kind == LightKind::Area ? vec3(0) : light.color * light.intensity;
    record.inverseRange = light.range > 0 ? 1 / light.range : 0;
    record.spotEdge = -2;
    record.spotScale = 1;
    if (light.kind == LightKind::Spot) {
        record.spotEdge = std::cos(glm::radians(std::clamp(light.outerDegrees, 0.0f, 180.0f)));
        const float inner = std::cos(glm::radians(std::clamp(light.innerDegrees, 0.0f, 180.0f)));
        record.spotScale = 1 / std::max(inner - record.spotEdge, 1e-7f);
    } else if (light.kind == LightKind::Directional) {
        record.flags = shader::kLightDirectional;
        record.shape.c = {1, 0, 0};
        record.inverseRange = 0;
        record.radius = std::tan(glm::radians(std::clamp(light.softnessDegrees, 0.0f, 80.0f)));
    } else if (light.kind == LightKind::Ball) {
        record.flags = light.spread == BallSpread::Centered ? shader::kLightCentered : 0;
        record.radius = std::abs(light.radius);
    }
    return record;
}

// With fewer, picking by power does nearly as well.
constexpr std::size_t kMinTreeLights = 9;

// Nothing for one whose light does not fall with the square of the distance.
std::optional<TreeLight> treeLightOf(const shader::LightRecord& light, std::uint32_t index) {
    const vec3 attenuation = light.shape.c;
    if (attenuation.x != 0 || attenuation.y != 0 || attenuation.z <= 0) return std::nullopt;
    const bool faces = light.spotEdge >= 0;
    return TreeLight{Aabb::around(light.shape.a, vec3(light.radius)), faces ? light.shape.b : vec3(0),
                     shader::maxComponent(glm::abs(light.intensity)) / attenuation.z * (faces ? 1.0f : 4.0f), index};
}

template <typename Item>
void replaceFront(std::vector<Item>& items, std::size_t count, const std::vector<Item>& front) {
    if (front.size() < count) items.erase(items.begin(), items.begin() + std::ptrdiff_t(count - front.size()));
    if (front.size() > count) items.insert(items.begin(), front.size() - count, {});
    std::ranges::copy(front, items.begin());
}

}  // namespace

void LightPacker::update(PackedScene& packed, const Collection<Light>& lights, const std::optional<Light>& sun,
                         bool withAreaLights) {
    updatePunctual(packed, lights, sun);
    packed.world.punctualLightCount = punctualCount_;
    packed.features.punctualLights = punctualCount_ > 0;
    for (std::uint32_t i = 0; i < punctualCount_; ++i) packed.features.softLights |= packed.lights[i].radius > 0;
    if (withAreaLights) areaLights_.update(packed);
}

glm::bvec2 LightPacker::updateForPaths(PackedScene& packed) {
    if (std::exchange(treeKey_, packed.lights.revision()) != packed.lights.revision()) updateTree(packed);
    packed.world.lightTreeNodes = std::uint32_t(packed.lightTree.items().size());
    packed.world.areaShareOfTree = areaShareOfTree_;
    packed.features.lightTree = packed.world.lightTreeNodes > 0;
    return {picksPunctual_, packed.features.lightTree || packed.world.areaLightCount > 0};
}

void LightPacker::updateTree(PackedScene& packed) {
    std::optional<std::vector<TreeLight>> lights = areaLights_.treeLights(packed);
    std::vector<float> others = weights_;
    for (std::uint32_t index = 0; lights && index < weights_.size(); ++index) {
        const std::optional<TreeLight> lamp = treeLightOf(packed.lights[index], index);
        if (lamp) lights->push_back(*lamp);
        if (lamp) others[index] = 0;
    }
    double total = 0;
    if (lights)
        std::erase_if(*lights, [&](const TreeLight& light) { return total += light.power, !(light.power > 0); });
    if (lights && lights->size() >= kMinTreeLights && std::isfinite(total)) {
        for (TreeLight& light : *lights) light.power = std::max(float(light.power / total), 1e-20f);
        packed.lightTree.edit() = buildLightTree(*std::move(lights));
        areaShareOfTree_ = float(areaLights_.totalPower() / total);
    } else {
        if (!packed.lightTree.items().empty()) packed.lightTree.edit().clear();
        others = weights_;
    }
    picksPunctual_ = std::ranges::any_of(others, [](float weight) { return weight > 0; });
    others.resize(punctualCount_);
    replaceFront(packed.aliases.edit(), punctualCount_, aliasTable(others));
}

void LightPacker::updatePunctual(PackedScene& packed, const Collection<Light>& lights,
                                 const std::optional<Light>& sun) {
    const std::tuple key(lights.revision(), packed.world.size, sun);
    if (std::exchange(punctualKey_, key) == key) return;
    std::vector<shader::LightRecord> records;
    weights_.clear();
    for (const Light& light : lights) {
        const shader::LightRecord& record = records.emplace_back(recordOf(light));
        // The root of its strength at a typical distance, as a dim light still rules its own corner.
        const float distance = 0.25f * packed.world.size;
        const float divisor = glm::dot(record.shape.c, vec3(1, distance, distance * distance));
        weights_.push_back(
            std::sqrt(shader::maxComponent(glm::abs(record.intensity)) / (divisor > 1e-20f ? divisor : 1)));
    }
    if (sun) records.push_back(recordOf(*sun));
    replaceFront(packed.lights.edit(), punctualCount_, records);
    replaceFront(packed.aliases.edit(), punctualCount_, std::vector<shader::AliasEntry>(records.size()));
    punctualCount_ = std::uint32_t(records.size());
}

}  // namespace raywalk
