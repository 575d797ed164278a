#pragma once

#include "scene/geometry/mesh.h"

// Giving a model's triangles other vertices. These count through its submeshes in order, and lie in the model's space.
namespace raywalk {

[[nodiscard]] std::vector<vec3> verticesOf(const Model& model);
[[nodiscard]] std::vector<uvec3> trianglesOf(const Model& model);

[[nodiscard]] bool haveSameTriangles(const Model& first, const Model& second);

// The result belongs to no file, and has no clips or variants. Each list has one item for each vertex. Without
// `normals`, a smooth mesh gets those of its new triangles, and a flat one stays flat.
[[nodiscard]] std::shared_ptr<const Model> reshapedModel(const Model& model, std::span<const vec3> positions,
                                                         std::span<const vec3> normals = {});

}  // namespace raywalk
