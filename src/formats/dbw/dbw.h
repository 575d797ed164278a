#pragma once

#include "formats/load_context.h"

namespace raywalk {

// DBW_Render's .dat scenes, as docs/formats/dbw.md describes them.
[[nodiscard]] LoadedScene loadDbw(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
