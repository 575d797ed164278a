#pragma once

#include <json/value.h>

#include "scene/scene.h"

namespace raywalk {

// The nodes of each model file that the scene uses, for `info`. The text shows only the start of a long tree.
[[nodiscard]] Json::Value modelTreesJson(const Scene& scene);
[[nodiscard]] std::string modelTreesText(const Scene& scene);

}  // namespace raywalk
