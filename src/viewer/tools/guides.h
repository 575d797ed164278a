#pragma once

#include "viewer/studio/studio.h"
#include "viewer/tools/canvas.h"

namespace raywalk {

// The camera's path and its keys are shown while the Camera tab is open, or a key is selected.
void drawCameraPath(const Studio& studio, Canvas& canvas);
[[nodiscard]] std::optional<std::size_t> pathKeyAt(const Studio& studio, const ViewProjection& view, vec2 cursor);

// Dims what a rendered picture would not show.
void drawCropFrame(const Studio& studio, Canvas& canvas);

void drawMeasurement(const Studio& studio, Canvas& canvas);

}  // namespace raywalk
