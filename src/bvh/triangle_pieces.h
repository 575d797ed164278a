#pragma once

#include <span>
#include <vector>

#include "bvh/item.h"
#include "pack/packed_scene.h"

namespace raywalk {

// The boxes to build a BVH over, numbered by triangle. A triangle far larger than the others gets several, each
// around a piece of it, so that a wall's box does not overlap everything in the room (Ernst and Greiner 2007).
// There are at most a third more boxes than triangles.
[[nodiscard]] std::vector<BvhItem> trianglePieces(const Blas& blas);

}  // namespace raywalk
