#pragma once

#include "scene/scene.h"

namespace raywalk::test {

// Like ==, but compares models and images by their content, not by their address.
[[nodiscard]] bool haveSameContent(Scene first, Scene second);

}  // namespace raywalk::test
