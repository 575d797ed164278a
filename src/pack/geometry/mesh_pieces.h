#pragma once

#include <span>
#include <vector>

#include "pack/packed_scene.h"

namespace raywalk {

// The triangles of one of a BLAS's material slots, and the connected pieces that they make.
struct MeshPieces {
    std::vector<vec3> corners;         // Three for each triangle.
    std::vector<std::uint32_t> roots;  // For each triangle, the corner that names its piece.
    bool isClosed = false;
};

[[nodiscard]] MeshPieces piecesOf(const Blas& blas, std::uint32_t slot);

// The leading primitives that belong to one object.
[[nodiscard]] std::span<const shader::Primitive> firstShapeOf(std::span<const shader::Primitive> analytic);

}  // namespace raywalk
