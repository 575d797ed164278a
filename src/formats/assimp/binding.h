#pragma once

#include <span>
#include <vector>

#include "formats/assimp/node_tree.h"

namespace raywalk::assimp {

// How a mesh changes shape, besides by its bones. The lists have its source's vertices in their order.
struct MeshShapes {
    std::vector<MorphTarget> targets;
    std::vector<float> weights;               // Of each target, at rest.
    std::vector<float> dualQuaternionShares;  // Of each vertex's skinning. Empty for a linear skin.
};

// Those that assimp has read. Throws InputError past the limits.
[[nodiscard]] std::vector<MorphTarget> morphTargetsOf(const aiMesh& source);

// Gives a mesh, which has its source's vertices in their order, its shape at rest.
void morph(Mesh& mesh, const MeshShapes& shapes);

// `mesh` has the source's vertices in their order, and hangs from `node`. Throws InputError past the limits.
[[nodiscard]] BoundMesh bindMesh(Mesh mesh, const aiMesh& source, const MeshShapes& shapes, const NodeTree& tree,
                                 std::uint32_t node, Format format, glm::dvec3 meshOffset);

}  // namespace raywalk::assimp
