#pragma once

#include <string>

#include "scene/scene.h"

namespace raywalk {

struct NamedScene {
    std::string name;
    Scene scene;
};

// An object seen from outside, and a room seen from within. People compare scores on these, so they never change.
[[nodiscard]] std::vector<NamedScene> builtInScenes();

}  // namespace raywalk
