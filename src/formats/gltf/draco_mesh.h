#pragma once

#include "formats/gltf/document.h"

namespace raywalk::gltf {

// What KHR_draco_mesh_compression holds for a primitive.
struct DracoMesh {
    std::vector<std::uint32_t> indices;  // Three for each triangle.
    std::size_t vertexCount = 0;
    // Packed, in the type that the primitive's accessor states.
    std::map<std::string, std::string, std::less<>> attributes;
};

// With `asPoints` it may hold a point cloud, and gives no indices. Throws InputError.
[[nodiscard]] DracoMesh decodeDraco(const Document& document, const Property& primitive, const Property& extension,
                                    bool asPoints);

}  // namespace raywalk::gltf
