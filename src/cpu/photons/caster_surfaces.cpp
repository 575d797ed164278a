#include "cpu/photons/caster_surfaces.h"

#include <algorithm>
#include <cmath>

namespace raywalk {
namespace {

float areaOfTriangle(const shader::Primitive& triangle) {
    return float(0.5 *
                 glm::length(glm::cross(glm::dvec3(triangle.b - triangle.a), glm::dvec3(triangle.c - triangle.a))));
}

// Heitz's map from the square (2019), which distorts the strata less than the one by a square root.
vec2 barycentricsOf(vec2 u) {
    return u.y > u.x ? vec2(u.x / 2, u.y - u.x / 2) : vec2(u.x - u.y / 2, u.y / 2);
}

}  // namespace

void CasterSurfaces::update(const PackedScene& packed, vec3 eye, float planeReach) {
    packed_ = &packed;
    kernel_ = std::make_unique<shader::Kernel>(packed);
    eye_ = eye;
    planeReach_ = planeReach;
    trianglesOfCaster_.clear();
    auto known = std::exchange(trianglesOfSlot_, {});
    for (const Caster& caster : packed.casters) {
        trianglesOfCaster_.push_back(nullptr);
        if (caster.blas == shader::kNone) continue;
        const Blas& blas = packed.geometry.blases[caster.blas];
        const std::pair key(blas.latestRevision(), caster.index);
        trianglesOfSlot_.insert(known.extract(key));
        const auto [entry, isNew] = trianglesOfSlot_.try_emplace(key, Triangles{{}, {0}});
        Triangles& triangles = entry->second;
        for (std::uint32_t index = 0; isNew && index < blas.triangles.size(); ++index) {
            if (blas.triangles[index].slot != caster.index) continue;
            const float area = areaOfTriangle(blas.primitive(index));
            if (!(area > 0)) continue;
            triangles.indices.push_back(index);
            triangles.areasBefore.push_back(triangles.areasBefore.back() + area);
        }
        trianglesOfCaster_.back() = &triangles;
    }
}

std::vector<CasterPatch> CasterSurfaces::wholePatches() const {
    std::vector<CasterPatch> patches;
    for (std::uint32_t caster = 0; caster < trianglesOfCaster_.size(); ++caster) {
        const Triangles* const triangles = trianglesOfCaster_[caster];
        const auto count = std::uint32_t(triangles != nullptr ? triangles->indices.size() : 1);
        if (count > 0) patches.push_back({.caster = caster, .end = count});
    }
    return patches;
}

std::pair<CasterPatch, CasterPatch> CasterSurfaces::halvesOf(const CasterPatch& patch) const {
    std::pair halves(patch, patch);
    if (patch.end - patch.begin > 1) {
        const std::vector<double>& areas = trianglesOfCaster_[patch.caster]->areasBefore;
        const auto middle = std::lower_bound(areas.begin() + patch.begin + 1, areas.begin() + patch.end - 1,
                                             (areas[patch.begin] + areas[patch.end]) / 2);
        halves.first.end = halves.second.begin = std::uint32_t(middle - areas.begin());
        return halves;
    }
    const auto span = [&](glm::dvec2 step) {
        return glm::distance(sample(patch, 0.5 - step).position, sample(patch, 0.5 + step).position);
    };
    const int axis = span({0.25, 0}) >= span({0, 0.25}) ? 0 : 1;
    halves.first.size[axis] = halves.second.size[axis] = patch.size[axis] / 2;
    halves.second.corner[axis] += patch.size[axis] / 2;
    return halves;
}

PhotonTarget CasterSurfaces::sample(const CasterPatch& patch, glm::dvec2 u) const {
    using namespace shader;
    const Caster& caster = packed_->casters[patch.caster];
    Primitive primitive;
    std::uint32_t instance = caster.instance;
    float area = 0;
    if (const Triangles* const triangles = trianglesOfCaster_[patch.caster]) {
        const std::vector<double>& areas = triangles->areasBefore;
        const double place = glm::mix(areas[patch.begin], areas[patch.end], u.x);
        const auto after = std::upper_bound(areas.begin() + patch.begin + 1, areas.begin() + patch.end, place);
        u.x = std::clamp((place - after[-1]) / std::max(after[0] - after[-1], 1e-300), 0.0, 1.0);
        primitive = packed_->geometry.blases[caster.blas].primitive(triangles->indices[after - areas.begin() - 1]);
        area = float(areas[patch.end] - areas[patch.begin]);
    } else {
        primitive = packed_->geometry.analytic[caster.index];
        if (flagged(primitive.tag, kTransformed)) instance = primitive.extra;
        area = areaOfTriangle(primitive);
    }
    const vec2 own = patch.corner + patch.size * vec2(u);
    const std::uint32_t kind = primitive.tag & kKindMask;
    vec3 point(0);
    if (kind == kPlane) {
        point = eye_ + basisAround(primitive.b) * vec3(planeReach_ * (2.0f * own - 1.0f), 0);
        area = square(2 * planeReach_);
    }
#define RW_SAMPLE_CASTER(Name, feature, number)               \
    if (kind == (number)) {                                   \
        point = kernel_->samplePointOn##Name(primitive, own); \
        area = kernel_->areaOf##Name(primitive);              \
    }
    RW_SHAPES(RW_SAMPLE_CASTER)
    Surface surface;
    kernel_->describePrimitive(surface, primitive, point, barycentricsOf(own));
    if (instance != kNone) {
        kernel_->moveToWorld(surface, instance);
        const Affine& matrix = kernel_->instanceAt(instance).worldFromObject;
        area *= std::abs(glm::dot(vec3(matrix.x), glm::cross(vec3(matrix.y), vec3(matrix.z)))) /
                glm::length(applyTransposed(matrix, surface.geometricNormal));
    }
    return {surface.position, surface.geometricNormal, surface.errorBound * Kernel::kRounding,
            area * patch.size.x * patch.size.y};
}

}  // namespace raywalk
