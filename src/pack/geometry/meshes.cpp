#include "pack/geometry/meshes.h"

#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "pack/kernel/encoding.h"

namespace raywalk {
namespace {

constexpr std::size_t kMeshGrain = 1 << 14;

std::uint32_t attributeFlags(const Submesh& submesh) {
    using namespace shader;
    const Mesh& mesh = *submesh.mesh;
    return (submesh.deformation ? kDeformed : 0) | (mesh.normals.empty() ? 0 : kWithNormals) |
           (mesh.uvs.empty() && mesh.secondUvs.empty() ? 0 : kWithUvs) | (mesh.colors.empty() ? 0 : kWithColors) |
           (mesh.secondUvs.empty() ? 0 : kWithSecondUvs) | (mesh.tangents.empty() ? 0 : kWithTangents);
}

std::uint32_t rowsPerVertex(std::uint32_t flags) {
    if (shader::flagged(flags, shader::kDeformed)) return shader::kRowsPerDeformedVertex;
    return flags == 0 ? 0 : shader::flagged(flags, shader::kWithSecondUvs | shader::kWithTangents) ? 2 : 1;
}

// packDirection() never gives kNone.
std::uint32_t packedOrNone(vec3 direction) {
    return hasDirection(direction) ? packDirection(direction) : shader::kNone;
}

// As square roots, for the darks' sake.
std::uint32_t packColor(vec4 color) {
    return packBytes(glm::sqrt(glm::max(color, 0.0f)));
}

// Writes one submesh after another into a BLAS. shaders/shapes/triangle.h says what the rows of attributes hold.
class BlasWriter {
public:
    BlasWriter(Blas& blas, std::uint32_t index, std::span<uvec4> rows, const std::vector<bool>& nonOpaqueSlots)
        : blas_(blas), index_(index), rows_(rows), nonOpaqueSlots_(nonOpaqueSlots), nextRow_(blas.triangles.size()) {}

    void add(const Submesh& submesh, const mat4& modelFromBlas) {
        const Mesh& mesh = *submesh.mesh;
        const std::uint32_t flags = attributeFlags(submesh);
        const bool mirrored = glm::determinant(glm::dmat3(submesh.modelFromMesh)) < 0;
        blas_.spans.push_back({std::uint32_t(nextTriangle_), submesh.numbers, mirrored});
        addVertices(submesh, modelFromBlas, flags, mirrored);
        addTriangles(mesh, flags, mirrored);
        nextVertex_ += mesh.positions.size();
        nextTriangle_ += mesh.triangles.size();
        nextRow_ += mesh.positions.size() * rowsPerVertex(flags);

        shader::SceneFeatures& has = blas_.features;
        has.triangles = has.models = true;
        has.culling |= mesh.singleSided;
        has.vertexAttributes |= flags != 0;
        has.vertexNormals |= !mesh.normals.empty();
        has.vertexExtras |=
            shader::flagged(flags, shader::kWithColors | shader::kWithSecondUvs | shader::kWithTangents);
    }

private:
    void addVertices(const Submesh& submesh, const mat4& modelFromBlas, std::uint32_t flags, bool mirrored) {
        const Mesh& mesh = *submesh.mesh;
        // In doubles, since a sliver may be only a few of a float's steps wide, and a survey's tile far off.
        const glm::dmat4 blasFromMesh = glm::inverse(glm::dmat4(modelFromBlas)) * glm::dmat4(submesh.modelFromMesh);
        const bool moved = blasFromMesh != glm::dmat4(1);
        // The cofactors carry normals even where the matrix flattens the mesh and has no inverse.
        const mat3 m(blasFromMesh);
        const mat3 normalMatrix =
            mat3(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1])) * (mirrored ? -1.0f : 1.0f);
        const std::uint32_t stride = rowsPerVertex(flags);
        parallelRanges(mesh.positions.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                blas_.positions[nextVertex_ + i] =
                    moved ? vec3(blasFromMesh * glm::dvec4(mesh.positions[i], 1)) : mesh.positions[i];
                if (stride == 0) continue;
                uvec4* row = &rows_[nextRow_ + i * stride];
                row[0] = {mesh.normals.empty() ? shader::kNone : packedOrNone(normalMatrix * mesh.normals[i]),
                          glm::floatBitsToUint(mesh.uvs.empty() ? vec2(0) : mesh.uvs[i]),
                          mesh.colors.empty() ? 0 : packColor(mesh.colors[i])};
                if (stride == 1) continue;
                const vec4 tangent = mesh.tangents.empty() ? vec4(0) : mesh.tangents[i];
                row[1] = {glm::floatBitsToUint(mesh.secondUvs.empty() ? vec2(0) : mesh.secondUvs[i]),
                          packedOrNone(m * vec3(tangent)),
                          shader::floatBitsToUint((tangent.w < 0) != mirrored ? -1.0f : 1.0f)};
            }
        });
    }

    void addTriangles(const Mesh& mesh, std::uint32_t flags, bool mirrored) {
        const std::uint32_t tag = shader::kTriangle | (flags != 0 ? shader::kWithAttributes : 0) |
                                  (mesh.singleSided ? shader::kSingleSided : 0) | index_ << shader::kOwnerShift;
        std::mutex boundsMutex;
        parallelRanges(mesh.triangles.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
            Aabb bounds;
            for (std::size_t i = begin; i < end; ++i) {
                uvec3 corners = mesh.triangles[i];
                if (mirrored) std::swap(corners.y, corners.z);
                BlasTriangle& triangle = blas_.triangles[nextTriangle_ + i];
                triangle = {corners + std::uint32_t(nextVertex_), tag, mesh.slots.empty() ? mesh.slot : mesh.slots[i]};
                if (triangle.slot < nonOpaqueSlots_.size() && nonOpaqueSlots_[triangle.slot])
                    triangle.tag |= shader::kNonOpaque;
                if (flags != 0) rows_[nextTriangle_ + i] = indexRow(nextTriangle_ + i, corners, flags);
                const shader::Primitive placed = blas_.primitive(nextTriangle_ + i);
                // A morph target may give it an area.
                if (shader::flagged(flags, shader::kDeformed) ||
                    hasDirection(glm::cross(placed.b - placed.a, placed.c - placed.a))) {
                    bounds.add(triangleBounds(placed.a, placed.b, placed.c));
                } else {
                    triangle.corners = uvec3(shader::kNone);
                }
            }
            const std::lock_guard lock(boundsMutex);
            blas_.bounds.add(bounds);
        });
    }

    // A triangle does without normals or tangents if any of its vertices has none.
    [[nodiscard]] uvec4 indexRow(std::size_t triangle, uvec3 corners, std::uint32_t flags) const {
        const uvec3 rows = std::uint32_t(nextRow_) + corners * rowsPerVertex(flags);
        for (const std::uint32_t row : {rows.x, rows.y, rows.z}) {
            if (rows_[row].x == shader::kNone) flags &= ~shader::kWithNormals;
            if (shader::flagged(flags, shader::kWithTangents) && rows_[row + 1].z == shader::kNone)
                flags &= ~shader::kWithTangents;
        }
        return {rows - std::uint32_t(triangle), flags};
    }

    Blas& blas_;
    std::uint32_t index_;
    std::span<uvec4> rows_;
    const std::vector<bool>& nonOpaqueSlots_;
    std::size_t nextVertex_ = 0;
    std::size_t nextTriangle_ = 0;
    std::size_t nextRow_;
};

Blas cloudBlas(const Mesh& mesh, std::uint32_t index, const std::vector<bool>& nonOpaqueSlots) {
    Blas blas{.revision = freshSerial()};
    BlasPoints& points = blas.points;
    const bool nonOpaque = mesh.slot < nonOpaqueSlots.size() && nonOpaqueSlots[mesh.slot];
    points.tag = shader::kPoint | (nonOpaque ? shader::kNonOpaque : 0) | index << shader::kOwnerShift;
    points.slot = mesh.slot;
    std::vector<vec4> spheres;
    spheres.reserve(mesh.radii.size());
    points.colors.reserve(mesh.colors.size());
    points.uvs.reserve(mesh.uvs.size());
    for (std::size_t point = 0; point < mesh.radii.size(); ++point) {
        if (!(mesh.radii[point] > 0)) continue;
        spheres.emplace_back(mesh.positions[point], mesh.radii[point]);
        if (!mesh.colors.empty()) points.colors.push_back(packColor(mesh.colors[point]));
        if (!mesh.uvs.empty()) points.uvs.push_back(mesh.uvs[point]);
        blas.bounds.add(widenedForRounding(Aabb::around(mesh.positions[point], vec3(mesh.radii[point]))));
    }
    blas.hold({.spheres = std::move(spheres)});
    blas.features.points = blas.features.models = true;
    return blas;
}

// The BVH is refitted to the new pose, unless it has none yet or has decayed.
void notePose(PackedGeometry& geometry, Blas& blas, const Aabb& bounds) {
    BlasPose& posing = *blas.posing;
    const bool isNew = std::exchange(blas.poseRevision, freshSerial()) == 0;
    blas.bounds = bounds;
    if (!isNew && !posing.decay.hasDecayed(*posing.mesh, *posing.deformation, posing.pose)) return;
    poseOnHost(geometry, blas);
    posing.decay = BvhDecay(blas.positions.first(posing.mesh->positions.size()));
    blas.revision = freshSerial();
}

}  // namespace

void makeBlas(PackedGeometry& geometry, std::uint32_t index, const FramedSubmeshes& framed,
              const std::vector<bool>& nonOpaqueSlots) {
    const std::vector<Submesh>& submeshes = framed.submeshes;
    if (!submeshes.at(0).mesh->radii.empty()) {
        Blas& cloud = geometry.blases[index] = cloudBlas(*submeshes[0].mesh, index, nonOpaqueSlots);
        cloud.primitives = geometry.primitiveNumbers.allocate(cloud.points.spheres.size());
        return;
    }
    std::size_t vertexCount = 0;
    std::size_t triangleCount = 0;
    std::size_t vertexRows = 0;
    for (const Submesh& submesh : submeshes) {
        vertexCount += submesh.mesh->positions.size();
        triangleCount += submesh.mesh->triangles.size();
        vertexRows += submesh.mesh->positions.size() * rowsPerVertex(attributeFlags(submesh));
    }
    Blas blas{.revision = freshSerial()};
    blas.hold({std::vector<vec3>(vertexCount + 1), std::vector<BlasTriangle>(triangleCount)});
    blas.primitives = geometry.primitiveNumbers.allocate(triangleCount);
    blas.attributes = geometry.attributes.allocate(vertexRows == 0 ? 0 : triangleCount + vertexRows);
    BlasWriter writer(blas, index, geometry.attributes.items().subspan(blas.attributes.first, blas.attributes.count),
                      nonOpaqueSlots);
    for (const Submesh& submesh : submeshes) writer.add(submesh, framed.modelFromBlas);
    if (submeshes[0].deformation)
        blas.posing = std::make_unique<BlasPose>(BlasPose{submeshes[0].mesh, submeshes[0].deformation});
    geometry.blases[index] = std::move(blas);
}

void setPose(PackedGeometry& geometry, Blas& blas, const MeshPose& pose) {
    BlasPose& posing = *blas.posing;
    if (blas.poseRevision != 0 && pose == posing.pose) return;
    posing.pose = pose;
    notePose(geometry, blas, posedBounds(*posing.deformation, pose));
}

void setVertices(PackedGeometry& geometry, Blas& blas, const Submesh& submesh) {
    blas.posing->mesh = submesh.mesh;
    blas.posing->meshRevision = freshSerial();
    notePose(geometry, blas, widenedForRounding(submesh.meshBounds));
    poseOnHost(geometry, blas);
}

void poseOnHost(PackedGeometry& geometry, Blas& blas) {
    BlasPose& posing = *blas.posing;
    if (std::exchange(posing.onHost, blas.poseRevision) == blas.poseRevision) return;
    const std::span<uvec4> rows = geometry.attributes.items().subspan(blas.attributes.first + blas.triangles.size());
    parallelRanges(posing.mesh->positions.size(), kMeshGrain / 4, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const PosedVertex posed = posedVertex(*posing.mesh, *posing.deformation, posing.pose, vertex);
            uvec4* const row = &rows[vertex * shader::kRowsPerDeformedVertex];
            row[shader::kMotionRow] = {glm::floatBitsToUint(blas.positions[vertex] - posed.position), 0};
            blas.positions[vertex] = posed.position;
            if (hasDirection(posed.normal)) row[0].x = packDirection(posed.normal);
            if (hasDirection(posed.tangent)) row[1].z = packDirection(posed.tangent);
            row[shader::kPositionRow] = {glm::floatBitsToUint(posed.position), 0};
        }
    });
}

}  // namespace raywalk
