#include "pack/lights/casters.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "pack/geometry/mesh_pieces.h"
#include "pack/kernel/encoding.h"

namespace raywalk {

// One object's use of one material that passes focused light on.
struct CasterFinder::Use {
    Caster caster;
    std::uint32_t object = 0;
    std::uint32_t material = 0;
    Aabb bounds;
    bool isFlat = false;
};

namespace {

constexpr float kMaxSmoothRoughness = 0.1001f;
constexpr float kMinMirrorReflectance = 0.25f;  // Polished plastic and varnish reflect too little to pay for photons.
// A flat body of a lower index is a liquid, with things in it whose shadows the refraction moves.
constexpr float kMinPaneIor = 1.4f;
// Of a piece's area, that faces along one line. A square plate has this if it is an eighth as thick as it is wide.
constexpr double kMinFlatFraction = 0.8;
constexpr float kMinFlatCosine = 0.9999f;
// Emitters that fill more than this of a caster's sky, in steradians, are found well enough by scattered rays.
constexpr float kMaxFocusedSolidAngle = 0.3f;

bool hasMap(const PackedScene& packed, const shader::MaterialRecord& material, std::uint32_t role) {
    return std::ranges::any_of(
        std::span(packed.maps.items()).subspan(material.firstMap, material.mapCount),
        [&](const shader::MapRecord& map) { return (map.flags & shader::kMapRoleMask) == role; });
}

enum class Optics { None, Sheet, PaneIfFlat, Caster };

Optics opticsOf(const PackedScene& packed, const shader::MaterialRecord& material) {
    using namespace shader;
    if (flagged(material.flags, kShadowless | kUnlit | kMediumBoundary)) return Optics::None;
    const PbrParameters& pbr = material.pbr;
    const bool smooth = pbr.roughness <= kMaxSmoothRoughness;
    if (pbr.transmission == 0) {
        const float reflectance =
            glm::mix(pbr.specular * maxComponent(pbr.f0), maxComponent(material.color), pbr.metallic);
        return smooth && reflectance >= kMinMirrorReflectance ? Optics::Caster : Optics::None;
    }
    if (std::abs(material.ior - packed.media[0].ior) < 1e-3f) return Optics::Sheet;
    // A map of roughness is mostly dirt on a clear pane.
    if (!smooth && !hasMap(packed, material, kMapMetalRoughness)) return Optics::Caster;
    if (material.medium == 0) return Optics::Sheet;
    const bool bumpy = material.pattern >= kPatternRipples || hasMap(packed, material, kMapNormal) ||
                       hasMap(packed, material, kMapBump);
    return bumpy || material.ior < kMinPaneIor ? Optics::Caster : Optics::PaneIfFlat;
}

// Each vector is a triangle's normal times its area.
bool areFlat(std::span<const vec3> faces) {
    const vec3 axis =
        shader::unitOfAnySize(std::ranges::max(faces, {}, [](vec3 face) { return glm::length(glm::dvec3(face)); }));
    double area = 0;
    double flat = 0;
    for (const glm::dvec3 face : faces) {
        area += glm::length(face);
        if (std::abs(glm::dot(face, glm::dvec3(axis))) >= kMinFlatCosine * glm::length(face)) flat += glm::length(face);
    }
    return flat >= kMinFlatFraction * area;
}

vec3 faceOf(const mat3& matrix, vec3 a, vec3 b, vec3 c) {
    return glm::cross(matrix * (b - a), matrix * (c - a));
}

bool isFlatSlot(const Blas& blas, std::uint32_t slot, const mat3& matrix) {
    const MeshPieces pieces = piecesOf(blas, slot);
    std::map<std::uint32_t, std::vector<vec3>> faces;
    for (std::size_t first = 0; first < pieces.corners.size(); first += 3) {
        faces[pieces.roots[first / 3]].push_back(
            faceOf(matrix, pieces.corners[first], pieces.corners[first + 1], pieces.corners[first + 2]));
    }
    return std::ranges::all_of(faces, [](const auto& piece) { return areFlat(piece.second); });
}

// `shape` is all the primitives of one object.
bool isFlatShape(const PackedGeometry& geometry, std::span<const shader::Primitive> shape) {
    using namespace shader;
    const Primitive& first = shape.front();
    const std::uint32_t kind = first.tag & kKindMask;
    if (kind == kPlane || kind == kDisc) return true;
    if (kind == kCone && shape.size() > 1) {
        const float radius = std::min(std::abs(first.c.x), std::abs(first.c.y));
        return !flagged(first.tag, kTransformed) &&
               radius >= kMinFlatFraction * (radius + glm::distance(first.a, first.b));
    }
    if (kind != kTriangle) return false;
    const mat3 matrix =
        flagged(first.tag, kTransformed) ? mat3(matrixOf(geometry.instances[first.extra].worldFromObject)) : mat3(1);
    std::vector<vec3> faces;
    for (const Primitive& triangle : shape) faces.push_back(faceOf(matrix, triangle.a, triangle.b, triangle.c));
    return areFlat(faces);
}

vec3 middleOf(const PackedScene& packed, const shader::LightRecord& light) {
    const shader::Primitive& shape = light.shape;
    const vec3 own =
        (shape.tag & shader::kKindMask) == shader::kTriangle ? (shape.a + shape.b + shape.c) / 3.0f : shape.a;
    if (light.instance == shader::kNone) return own;
    return shader::applyToPoint(packed.geometry.instances[light.instance].worldFromObject, own);
}

// A scattered ray finds an emitter about as often as all emitters together fill its sky, were they as bright as that
// one. Returns whether any is focused.
bool markFocusedEmitters(PackedScene& packed, std::span<const Aabb> places) {
    using namespace shader;
    constexpr std::uint32_t kMaxJudgedLights = 4096;
    std::map<std::uint32_t, glm::dvec2> sums;  // Of solid angles, and their count.
    const World& world = packed.world;
    for (std::uint32_t i = 0; i < world.areaLightCount; i += 1 + world.areaLightCount / kMaxJudgedLights) {
        const LightRecord& light = packed.lights[world.punctualLightCount + i];
        const std::uint32_t kind = light.shape.tag & kKindMask;
        double squared = 0;
        for (const Aabb& place : places) {
            const glm::dvec3 offset = place.center() - middleOf(packed, light);
            squared +=
                (glm::dot(offset, offset) + glm::dot(place.extent(), place.extent()) / 16) / double(places.size());
        }
        // The fraction of its area that a light shows from a typical direction.
        const double shown = kind == kPlane ? kInfinity : kind == kSphere ? 0.25 : 0.7;
        sums[light.shape.material] += glm::dvec2(shown / (packed.materials[light.shape.material].areaPdf * squared), 1);
    }
    bool any = false;
    for (const auto& [material, sum] : sums) {
        if (!(sum.x < kMaxFocusedSolidAngle * sum.y)) continue;
        packed.materials.edit()[material].flags |= kFocusedEmitter;
        any = true;
    }
    return any;
}

}  // namespace

void CasterFinder::addMeshes(const PackedScene& packed, std::vector<Use>& uses) {
    const PackedGeometry& geometry = packed.geometry;
    auto known = std::exchange(slotsOfBlas_, {});
    for (const BlasInstance& placed : geometry.blasInstances) {
        const Blas& blas = geometry.blases[placed.blas];
        slotsOfBlas_.insert(known.extract(blas.shapeRevision()));
        const auto [slots, isNew] = slotsOfBlas_.try_emplace(blas.shapeRevision());
        for (std::size_t i = 0; isNew && i < blas.triangles.size(); ++i) {
            const BlasTriangle& triangle = blas.triangles[i];
            if (!triangle.isCollapsed()) slots->second[triangle.slot].bounds.add(blas.positions[triangle.corners.x]);
        }
        const shader::Instance& instance = geometry.instances[placed.instance];
        const mat3 matrix = mat3(matrixOf(instance.worldFromObject));
        const vec3 scale(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
        const glm::ivec3 steps(glm::round(4.0f * glm::log2(glm::max(scale / shader::maxComponent(scale), 1e-6f))));
        for (auto& [number, slot] : slots->second) {
            const std::uint32_t material = geometry.slots[instance.firstSlot + instance.slotStride * number];
            const Optics optics = opticsOf(packed, packed.materials[material]);
            if (optics == Optics::None) continue;
            Use& use = uses.emplace_back(Use{{placed.blas, placed.instance, number}, instance.object, material});
            for (const vec3 corner : {slot.bounds.lower, slot.bounds.upper})
                use.bounds.add(shader::applyToPoint(instance.worldFromObject, corner));
            if (optics != Optics::PaneIfFlat || blas.posing) continue;
            const auto [flat, isNewScale] = slot.isFlat.try_emplace({steps.x, steps.y, steps.z});
            const vec3 rounded = glm::exp2(vec3(steps) / 4.0f);
            if (isNewScale)
                flat->second = isFlatSlot(blas, number, mat3(rounded.x, 0, 0, 0, rounded.y, 0, 0, 0, rounded.z));
            use.isFlat = flat->second;
        }
    }
}

void CasterFinder::update(PackedScene& packed) {
    using namespace shader;
    const PackedGeometry& geometry = packed.geometry;
    const auto passesLightOn = [&](std::uint32_t material) {
        return opticsOf(packed, packed.materials[material]) != Optics::None;
    };
    std::vector<Use> uses;
    if (std::ranges::any_of(geometry.slots, passesLightOn)) addMeshes(packed, uses);
    for (std::span<const Primitive> rest = geometry.analytic; !rest.empty();) {
        const std::span<const Primitive> shape = firstShapeOf(rest);
        rest = rest.subspan(shape.size());
        if (!passesLightOn(shape.front().material)) continue;
        const bool isFlat = isFlatShape(geometry, shape);
        for (const Primitive& primitive : shape) {
            const auto index = std::uint32_t(&primitive - geometry.analytic.data());
            const Aabb bounds = index < geometry.planeCount ? Aabb::around(packed.world.center, vec3(packed.world.size))
                                                            : geometry.analyticBounds[index];
            uses.push_back({{.index = index}, primitive.tag >> kOwnerShift, primitive.material, bounds, isFlat});
        }
    }
    if (uses.empty()) return;

    constexpr std::size_t kMaxPlaces = 16;
    std::vector<Aabb> places;
    for (std::size_t i = 0; i < uses.size(); i += 1 + uses.size() / kMaxPlaces) places.push_back(uses[i].bounds);
    const bool hasLamps = std::ranges::any_of(std::span(packed.lights.items()).first(packed.world.punctualLightCount),
                                              [](const LightRecord& light) { return light.intensity != vec3(0); });
    if (!markFocusedEmitters(packed, places) && !hasLamps) return;
    packed.features.focusing = true;

    // A material may make a window of one object and a vase of another, so each object has a bit for being flat.
    std::vector<std::uint32_t> paneBits(std::ranges::max(uses, {}, &Use::object).object / 32 + 1, ~0u);
    for (const Use& use : uses) {
        if (!use.isFlat && opticsOf(packed, packed.materials[use.material]) == Optics::PaneIfFlat)
            paneBits[use.object / 32] &= ~(1u << use.object % 32);
    }
    for (const Use& use : uses) {
        MaterialRecord& material = packed.materials.edit()[use.material];
        const Optics optics = opticsOf(packed, material);
        if (optics != Optics::Caster) material.flags |= kPane;
        const bool isFlat = flagged(paneBits[use.object / 32], 1u << use.object % 32);
        if (optics == Optics::Sheet || (optics == Optics::PaneIfFlat && isFlat)) continue;
        material.flags |= kCaster;
        packed.casters.push_back(use.caster);
    }
    packed.features.caustics = !packed.casters.empty();
    packed.world.firstPaneBits = std::uint32_t(packed.words.size());
    packed.words.insert(packed.words.end(), paneBits.begin(), paneBits.end());
}

}  // namespace raywalk
