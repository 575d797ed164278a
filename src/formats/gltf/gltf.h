#pragma once

#include "formats/load_context.h"

namespace raywalk {

// glTF 2.0 and GLB, as docs/formats/gltf.md describes them.
[[nodiscard]] LoadedScene loadGltf(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
