#pragma once

#include "formats/load_context.h"

namespace raywalk {

// Eric Haines' Neutral File Format, as docs/formats/nff.md describes it.
[[nodiscard]] LoadedScene loadNff(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
