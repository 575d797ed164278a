#include "pack/lights/area_lights.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/hash.h"
#include "core/limits.h"
#include "pack/kernel/kernel.h"
#include "pack/lights/alias_table.h"

namespace raywalk {
namespace {

// By which its surfaces are picked, for each unit of area.
float radianceOf(const shader::MaterialRecord& material) {
    if (shader::flagged(material.flags, shader::kUnlit)) return 0;
    const float subset = shader::flagged(material.flags, shader::kBlended) ? material.opacity : 1;
    return std::max(shader::maxComponent(material.emission), 0.0f) * subset;
}

bool hasEmissionMap(const PackedScene& packed, const shader::MaterialRecord& material) {
    const auto maps = std::span(packed.maps.items()).subspan(material.firstMap, material.mapCount);
    return std::ranges::any_of(
        maps, [](const auto& map) { return (map.flags & shader::kMapRoleMask) == shader::kMapEmission; });
}

bool emitsUnevenly(const PackedScene& packed, const shader::MaterialRecord& material) {
    return shader::flagged(material.flags, shader::kMasked | shader::kBlended) || material.pbr.clearcoat > 0 ||
           hasEmissionMap(packed, material);
}

template <typename Plain>
std::uint64_t hashValue(const Plain& value, std::uint64_t seed) {
    return hashBytes({reinterpret_cast<const char*>(&value), sizeof(value)}, seed);
}

float areaOfTriangle(const shader::Primitive& triangle) {
    return 0.5f * glm::length(glm::cross(triangle.b - triangle.a, triangle.c - triangle.a));
}

bool isPlainTriangle(const shader::LightRecord& light) {
    return (light.shape.tag & shader::kKindMask) == shader::kTriangle && light.instance == shader::kNone;
}

}  // namespace

// Lights with one alias table.
struct LightGroup {
    std::vector<shader::LightRecord> lights;
    std::vector<double> weights;

    void add(const shader::LightRecord& light, double weight) {
        if (!(weight > 0 && std::isfinite(weight))) return;
        lights.push_back(light);
        weights.push_back(weight);
    }

    // Returns the sum of the weights.
    double appendTo(std::vector<shader::LightRecord>& table, std::vector<shader::AliasEntry>& aliases) const {
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        std::vector<float> fractions(weights.size());
        std::ranges::transform(weights, fractions.begin(),
                               [&](double weight) { return float(std::ldexp(weight, -std::ilogb(total))); });
        const std::vector<shader::AliasEntry> entries = aliasTable(fractions);
        table.insert(table.end(), lights.begin(), lights.end());
        aliases.insert(aliases.end(), entries.begin(), entries.end());
        return total;
    }
};

class AreaLightPacker::Writer {
public:
    Writer(const PackedScene& packed, std::span<const Emitter> emitters) : packed_(packed), kernel_(packed) {
        std::size_t triangles = 0;
        std::map<std::uint32_t, std::size_t> trianglesByMaterial;
        for (const Emitter& emitter : emitters) {
            if (emitter.triangles == nullptr) continue;
            triangles += emitter.triangles->size();
            trianglesByMaterial[emitter.shape.material] += emitter.triangles->size();
        }
        for (const auto& [material, own] : trianglesByMaterial) {
            if (triangles > kMaxListedTriangles ||
                (own > kMaxListedMappedTriangles && hasEmissionMap(packed, packed.materials[material])))
                meshLightMaterials.insert(material);
        }
        features.meshLights = !meshLightMaterials.empty();
        for (const Emitter& emitter : emitters) {
            const std::size_t listed = group.lights.size();
            if (emitter.triangles == nullptr) {
                addShape(emitter);
            } else if (meshLightMaterials.contains(emitter.shape.material)) {
                addMeshLight(emitter);
            } else {
                addTriangles(emitter);
            }
            if (group.lights.size() > listed && !isPlainTriangle(group.lights.back())) bounds.push_back(emitter.bounds);
        }
        features.areaLights = !group.lights.empty();
    }

    LightGroup group;
    std::vector<Aabb> bounds;
    std::vector<shader::LightRecord> meshTriangles;
    std::vector<shader::AliasEntry> meshAliases;
    std::set<std::uint32_t> meshLightMaterials;
    shader::SceneFeatures features{};

private:
    struct SharedTriangles {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        double area = 0;
    };

    // A transformed light is weighed by what its area would be, were the scale the same in every direction.
    void add(const shader::LightRecord& light, double area) {
        if (light.instance != shader::kNone) {
            area *= std::pow(shader::meanScale(packed_.geometry.instances[light.instance].worldFromObject), 2);
        }
        group.add(light, area * radianceOf(packed_.materials[light.shape.material]));
    }

    void addShape(const Emitter& emitter) {
        const shader::Primitive& shape = emitter.shape;
        const std::uint32_t kind = shape.tag & shader::kKindMask;
        float area = kind == shader::kPlane ? shader::square(packed_.world.size) : areaOfTriangle(shape);
#define RW_AREA(Name, feature, number) \
    if (kind == (number)) area = kernel_.areaOf##Name(shape);
        RW_SHAPES(RW_AREA)
        features.planeLights |= kind == shader::kPlane;
        add({.shape = shape, .instance = emitter.instance}, area);
    }

    void addTriangles(const Emitter& emitter) {
        const shader::Affine& matrix = packed_.geometry.instances[emitter.instance].worldFromObject;
        const bool mirrored = glm::determinant(glm::dmat3(vec3(matrix.x), vec3(matrix.y), vec3(matrix.z))) < 0;
        for (const std::uint32_t index : *emitter.triangles) {
            shader::Primitive triangle = emitter.blas->primitive(index);
            for (vec3* corner : {&triangle.a, &triangle.b, &triangle.c})
                *corner = shader::applyToPoint(matrix, *corner);
            if (mirrored) std::swap(triangle.b, triangle.c);
            triangle.material = emitter.shape.material;
            add({triangle, mirrored ? shader::kLightMirrored : 0, shader::kNone}, areaOfTriangle(triangle));
        }
    }

    void addMeshLight(const Emitter& emitter) {
        const auto [entry, isNew] = shared_.try_emplace(emitter.triangles);
        SharedTriangles& shared = entry->second;
        if (isNew) {
            LightGroup triangles;
            for (const std::uint32_t index : *emitter.triangles) {
                const shader::Primitive triangle = emitter.blas->primitive(index);
                triangles.add({triangle}, areaOfTriangle(triangle));
            }
            shared = {std::uint32_t(meshTriangles.size()), std::uint32_t(triangles.lights.size())};
            shared.area = triangles.appendTo(meshTriangles, meshAliases);
        }
        add({emitter.shape, 0, emitter.instance, shared.first, shared.count}, shared.area);
    }

    const PackedScene& packed_;
    shader::Kernel kernel_;
    std::map<const Triangles*, SharedTriangles> shared_;
};

std::vector<AreaLightPacker::Emitter> AreaLightPacker::emittersOf(const PackedScene& packed) {
    const PackedGeometry& geometry = packed.geometry;
    const auto emits = [&](std::uint32_t material) { return radianceOf(packed.materials[material]) > 0; };
    std::vector<Emitter> emitters;
    for (const shader::Primitive& shape : geometry.analytic) {
        if (!emits(shape.material)) continue;
        emitters.push_back({shape, shader::flagged(shape.tag, shader::kTransformed) ? shape.extra : shader::kNone,
                            geometry.analyticBounds[std::size_t(&shape - geometry.analytic.data())]});
    }
    auto known = std::exchange(trianglesBySlot_, {});
    if (std::ranges::none_of(geometry.slots, emits)) return emitters;
    for (const BlasInstance& placed : geometry.blasInstances) {
        const Blas& blas = geometry.blases[placed.blas];
        trianglesBySlot_.insert(known.extract(blas.revision));
        const auto [slots, isNew] = trianglesBySlot_.try_emplace(blas.revision);
        for (std::uint32_t i = 0; isNew && i < blas.triangles.size(); ++i)
            slots->second[blas.triangles[i].slot].push_back(i);
        const shader::Instance& instance = geometry.instances[placed.instance];
        for (const auto& [slot, triangles] : slots->second) {
            const std::uint32_t material = geometry.slots[instance.firstSlot + instance.slotStride * slot];
            if (!emits(material)) continue;
            emitters.push_back({{.tag = shader::kMeshLight, .material = material, .extra = slot},
                                placed.instance,
                                placed.bounds,
                                &blas,
                                &triangles});
        }
        if (emitters.size() > limits::kAreaLights) break;
    }
    if (emitters.size() > limits::kAreaLights) {
        throw InputError(fmt::format("the scene has over {} area lights, which is the limit", limits::kAreaLights));
    }
    return emitters;
}

std::optional<std::vector<TreeLight>> AreaLightPacker::treeLights(const PackedScene& packed) const {
    if (count_ > 0 && features_.planeLights) return std::nullopt;
    std::vector<TreeLight> lights;
    lights.reserve(count_);
    auto bounds = bounds_.begin();
    for (std::uint32_t index = packed.world.punctualLightCount; lights.size() < count_; ++index) {
        const shader::Primitive& shape = packed.lights[index].shape;
        TreeLight& light =
            lights.emplace_back(TreeLight{.power = float(packed.aliases[index].pmf * totalPower_), .index = index});
        if (!isPlainTriangle(packed.lights[index])) {
            light.bounds = *bounds++;
            continue;
        }
        light.bounds = Aabb::enclosing({shape.a, shape.b, shape.c});
        if (shader::flagged(shape.tag, shader::kSingleSided)) {
            light.axis = glm::normalize(glm::cross(glm::dvec3(shape.b - shape.a), glm::dvec3(shape.c - shape.a)));
        } else {
            light.power *= 2;
        }
    }
    return lights;
}

void AreaLightPacker::update(PackedScene& packed) {
    std::uint64_t radiances = 0;
    for (const shader::MaterialRecord& material : packed.materials.items())
        radiances = hashValue(radianceOf(material), radiances);
    if (const std::pair key(packed.geometry.revision, radiances); sceneKey_ != key) {
        const std::vector<Emitter> emitters = emittersOf(packed);
        std::uint64_t hash = 0;
        std::set<std::uint32_t> materials;
        for (const Emitter& emitter : emitters) {
            materials.insert(emitter.shape.material);
            hash = hashValue(radianceOf(packed.materials[emitter.shape.material]), hashValue(emitter.shape, hash));
            if ((emitter.shape.tag & shader::kKindMask) == shader::kPlane) hash = hashValue(packed.world.size, hash);
            if (emitter.blas != nullptr) hash = hashValue(emitter.blas->latestRevision(), hash);
            if (emitter.instance == shader::kNone) continue;
            hash = hashValue(packed.geometry.instances[emitter.instance].worldFromObject,
                             hashValue(emitter.instance, hash));
        }
        if (emittersHash_ != hash) {
            const Writer writer(packed, emitters);
            auto& lights = packed.lights.edit();
            auto& aliases = packed.aliases.edit();
            lights.resize(packed.world.punctualLightCount);
            aliases.resize(lights.size());
            totalPower_ = writer.group.appendTo(lights, aliases);
            lights.insert(lights.end(), writer.meshTriangles.begin(), writer.meshTriangles.end());
            aliases.insert(aliases.end(), writer.meshAliases.begin(), writer.meshAliases.end());
            count_ = std::uint32_t(writer.group.lights.size());
            features_ = writer.features;
            bounds_ = writer.bounds;
            meshLightMaterials_ = writer.meshLightMaterials;
            materials_.assign(materials.begin(), materials.end());
            emittersHash_ = hash;
        }
        sceneKey_ = key;
    }
    if (count_ == 0) return;

    packed.features |= features_;
    packed.world.areaLightCount = count_;
    packed.world.firstMeshLightTriangle = packed.world.punctualLightCount + count_;
    for (const std::uint32_t index : materials_) {
        shader::MaterialRecord& material = packed.materials.edit()[index];
        material.areaPdf = float(radianceOf(material) / totalPower_);
        if (meshLightMaterials_.contains(index)) material.flags |= shader::kInMeshLights;
        packed.features.texturedLights |= emitsUnevenly(packed, material);
    }
}

}  // namespace raywalk
