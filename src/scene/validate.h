#pragma once

#include "scene/scene.h"

namespace raywalk {

// Throws an InputError that names the fault unless every index is in range, every number that places something is
// finite, and the scene is within the limits. What it shares with `valid` is not looked at again.
// Meshes are checked by makeModel().
void validate(const Scene& scene, const Scene& valid = {});

}  // namespace raywalk
