#pragma once

#include "scene/scene.h"

namespace raywalk {

// A little of everything that the shaders do: meshes, instances and analytic shapes; back-face culling, cut-outs and
// blending; glass, metal, textures and normal maps; punctual lights, an area light and an environment map.
[[nodiscard]] Scene mixedScene();

}  // namespace raywalk
