#include "scene/geometry/reshaping.h"

#include <algorithm>

#include "scene/graph/collection.h"

namespace raywalk {
namespace {

// Each triangle counts by its area.
void smoothNormals(Mesh& mesh) {
    std::ranges::fill(mesh.normals, vec3(0));
    for (const uvec3 corners : mesh.triangles) {
        const vec3 first = mesh.positions[corners.x];
        const vec3 normal = glm::cross(mesh.positions[corners.y] - first, mesh.positions[corners.z] - first);
        for (int corner = 0; corner < 3; ++corner) mesh.normals[corners[corner]] += normal;
    }
}

}  // namespace

std::vector<vec3> verticesOf(const Model& model) {
    std::vector<vec3> vertices;
    for (const Submesh& submesh : model.submeshes) {
        for (const vec3 position : submesh.mesh->positions)
            vertices.push_back(transformPoint(submesh.modelFromMesh, position));
    }
    return vertices;
}

std::vector<uvec3> trianglesOf(const Model& model) {
    std::vector<uvec3> triangles;
    std::uint32_t first = 0;
    for (const Submesh& submesh : model.submeshes) {
        for (const uvec3 corners : submesh.mesh->triangles) triangles.push_back(corners + first);
        first += std::uint32_t(submesh.mesh->positions.size());
    }
    return triangles;
}

bool haveSameTriangles(const Model& first, const Model& second) {
    return std::ranges::equal(first.submeshes, second.submeshes, [](const Submesh& one, const Submesh& other) {
        return one.mesh == other.mesh || (one.mesh->positions.size() == other.mesh->positions.size() &&
                                          one.mesh->triangles == other.mesh->triangles);
    });
}

std::shared_ptr<const Model> reshapedModel(const Model& model, std::span<const vec3> positions,
                                           std::span<const vec3> normals) {
    std::vector<Submesh> submeshes;
    submeshes.reserve(model.submeshes.size());
    std::size_t first = 0;
    for (const Submesh& old : model.submeshes) {
        Mesh mesh = *old.mesh;
        const bool isMoved = old.modelFromMesh != mat4(1);
        const mat4 meshFromModel = glm::inverse(glm::dmat4(old.modelFromMesh));
        for (std::size_t i = 0; i < mesh.positions.size(); ++i)
            mesh.positions[i] = isMoved ? transformPoint(meshFromModel, positions[first + i]) : positions[first + i];
        mesh.tangents = {};
        if (!normals.empty()) {
            mesh.normals.resize(mesh.positions.size());
            for (std::size_t i = 0; i < mesh.normals.size(); ++i)
                mesh.normals[i] = normals[first + i] * mat3(old.modelFromMesh);
        } else if (!mesh.normals.empty()) {
            smoothNormals(mesh);
        }
        first += mesh.positions.size();
        submeshes.push_back({std::make_shared<const Mesh>(std::move(mesh)), old.modelFromMesh, old.node});
    }
    Model reshaped = *makeModel(std::move(submeshes), {}, model.nodes, model.ranges);
    if (reshaped.submeshes.size() == 1) {
        const Submesh& only = reshaped.submeshes[0];
        const bool isAlike = only.mesh->normals.size() == model.submeshes[0].mesh->normals.size();
        if (only.mesh->radii.empty() && only.modelFromMesh == mat4(1))
            reshaped.lineage = model.lineage != 0 && isAlike ? model.lineage : freshSerial();
    }
    return std::make_shared<const Model>(std::move(reshaped));
}

}  // namespace raywalk
