#pragma once

#include "formats/loaded_scene.h"

namespace raywalk {

// The scene of a file that holds one mesh and says nothing of materials, cameras or light.
[[nodiscard]] LoadedScene plainModel(Mesh mesh, const std::filesystem::path& file);

}  // namespace raywalk
