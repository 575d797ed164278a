#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pack/geometry/bvh_decay.h"
#include "pack/kernel/features.h"
#include "pack/tables.h"
#include "scene/geometry/mesh.h"

namespace raywalk {

struct BlasTriangle {
    uvec3 corners;  // kNone, if it has no area.
    std::uint32_t tag;
    std::uint32_t slot;

    [[nodiscard]] bool isCollapsed() const { return corners.x == shader::kNone; }
};

// The spheres of a point cloud.
struct BlasPoints {
    std::span<const vec4> spheres;      // Centres and radii.
    std::vector<std::uint32_t> colors;  // Empty if all are white.
    std::vector<vec2> uvs;              // May be empty.
    std::uint32_t tag = 0;
    std::uint32_t slot = 0;

    [[nodiscard]] Aabb bounds(std::size_t index) const {
        return Aabb::around(vec3(spheres[index]), vec3(spheres[index].w));
    }
    [[nodiscard]] shader::Primitive primitive(std::size_t index) const {
        return {.a = vec3(spheres[index]),
                .tag = tag,
                .b = vec3(spheres[index].w, uvs.empty() ? vec2(0) : uvs[index]),
                .material = slot,
                .extra = colors.empty() ? ~0u : colors[index]};
    }
};

// Of a BLAS that is morphed or skinned. Where a device does that, the host's copy may lag.
struct BlasPose {
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Deformation> deformation;
    MeshPose pose;
    Revision onHost = 0;
    BvhDecay decay;
    Revision meshRevision = 0;  // It changes when `mesh` is replaced by one with other vertices.
};

// The triangles of a BLAS that come from one submesh.
struct BlasSpan {
    std::uint32_t first = 0;
    TriangleNumbers numbers;
    bool mirrored = false;  // Their second and third corners are swapped.
};

// What a Blas's spans point into. Embree reads it in place, and may do so for longer than the Blas lasts.
struct BlasBuffers {
    std::vector<vec3> positions;  // And one more, as Embree reads 16 bytes of each.
    std::vector<BlasTriangle> triangles;
    std::vector<vec4> spheres;
};

// What one BVH holds: an indexed mesh of a model's submeshes that move together, or else a point cloud.
struct Blas {
    Revision revision = 0;  // Names its content; 0 where one was freed.
    std::shared_ptr<BlasBuffers> buffers;
    std::span<vec3> positions;
    std::span<BlasTriangle> triangles;
    std::vector<BlasSpan> spans;
    BlasPoints points;
    Range primitives;  // Their numbers among those of all BLASes.
    Range attributes;  // None, or a row for each triangle and then those of the vertices.
    Aabb bounds;
    shader::SceneFeatures features{};
    std::unique_ptr<BlasPose> posing;  // Null for a rigid one.
    Revision poseRevision = 0;

    void hold(BlasBuffers content) {
        buffers = std::make_shared<BlasBuffers>(std::move(content));
        positions = buffers->positions;
        triangles = buffers->triangles;
        points.spheres = buffers->spheres;
    }
    [[nodiscard]] Revision latestRevision() const { return std::max(revision, poseRevision); }
    // New vertices change it, but a pose does not.
    [[nodiscard]] Revision shapeRevision() const {
        return posing ? std::max(revision, posing->meshRevision) : revision;
    }
    [[nodiscard]] bool isCloud() const { return !points.spheres.empty(); }

    // A collapsed triangle has all its corners at the origin.
    [[nodiscard]] shader::Primitive primitive(std::size_t index) const {
        if (isCloud()) return points.primitive(index);
        const BlasTriangle& triangle = triangles[index];
        if (triangle.isCollapsed()) return {.tag = triangle.tag};
        return {positions[triangle.corners.x], triangle.tag,
                positions[triangle.corners.y], triangle.slot,
                positions[triangle.corners.z], std::uint32_t(attributes.first + index)};
    }
};

struct BlasInstance {
    std::uint32_t blas = 0;
    std::uint32_t instance = 0;
    bool inPlace = false;  // Untransformed and its BLAS's first use, so rays need not be moved to meet it.
    Aabb bounds;
};

struct InstanceSource {
    std::uint32_t blas = 0;
    std::uint32_t firstTriangle = 0;  // Added to the numbers of its spans.
    std::uint32_t node = kNoNode;     // The model's node, if it is a submesh that a clip moves or shows.
};

struct PackedGeometry {
    // Each BLAS is made once, and freed on its own.
    std::vector<Blas> blases;
    RangedTable<uvec4> attributes;
    RangeAllocator primitiveNumbers;

    // What goes into the TLAS is made anew whenever `revision` changes.
    std::vector<shader::Primitive> analytic;  // Planes come first.
    std::vector<Aabb> analyticBounds;
    std::uint32_t planeCount = 0;
    std::vector<shader::Instance> instances;
    std::vector<BlasInstance> blasInstances;
    std::vector<InstanceSource> instanceSources;  // For those of `instances` that have a BLAS.
    std::vector<std::uint32_t> slots;
    bool staleOpacity = false;  // A material has become non-opaque since a BLAS that uses it was made.
    shader::SceneFeatures features{};
    Aabb bounds;
    Revision revision = 0;
};

// A surface from which photons start: an analytic primitive, or one material slot of an instance.
struct Caster {
    std::uint32_t blas = shader::kNone;
    std::uint32_t instance = shader::kNone;
    std::uint32_t index = 0;  // The slot, or with no BLAS the primitive.
};

// A scene as the flat tables that the kernels read.
struct PackedScene {
    PackedGeometry geometry;
    shader::World world{};
    shader::SceneFeatures features{};
    std::vector<std::uint32_t> words;  // The geometry's slots, then small tables of every sort.
    RangedTable<std::uint32_t> texels;
    std::vector<Caster> casters;  // Only the host reads these.
#define RW_TABLE_MEMBER(member, Record, fetch, binding) RecordTable<shader::Record> member;
    RW_RECORD_TABLES(RW_TABLE_MEMBER)
};

// Analytic shapes and transformed boxes are found with some rounding.
[[nodiscard]] inline Aabb widenedForRounding(const Aabb& box) {
    const vec3 margin = 1e-6f * glm::max(glm::abs(box.lower), glm::abs(box.upper));
    return {box.lower - margin, box.upper + margin};
}

}  // namespace raywalk
