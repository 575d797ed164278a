#pragma once

#include "raywalk/picture.h"
#include "render/coverage.h"

namespace raywalk {

// The film, as a picture of its region alone. A time limit may have left pixels without a sample; they are filled in.
[[nodiscard]] RenderedFrame finishedFrame(Film film, const RenderSettings& settings, const Coverage& coverage,
                                          bool timed);

// Of the film as it was traced, before any pixel is filled in. Does nothing if `file` is empty.
void writeSampleMap(const std::filesystem::path& file, const Film& film, const RenderSettings& settings,
                    const Coverage& coverage);

}  // namespace raywalk
