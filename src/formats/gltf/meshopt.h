#pragma once

#include "formats/gltf/property.h"

// EXT_meshopt_compression, and KHR_meshopt_compression, which adds a second vertex codec and a filter.
namespace raywalk::gltf {

// The KHR or the EXT meshopt extension of a buffer or a buffer view; absent if it has neither.
[[nodiscard]] inline Property meshoptExtension(const Property& owner) {
    const Property khronos = owner.extension("KHR_meshopt_compression");
    return khronos ? khronos : owner.extension("EXT_meshopt_compression");
}

// The contents of a buffer view that has the extension. Throws InputError, before it takes more than `maxBytes`.
[[nodiscard]] std::string decodeMeshopt(const Property& view, std::string_view compressed, std::size_t maxBytes);

}  // namespace raywalk::gltf
