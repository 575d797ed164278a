#pragma once

#include "viewer/studio/studio.h"
#include "viewer/tools/canvas.h"

namespace raywalk {

[[nodiscard]] ImU32 rayColor(RayKind kind);

// Draws the inspected rays in the scene: the shader's, and from where they part, the CPU's too.
void drawRayLines(Studio& studio, Canvas& canvas);

// Moves the camera to where the tree is seen from its side.
void viewRaysFromSide(Studio& studio);

}  // namespace raywalk
