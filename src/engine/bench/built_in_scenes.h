#pragma once

#include <functional>
#include <string>

#include "scene/scene.h"

namespace raywalk {

struct NamedScene {
    std::string name;
    Scene scene;
};

// A grid of quads. `at` takes both coordinates from 0 to 1.
void addSheet(Mesh& mesh, unsigned columns, unsigned rows, const std::function<vec3(float, float)>& at);

// An object seen from outside, and a room seen from within. People compare scores on these, so they never change.
[[nodiscard]] std::vector<NamedScene> builtInScenes();

}  // namespace raywalk
