#include "pack/meshes.h"

#include <mutex>
#include <unordered_map>

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "pack/encoding.h"

namespace raywalk {
namespace {

// Copying this many triangles costs less than tracing through instances.
constexpr std::size_t kFreeCopies = 1 << 16;

std::uint32_t attributeFlags(const Mesh& mesh) {
    using namespace shader;
    return (mesh.normals.empty() ? 0 : kWithNormals) | (mesh.uvs.empty() && mesh.secondUvs.empty() ? 0 : kWithUvs) |
           (mesh.secondUvs.empty() ? 0 : kWithSecondUvs) |
           (mesh.colors.empty() && mesh.tangents.empty() ? 0 : kWithColorsAndTangents);
}

std::uint32_t attributeRows(std::uint32_t flags) {
    using namespace shader;
    return flagged(flags, kWithNormals) + 2 * flagged(flags, kWithUvs) + flagged(flags, kWithSecondUvs) +
           2 * flagged(flags, kWithColorsAndTangents);
}

uvec4 pairOfUvs(const std::vector<vec2>& first, std::uint32_t a, const std::vector<vec2>& second, std::uint32_t b) {
    return glm::floatBitsToUint(vec4(first.empty() ? vec2(0) : first[a], second.empty() ? vec2(0) : second[b]));
}

// Writes one part's triangles, with its transform applied.
class PartWriter {
public:
    PartWriter(const ModelPart& part, std::uint32_t blas)
        : mesh_(*part.mesh),
          matrix_(part.modelFromPart),
          moved_(matrix_ != mat4(1)),
          mirrored_(glm::determinant(glm::dmat3(matrix_)) < 0),
          tag_(shader::kTriangle | attributeFlags(mesh_) | (mesh_.singleSided ? shader::kSingleSided : 0) |
               blas << shader::kOwnerShift) {
        // The cofactors carry normals even where the matrix flattens the mesh and has no inverse.
        const mat3 m(matrix_);
        normalMatrix_ = mat3(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
        if (mirrored_) normalMatrix_ = -normalMatrix_;
    }

    [[nodiscard]] std::uint32_t rows() const { return attributeRows(tag_); }

    shader::Primitive write(std::size_t index, std::uint32_t firstRow, uvec4* attributes) const {
        uvec3 corners = mesh_.triangles[index];
        if (mirrored_) std::swap(corners.y, corners.z);
        shader::Primitive triangle{position(corners.x), tag_,
                                   position(corners.y), mesh_.slots.empty() ? mesh_.slot : mesh_.slots[index],
                                   position(corners.z), firstRow};
        if (!hasDirection(glm::cross(triangle.b - triangle.a, triangle.c - triangle.a))) {
            triangle.a = triangle.b = triangle.c = vec3(0);
        }
        uvec4* row = attributes + firstRow;
        if (!mesh_.normals.empty() && !packDirections(mesh_.normals, corners, normalMatrix_, *row++)) {
            triangle.tag &= ~shader::kWithNormals;
            ++triangle.extra;
        }
        if (shader::flagged(tag_, shader::kWithUvs)) {
            *row++ = pairOfUvs(mesh_.uvs, corners.x, mesh_.uvs, corners.y);
            *row++ = pairOfUvs(mesh_.uvs, corners.z, mesh_.secondUvs, corners.x);
        }
        if (!mesh_.secondUvs.empty()) *row++ = pairOfUvs(mesh_.secondUvs, corners.y, mesh_.secondUvs, corners.z);
        if (shader::flagged(tag_, shader::kWithColorsAndTangents)) writeColorsAndTangents(corners, row);
        return triangle;
    }

private:
    [[nodiscard]] vec3 position(std::uint32_t vertex) const {
        return moved_ ? transformPoint(matrix_, mesh_.positions[vertex]) : mesh_.positions[vertex];
    }

    template <typename Vector>
    static bool packDirections(const std::vector<Vector>& list, uvec3 corners, const mat3& matrix, uvec4& row) {
        for (int corner = 0; corner < 3; ++corner) {
            const vec3 direction = matrix * vec3(list[corners[corner]]);
            if (!hasDirection(direction)) return false;
            row[corner] = packDirection(direction);
        }
        return true;
    }

    void writeColorsAndTangents(uvec3 corners, uvec4* row) const {
        for (int corner = 0; corner < 3; ++corner) {
            const vec4 color = mesh_.colors.empty() ? vec4(1) : mesh_.colors[corners[corner]];
            row[0][corner] = packBytes(glm::sqrt(glm::max(color, 0.0f)));
        }
        if (!mesh_.tangents.empty() && packDirections(mesh_.tangents, corners, mat3(matrix_), row[1])) {
            row[1].w = shader::floatBitsToUint((mesh_.tangents[corners.x].w < 0) != mirrored_ ? -1.0f : 1.0f);
        }
    }

    const Mesh& mesh_;
    mat4 matrix_;
    mat3 normalMatrix_{1};
    bool moved_;
    bool mirrored_;
    std::uint32_t tag_;
};

std::uint32_t meshFeatures(const Mesh& mesh) {
    using namespace shader;
    const std::uint32_t flags = attributeFlags(mesh);
    return kHasTriangles | kHasModels | (mesh.singleSided ? kHasCulling : 0) |
           (flagged(flags, kWithNormals) ? kHasVertexNormals : 0) |
           (flagged(flags, kWithSecondUvs | kWithColorsAndTangents) ? kHasVertexExtras : 0);
}

std::uint32_t appendBlas(PackedGeometry& geometry, std::span<const ModelPart> parts) {
    const auto index = std::uint32_t(geometry.blases.size());
    Blas blas{.firstPrimitive = std::uint32_t(geometry.triangles.size())};
    std::size_t nextTriangle = geometry.triangles.size();
    std::size_t nextRow = geometry.attributes.size();
    std::size_t triangleCount = nextTriangle;
    std::size_t rowCount = nextRow;
    for (const ModelPart& part : parts) {
        triangleCount += part.mesh->triangles.size();
        rowCount += part.mesh->triangles.size() * attributeRows(attributeFlags(*part.mesh));
    }
    if (triangleCount > limits::kPrimitives) {
        throw InputError(fmt::format("the scene has over {} triangles, which is the limit", limits::kPrimitives));
    }
    geometry.triangles.resize(triangleCount);
    geometry.attributes.resize(rowCount);

    std::mutex boundsMutex;
    for (const ModelPart& part : parts) {
        const PartWriter writer(part, index);
        const std::size_t count = part.mesh->triangles.size();
        parallelRanges(count, 1 << 14, [&](std::size_t begin, std::size_t end) {
            Aabb bounds;
            for (std::size_t i = begin; i < end; ++i) {
                shader::Primitive& triangle = geometry.triangles[nextTriangle + i];
                triangle = writer.write(i, std::uint32_t(nextRow + i * writer.rows()), geometry.attributes.data());
                if (isCollapsed(triangle)) continue;
                for (const vec3& corner : {triangle.a, triangle.b, triangle.c}) bounds.add(corner);
            }
            const std::lock_guard lock(boundsMutex);
            blas.bounds.add(bounds);
        });
        nextTriangle += count;
        nextRow += count * writer.rows();
        blas.features |= meshFeatures(*part.mesh);
    }
    blas.primitiveCount = std::uint32_t(triangleCount) - blas.firstPrimitive;
    geometry.blases.push_back(blas);
    return index;
}

void addWallFace(Mesh& mesh, vec3 corner, vec3 edgeU, vec3 edgeV) {
    const auto first = std::uint32_t(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {corner, corner + edgeU, corner + edgeU + edgeV, corner + edgeV});
    mesh.uvs.insert(mesh.uvs.end(), {{0, 1}, {1, 1}, {1, 0}, {0, 0}});
    mesh.triangles.insert(mesh.triangles.end(), {first + uvec3(0, 1, 2), first + uvec3(0, 2, 3)});
}

}  // namespace

std::vector<BlasUse> appendBlases(PackedGeometry& geometry, const Model& model) {
    std::unordered_map<const Mesh*, std::size_t> useCounts;
    std::size_t copies = 0;
    for (const ModelPart& part : model.parts) {
        if (useCounts[part.mesh.get()]++ > 0) copies += part.mesh->triangles.size();
    }
    std::vector<ModelPart> merged;
    std::vector<BlasUse> uses;
    std::unordered_map<const Mesh*, std::uint32_t> blasOfMesh;
    for (const ModelPart& part : model.parts) {
        if (copies <= kFreeCopies || useCounts[part.mesh.get()] == 1) {
            merged.push_back(part);
            continue;
        }
        const auto [entry, isNew] = blasOfMesh.try_emplace(part.mesh.get());
        const ModelPart unmoved{part.mesh};
        if (isNew) entry->second = appendBlas(geometry, {&unmoved, 1});
        uses.push_back({entry->second, part.modelFromPart});
    }
    if (!merged.empty()) uses.push_back({appendBlas(geometry, merged)});
    return uses;
}

Mesh wallMesh(const WallGrid& grid) {
    // Indices that wrap below 0 are past the end too.
    const auto isWall = [&](std::size_t column, std::size_t row) {
        return row < grid.rows.size() && column < grid.rows[row].size() && grid.rows[row][column] == grid.wall;
    };
    const vec3 x(1, 0, 0);
    const vec3 y(0, 1, 0);
    const vec3 z(0, 0, 1);
    Mesh mesh;
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        for (std::size_t column = 0; column < grid.rows[row].size(); ++column) {
            if (!isWall(column, row)) continue;
            const vec3 corner(column, 0, row);
            if (!isWall(column, row + 1)) addWallFace(mesh, corner + z, x, y);
            if (!isWall(column, row - 1)) addWallFace(mesh, corner + x, -x, y);
            if (!isWall(column + 1, row)) addWallFace(mesh, corner + x + z, -z, y);
            if (!isWall(column - 1, row)) addWallFace(mesh, corner, z, y);
            addWallFace(mesh, corner + y + z, x, -z);
        }
    }
    // Scaled last, so that neighbours' corners stay exactly equal.
    for (vec3& position : mesh.positions) position *= vec3(grid.cellSize, grid.height, grid.cellSize);
    return mesh;
}

}  // namespace raywalk
