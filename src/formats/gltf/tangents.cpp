#include "formats/gltf/tangents.h"

namespace raywalk::gltf {

void fillMissingTangents(Mesh& mesh) {
    if (mesh.tangents.empty() || mesh.uvs.empty()) return;
    for (const uvec3& triangle : mesh.triangles) {
        const glm::dvec3 edgeB(mesh.positions[triangle.y] - mesh.positions[triangle.x]);
        const glm::dvec3 edgeC(mesh.positions[triangle.z] - mesh.positions[triangle.x]);
        const glm::dvec2 stepB(mesh.uvs[triangle.y] - mesh.uvs[triangle.x]);
        const glm::dvec2 stepC(mesh.uvs[triangle.z] - mesh.uvs[triangle.x]);
        const double side = glm::sign(stepB.x * stepC.y - stepB.y * stepC.x);
        const glm::dvec3 right = side * (edgeB * stepC.y - edgeC * stepB.y);
        const glm::dvec3 top = side * (edgeB * stepC.x - edgeC * stepB.x);
        if (right == glm::dvec3(0)) continue;
        for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z}) {
            if (mesh.tangents[vertex] != vec4(0)) continue;
            const bool isMirrored = glm::dot(glm::cross(glm::dvec3(mesh.normals[vertex]), right), top) < 0;
            mesh.tangents[vertex] = vec4(vec3(glm::normalize(right)), isMirrored ? -1 : 1);
        }
    }
    // Where the texture coordinates have collapsed, any direction along the surface will do.
    for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
        if (mesh.tangents[vertex] != vec4(0)) continue;
        const vec3 normal = glm::abs(mesh.normals[vertex]);
        mesh.tangents[vertex] = normal.x <= normal.y ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1);
    }
}

}  // namespace raywalk::gltf
