#pragma once

#include "formats/load_context.h"

namespace raywalk {

[[nodiscard]] bool looksLikeObj(std::string_view content);

// Wavefront OBJ, with its MTL files. docs/formats/obj.md says what each statement becomes.
[[nodiscard]] LoadedScene loadObj(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
