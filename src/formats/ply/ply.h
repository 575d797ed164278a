#pragma once

#include "formats/load_context.h"

namespace raywalk {

// Stanford's polygon format, as text or in either byte order.
[[nodiscard]] LoadedScene loadPly(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
