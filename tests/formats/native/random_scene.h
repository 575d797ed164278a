#pragma once

#include "scene/scene.h"

namespace raywalk::test {

// Every field gets a value of its own, which need not make a sensible picture.
[[nodiscard]] Scene sceneOfRandomFields(std::uint32_t seed);

}  // namespace raywalk::test
