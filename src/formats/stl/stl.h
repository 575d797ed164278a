#pragma once

#include "formats/load_context.h"

namespace raywalk {

// STL, as text or binary.
[[nodiscard]] LoadedScene loadStl(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
