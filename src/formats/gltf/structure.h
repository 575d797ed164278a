#pragma once

#include "formats/gltf/document.h"
#include "formats/json_document.h"

namespace raywalk::gltf {

struct Chunks {
    std::string_view json, binary;
};

// A text file is all JSON. Throws InputError.
[[nodiscard]] Chunks splitChunks(std::string_view content, const std::filesystem::path& file);

[[nodiscard]] bool isSupportedExtension(std::string_view name);

// Everything but buffers, images and animations. Throws InputError.
[[nodiscard]] tinygltf::Model parseStructure(const JsonDocument& json, const std::filesystem::path& file);

}  // namespace raywalk::gltf
