#include "pack/lights/lights.h"

#include <utility>

#include <algorithm>

#include "pack/lights/alias_table.h"

namespace raywalk {
namespace {

// Each addSource() turns the record of a point light into that of its own type.
void addSource(shader::LightRecord& /*record*/, const PointLight& /*point*/) {}

void addSource(shader::LightRecord& record, const SpotLight& spot) {
    record.spotEdge = std::cos(glm::radians(std::clamp(spot.outerDegrees, 0.0f, 180.0f)));
    const float inner = std::cos(glm::radians(std::clamp(spot.innerDegrees, 0.0f, 180.0f)));
    record.spotScale = 1 / std::max(inner - record.spotEdge, 1e-7f);
}

void addSource(shader::LightRecord& record, const DirectionalLight& sun) {
    record.flags = shader::kLightDirectional;
    record.shape.c = {1, 0, 0};
    record.radius = std::tan(glm::radians(std::clamp(sun.softnessDegrees, 0.0f, 80.0f)));
}

void addSource(shader::LightRecord& record, const BallLight& ball) {
    record.flags = ball.spread == BallSpread::Centered ? shader::kLightCentered : 0;
    record.radius = std::abs(ball.radius);
}

// An area light keeps its number, but the quad that SceneExpander adds gives the light.
void addSource(shader::LightRecord& record, const AreaLight& /*area*/) {
    record.intensity = vec3(0);
}

shader::LightRecord recordOf(const Light& light) {
    const Falloff* const own = falloffOf(light.source);
    const Falloff falloff = own ? *own : Falloff{};
    shader::LightRecord record{.instance = shader::kNone};
    record.shape = {.a = light.position,
                    .tag = shader::kPunctualLight,
                    .b = shader::unitOr(light.direction, vec3(0, -1, 0)),
                    .c = falloff.attenuation};
    record.intensity = light.color * light.intensity;
    record.inverseRange = falloff.range > 0 ? 1 / falloff.range : 0;
    record.spotEdge = -2;
    record.spotScale = 1;
    std::visit([&](const auto& source) { addSource(record, source); }, light.source);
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
    packed.world.areaFractionOfTree = areaFractionOfTree_;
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
        areaFractionOfTree_ = float(areaLights_.totalPower() / total);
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
