#include "pack/lights.h"

#include <algorithm>
#include <numeric>

#include "pack/alias_table.h"
#include "pack/kernel.h"

namespace raywalk {
namespace {

// Past this many, listing them would cost more than it gains.
constexpr std::size_t kMaxEmitters = 1 << 20;

shader::LightRecord recordOf(const Light& light) {
    shader::LightRecord record{};
    record.position = light.position;
    record.power = light.color * light.intensity;
    record.direction = shader::unitOr(light.direction, vec3(0, -1, 0));
    record.attenuation = light.attenuation;
    record.inverseRange = light.range > 0 ? 1 / light.range : 0;
    record.spotEdge = -2;
    record.spotScale = 1;
    if (light.kind == LightKind::Spot) {
        record.spotEdge = std::cos(glm::radians(std::clamp(light.outerDegrees, 0.0f, 180.0f)));
        const float inner = std::cos(glm::radians(std::clamp(light.innerDegrees, 0.0f, 180.0f)));
        record.spotScale = 1 / std::max(inner - record.spotEdge, 1e-7f);
    } else if (light.kind == LightKind::Directional) {
        record.flags = shader::kLightDirectional;
        record.attenuation = {1, 0, 0};
        record.inverseRange = 0;
        record.radius = std::tan(glm::radians(std::clamp(light.softnessDegrees, 0.0f, 80.0f)));
    } else if (light.kind == LightKind::Ball) {
        record.flags = light.spread == BallSpread::Centered ? shader::kLightCentered : 0;
        record.radius = std::abs(light.radius);
    }
    return record;
}

class EmitterFinder {
public:
    explicit EmitterFinder(const PackedScene& packed) : packed_(packed), kernel_(packed) {
        for (const shader::MaterialRecord& material : packed.materials) {
            const bool whole = !shader::flagged(material.flags, shader::kMasked | shader::kBlended | shader::kUnlit);
            glow_.push_back(whole ? std::max(shader::maxComponent(material.emission), 0.0f) : 0);
        }
        // A sampled point of a sphere has no texture coordinates.
        for (const shader::Primitive& shape : packed.geometry.analytic) {
            if ((shape.tag & shader::kKindMask) == shader::kSphere && emissionMap(shape.material)) {
                glow_[shape.material] = 0;
            }
        }
    }

    EmitterSet find() {
        set_.pdfs.assign(glow_.size(), 0);
        if (std::ranges::none_of(glow_, [](float glow) { return glow > 0; })) return set_;
        for (const shader::Primitive& shape : packed_.geometry.analytic) add(shape, shape.material, shape);
        for (const BlasInstance& placed : packed_.geometry.blasInstances) {
            addInstance(packed_.geometry.instances[placed.instance], placed.blas);
            if (weights_.size() > kMaxEmitters) return {.pdfs = std::move(set_.pdfs)};
        }
        const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
        if (!(total > 0 && total < 1e37)) return {.pdfs = std::move(set_.pdfs)};
        for (std::size_t i = 0; i < glow_.size(); ++i) set_.pdfs[i] = float(glow_[i] / total);
        set_.aliases = aliasTable(weights_);
        return std::move(set_);
    }

private:
    [[nodiscard]] const shader::MapRecord* emissionMap(std::uint32_t material) const {
        const shader::MaterialRecord& record = packed_.materials[material];
        const shader::MapRecord* first = record.mapCount > 0 ? &packed_.maps[record.firstMap] : nullptr;
        return first && (first->flags & shader::kMapRoleMask) == shader::kMapEmission ? first : nullptr;
    }

    // A BLAS's triangles by slot, so that its instances look only at those that glow.
    const std::vector<std::vector<std::uint32_t>>& trianglesBySlot(std::uint32_t blasIndex) {
        bySlot_.resize(packed_.geometry.blases.size());
        auto& lists = bySlot_[blasIndex];
        const Blas& blas = packed_.geometry.blases[blasIndex];
        if (!lists.empty()) return lists;
        for (std::uint32_t i = blas.firstPrimitive; i < blas.firstPrimitive + blas.primitiveCount; ++i) {
            const std::uint32_t slot = packed_.geometry.triangles[i].material;
            if (slot >= lists.size()) lists.resize(slot + 1);
            lists[slot].push_back(i);
        }
        return lists;
    }

    void addInstance(const shader::Instance& instance, std::uint32_t blas) {
        const shader::Affine& matrix = instance.worldFromObject;
        const bool mirrored = glm::determinant(glm::dmat3(vec3(matrix.x), vec3(matrix.y), vec3(matrix.z))) < 0;
        const auto& lists = trianglesBySlot(blas);
        for (std::uint32_t slot = 0; slot < lists.size(); ++slot) {
            const std::uint32_t material = packed_.geometry.slots[instance.firstSlot + instance.slotStride * slot];
            if (glow_[material] == 0) continue;
            for (const std::uint32_t index : lists[slot]) {
                const shader::Primitive& triangle = packed_.geometry.triangles[index];
                shader::Primitive moved = triangle;
                for (vec3* corner : {&moved.a, &moved.b, &moved.c}) *corner = shader::applyToPoint(matrix, *corner);
                if (!add(triangle, material, moved) || !mirrored) continue;
                std::swap(set_.emitters.back().b, set_.emitters.back().c);
                std::swap(set_.emitters.back().uvB, set_.emitters.back().uvC);
            }
        }
    }

    bool add(const shader::Primitive& shape, std::uint32_t material, const shader::Primitive& used) {
        using namespace shader;
        const std::uint32_t kind = shape.tag & kKindMask;
        Emitter emitter{used.a, shape.tag, used.b, material, used.c};
        float area = 0;
        if (kind == kTriangle) {
            area = 0.5f * length(cross(used.b - used.a, used.c - used.a));
            const MapRecord* map = emissionMap(material);
            const bool second = map && flagged(map->flags, kMapSecondUvs) && flagged(shape.tag, kWithSecondUvs);
            const Kernel::CornerUvs uvs = kernel_.cornerUvs(shape, second);
            emitter.uvA = uvs.a;
            emitter.uvB = uvs.b;
            emitter.uvC = uvs.c;
        } else if (kind == kDisc) {
            emitter.hole = uintBitsToFloat(shape.extra);
            area = kPi * length(cross(shape.b, shape.c)) * (1 - square(emitter.hole));
        } else if (kind == kSphere && shape.extra == kNone) {
            area = 4 * kPi * square(shape.b.x);
        }
        if (!(area * glow_[material] > 0) || weights_.size() > kMaxEmitters) return false;
        set_.emitters.push_back(emitter);
        weights_.push_back(area * glow_[material]);
        return true;
    }

    const PackedScene& packed_;
    shader::Kernel kernel_;
    std::vector<float> glow_;
    std::vector<float> weights_;
    std::vector<std::vector<std::vector<std::uint32_t>>> bySlot_;
    EmitterSet set_;
};

}  // namespace

void packLights(PackedScene& packed, const Scene& scene) {
    packed.lights.clear();
    std::vector<float> weights;
    for (const Light& light : scene.lights) {
        const shader::LightRecord& record = packed.lights.emplace_back(recordOf(light));
        packed.features |= shader::kHasLights | (record.radius > 0 ? shader::kHasSoftLights : 0);
        // The root of its strength at a typical distance, as a dim light still rules its own corner.
        const float distance = 0.25f * packed.world.size;
        const float divisor = glm::dot(record.attenuation, vec3(1, distance, distance * distance));
        weights.push_back(std::sqrt(shader::maxComponent(glm::abs(record.power)) / (divisor > 1e-20f ? divisor : 1)));
    }
    packed.world.lightCount = std::uint32_t(packed.lights.size());
    packed.aliases = aliasTable(weights);
}

EmitterSet findEmitters(const PackedScene& packed) {
    return EmitterFinder(packed).find();
}

}  // namespace raywalk
