#pragma once

#include "formats/load_context.h"

namespace raywalk {

// The JSON scenes whose camera is a list, as docs/formats/simple-json.md describes them.
[[nodiscard]] LoadedScene loadSimpleJson(const std::filesystem::path& file, std::string_view content,
                                         LoadContext& context);

}  // namespace raywalk
