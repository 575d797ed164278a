#pragma once

#include "formats/gltf/document.h"

namespace raywalk::gltf {

// What KHR_draco_mesh_compression holds for a primitive.
struct DracoMesh {
    std::vector<std::uint32_t> indices;  // Three for each triangle.
    std::size_t vertexCount = 0;
    std::map<std::string, std::string> attributes;  // Packed, in the type that the primitive's accessor states.
};

// Throws InputError.
[[nodiscard]] DracoMesh decodeDraco(const Document& document, const tinygltf::Primitive& primitive,
                                    const Extension& extension);

}  // namespace raywalk::gltf
