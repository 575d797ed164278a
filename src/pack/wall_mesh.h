#pragma once

#include "scene/node.h"

namespace raywalk {

// Only the faces that can be seen.
[[nodiscard]] Mesh wallMesh(const WallGrid& grid);

}  // namespace raywalk
