#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace raywalk::native {

// A message for each object whose material is a medium, and whose shape has no inside.
[[nodiscard]] std::vector<std::string> openMediaWarnings(const Scene& scene);

}  // namespace raywalk::native
