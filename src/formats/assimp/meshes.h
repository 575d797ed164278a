#pragma once

#include <assimp/mesh.h>

#include <span>

#include "formats/assimp/imported.h"

namespace raywalk::assimp {

[[nodiscard]] std::size_t triangleCount(const aiMesh& source);

// With the attributes that the material can use, and with the source's vertices in their order. Throws InputError.
[[nodiscard]] Mesh importMesh(const aiMesh& source, const ImportedMaterial& material, Format format);

// Moves the vertices to where the bones hold them. `bones` has the matrix from the mesh to the model for each.
void skin(Mesh& mesh, const aiMesh& source, std::span<const glm::dmat4> bones);

// assimp gives each corner a vertex of its own. This joins equal ones, and drops those that no triangle uses.
// Vertices with different `keys` stay apart. Returns where each vertex was.
std::vector<std::uint32_t> weld(Mesh& mesh, std::span<const std::uint64_t> keys = {});

}  // namespace raywalk::assimp
