#pragma once

#include <span>

#include "formats/loaded_scene.h"

namespace raywalk {

// Applies each PATH=VALUE to the scene's native form, in order: "lights.0.intensity=3", "camera.eye=0,1,5".
// Throws InputError for an unknown path or a bad value, and leaves the scene as it was.
void setValues(LoadedScene& loaded, std::span<const std::string> assignments);

// The value at such a path, as JSON. Throws InputError for an unknown one.
[[nodiscard]] std::string valueText(LoadedScene loaded, std::string_view path);

}  // namespace raywalk
