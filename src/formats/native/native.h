#pragma once

#include "formats/load_context.h"

namespace raywalk {

[[nodiscard]] bool looksLikeNative(std::string_view content);

// raywalk's own format, as docs/formats/native.md describes it.
[[nodiscard]] LoadedScene loadNative(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
