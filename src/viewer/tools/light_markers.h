#pragma once

#include "viewer/studio/studio.h"
#include "viewer/tools/canvas.h"

namespace raywalk {

// The light whose marker is at that place in the window.
[[nodiscard]] std::optional<std::size_t> lightMarkerAt(Studio& studio, const ViewProjection& view, vec2 cursor);

// The selected light also shows its direction, its cone or its ball.
void drawLightMarkers(Studio& studio, Canvas& canvas);

}  // namespace raywalk
