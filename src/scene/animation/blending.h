#pragma once

#include <span>

#include "scene/scene.h"

namespace raywalk {

// The scene a fraction of the way to another state of it; the fraction may lie outside 0 to 1. The camera, the nodes
// and their parts, vertices and the time in a clip are blended, and so are the lights' places. `partners` has, for each
// node, the index of the same node in `other`, or any greater number.
[[nodiscard]] Scene blendedScene(Scene scene, const Scene& other, std::span<const std::size_t> partners,
                                 float fraction);

}  // namespace raywalk
