#pragma once

#include "scene/scene.h"

namespace raywalk::test {

// Every kind of shape, material and light, thrown together in front of the camera.
[[nodiscard]] Scene randomWorld(std::uint32_t seed);

// A closed, lumpy ball around the origin, whose triangles share their corners.
[[nodiscard]] Mesh lumpyBall(int rings, std::uint32_t seed);

}  // namespace raywalk::test
