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
    record.intensity = light.color * light.intensity;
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

template <typename Item>
void replaceFront(std::vector<Item>& items, std::size_t count, const std::vector<Item>& front) {
    if (front.size() < count) items.erase(items.begin(), items.begin() + std::ptrdiff_t(count - front.size()));
    if (front.size() > count) items.insert(items.begin(), front.size() - count, {});
    std::ranges::copy(front, items.begin());
}

}  // namespace

void LightPacker::update(PackedScene& packed, const Collection<Light>& lights, bool withAreaLights) {
    updatePunctual(packed, lights);
    packed.world.punctualLightCount = punctualCount_;
    packed.features.punctualLights = punctualCount_ > 0;
    for (std::uint32_t i = 0; i < punctualCount_; ++i) packed.features.softLights |= packed.lights[i].radius > 0;
    if (withAreaLights) areaLights_.update(packed);
}

void LightPacker::updatePunctual(PackedScene& packed, const Collection<Light>& lights) {
    const std::pair key(lights.revision(), packed.world.size);
    if (std::exchange(punctualKey_, key) == key) return;
    std::vector<shader::LightRecord> records;
    std::vector<float> weights;
    for (const Light& light : lights) {
        const shader::LightRecord& record = records.emplace_back(recordOf(light));
        // The root of its strength at a typical distance, as a dim light still rules its own corner.
        const float distance = 0.25f * packed.world.size;
        const float divisor = glm::dot(record.shape.c, vec3(1, distance, distance * distance));
        weights.push_back(
            std::sqrt(shader::maxComponent(glm::abs(record.intensity)) / (divisor > 1e-20f ? divisor : 1)));
    }
    replaceFront(packed.lights.edit(), punctualCount_, records);
    replaceFront(packed.aliases.edit(), punctualCount_, aliasTable(weights));
    punctualCount_ = std::uint32_t(records.size());
}

}  // namespace raywalk
