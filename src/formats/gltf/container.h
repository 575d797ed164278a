#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// The ways in which glTF carries bytes: GLB's chunks, and URIs.
namespace raywalk::gltf {

struct Chunks {
    std::string_view json, binary;
};

// A text file is all JSON. Throws InputError.
[[nodiscard]] Chunks splitChunks(std::string_view content, const std::filesystem::path& file);

[[nodiscard]] std::string percentDecoded(std::string_view uri);

// Nothing unless the URI says that it is base64.
[[nodiscard]] std::optional<std::string> decodeDataUri(std::string_view uri);

}  // namespace raywalk::gltf
