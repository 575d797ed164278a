#pragma once

#include "scene/animation/deformation.h"

namespace raywalk::test {

[[nodiscard]] inline Mesh posedMesh(Mesh mesh, const Deformation& deformation, const MeshPose& pose) {
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const PosedVertex posed = posedVertex(mesh, deformation, pose, vertex);
        mesh.positions[vertex] = posed.position;
        if (!mesh.normals.empty()) mesh.normals[vertex] = posed.normal;
        if (!mesh.tangents.empty()) mesh.tangents[vertex] = vec4(posed.tangent, mesh.tangents[vertex].w);
    }
    return mesh;
}

}  // namespace raywalk::test
