#pragma once

#include <span>

#include "pack/geometry/sliver_bundles.h"
#include "pack/packed_scene.h"
#include "scene/geometry/mesh.h"

namespace raywalk {

// Makes geometry.blases[index] from these submeshes, each with its transform applied. A point cloud must be the only
// submesh, and have no transform.
void makeBlas(PackedGeometry& geometry, std::uint32_t index, const FramedSubmeshes& framed,
              const std::vector<bool>& nonOpaqueSlots);

// For a BLAS whose one submesh has a deformation. It gets a new revision if its BVH should be built again, and only
// then do the host's vertices follow.
void setPose(PackedGeometry& geometry, Blas& blas, const MeshPose& pose);
// Gives such a BLAS the vertices of that submesh, which has the same triangles. It too may get a new revision.
void setVertices(PackedGeometry& geometry, Blas& blas, const Submesh& submesh);
// Makes them follow.
void poseOnHost(PackedGeometry& geometry, Blas& blas);

}  // namespace raywalk
