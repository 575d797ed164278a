#pragma once

#include "formats/load_context.h"

namespace raywalk {

// The .txt scenes of graphics courses, as docs/formats/course.md describes them.
[[nodiscard]] LoadedScene loadCourse(const std::filesystem::path& file, std::string_view content, LoadContext& context);

}  // namespace raywalk
