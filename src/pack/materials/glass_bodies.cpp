#include "pack/materials/glass_bodies.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "pack/geometry/mesh_pieces.h"

namespace raywalk {
namespace {

using VolumeRange = GlassBodies::VolumeRange;

constexpr VolumeRange kUnknownVolume{0, shader::kFar};
constexpr VolumeRange kEndlessVolume{shader::kFar, shader::kFar};

double volumeScaleOf(const shader::Affine& matrix) {
    return std::abs(glm::determinant(glm::dmat3(vec3(matrix.x), vec3(matrix.y), vec3(matrix.z))));
}

// Signed, so that its sum over a closed surface is the volume inside.
double tetrahedronVolume(glm::dvec3 apex, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    return glm::dot(a - apex, glm::cross(b - apex, c - apex)) / 6;
}

// Each connected piece is a body.
VolumeRange volumesOfSlot(const Blas& blas, std::uint32_t slot) {
    if (blas.isCloud()) return kUnknownVolume;
    const auto [corners, roots, isClosed] = piecesOf(blas, slot);
    if (!isClosed) return kUnknownVolume;
    std::map<std::uint32_t, double> pieces;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        const std::uint32_t root = roots[first / 3];
        pieces[root] += tetrahedronVolume(corners[root], corners[first], corners[first + 1], corners[first + 2]);
    }
    VolumeRange range;
    for (const auto& [root, volume] : pieces) range.add({std::abs(volume), std::abs(volume)});
    return range;
}

// `shape` is all the primitives of one object.
VolumeRange volumeOfShape(const PackedGeometry& geometry, std::span<const shader::Primitive> shape) {
    constexpr std::size_t kTrianglesOfBox = 12;
    const shader::Primitive& first = shape.front();
    const std::uint32_t kind = first.tag & shader::kKindMask;
    if (kind == shader::kPlane) return kEndlessVolume;
    double volume = 0;
    if (kind == shader::kSphere) {
        volume = 4 * kPi / 3 * std::pow(double(first.b.x), 3);
    } else if (kind == shader::kCone && shape.size() > 1) {
        const glm::dvec2 radii = glm::abs(vec2(first.c));
        volume = kPi / 3 * glm::distance(first.a, first.b) * (glm::dot(radii, radii) + radii.x * radii.y);
    } else if (kind == shader::kTriangle && shape.size() == kTrianglesOfBox) {
        for (const shader::Primitive& face : shape) volume += tetrahedronVolume(first.a, face.a, face.b, face.c);
    } else {
        return kUnknownVolume;
    }
    if (shader::flagged(first.tag, shader::kTransformed))
        volume *= volumeScaleOf(geometry.instances[first.extra].worldFromObject);
    return {std::abs(volume), std::abs(volume)};
}

void addShapeVolumes(const PackedScene& packed, std::vector<VolumeRange>& volumes) {
    for (std::span<const shader::Primitive> rest = packed.geometry.analytic; !rest.empty();) {
        const std::span<const shader::Primitive> shape = firstShapeOf(rest);
        if (const std::uint32_t medium = packed.materials[shape.front().material].medium; medium != 0)
            volumes[medium].add(volumeOfShape(packed.geometry, shape));
        rest = rest.subspan(shape.size());
    }
}

// A ball shares a face only with another in the same place, so most scenes of glass balls need no probes.
bool mayTouch(const PackedScene& packed) {
    const PackedGeometry& geometry = packed.geometry;
    const auto isGlass = [&](std::uint32_t index) {
        const shader::MaterialRecord& material = packed.materials[index];
        return material.medium != 0 && !shader::flagged(material.flags, shader::kMediumBoundary);
    };
    if (std::ranges::any_of(geometry.slots, isGlass)) return true;
    const auto placeOf = [&](std::size_t index) {
        const auto [lower, upper] = geometry.analyticBounds[index];
        return std::array{lower.x, lower.y, lower.z, upper.x, upper.y, upper.z};
    };
    std::set<std::array<float, 6>> balls;
    for (std::size_t index = 0; index < geometry.analytic.size(); ++index) {
        const shader::Primitive& shape = geometry.analytic[index];
        if (!isGlass(shape.material)) continue;
        if ((shape.tag & shader::kKindMask) != shader::kSphere || !balls.insert(placeOf(index)).second) return true;
    }
    for (std::size_t index = 0; index < geometry.analytic.size(); ++index) {
        if (!isGlass(geometry.analytic[index].material) && balls.contains(placeOf(index))) return true;
    }
    return false;
}

}  // namespace

void GlassBodies::VolumeRange::add(const VolumeRange& other, double scale) {
    min = std::min(min, other.min * scale);
    max = std::max(max, other.max < shader::kFar ? other.max * scale : other.max);
}

void GlassBodies::addMeshVolumes(const PackedScene& packed, std::vector<VolumeRange>& volumes) {
    const PackedGeometry& geometry = packed.geometry;
    auto known = std::exchange(volumesBySlot_, {});
    for (const BlasInstance& placed : geometry.blasInstances) {
        const Blas& blas = geometry.blases[placed.blas];
        volumesBySlot_.insert(known.extract(blas.shapeRevision()));
        const auto [slots, isNew] = volumesBySlot_.try_emplace(blas.shapeRevision());
        if (isNew && blas.isCloud()) slots->second.try_emplace(blas.points.slot);
        for (std::size_t i = 0; isNew && i < blas.triangles.size(); ++i)
            slots->second.try_emplace(blas.triangles[i].slot);
        const shader::Instance& instance = geometry.instances[placed.instance];
        for (auto& [slot, range] : slots->second) {
            const std::uint32_t medium =
                packed.materials[geometry.slots[instance.firstSlot + instance.slotStride * slot]].medium;
            if (medium == 0) continue;
            if (!range) range = volumesOfSlot(blas, slot);
            volumes[medium].add(*range, volumeScaleOf(instance.worldFromObject));
        }
    }
}

void GlassBodies::update(PackedScene& packed) {
    const std::size_t count = packed.media.items().size();
    if (!packed.features.glass || packed.world.nestedMedia == 0) return;
    packed.features.contacts = mayTouch(packed);
    packed.features.mixedMedia = count > 2;
    if (!packed.features.mixedMedia) return;
    std::vector<VolumeRange> volumes(count);
    addShapeVolumes(packed, volumes);
    addMeshVolumes(packed, volumes);
    std::vector<shader::Medium>& media = packed.media.edit();
    for (std::size_t medium = 1; medium < count; ++medium) {
        media[medium].minVolume = float(volumes[medium].min);
        media[medium].maxVolume = float(std::min<double>(volumes[medium].max, shader::kFar));
    }
}

}  // namespace raywalk
