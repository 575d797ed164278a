#pragma once

#include <string_view>

#include "formats/assimp/imported.h"

namespace raywalk::assimp {

// assimp loses where a 3DS file's cameras and lights point, so this reads them from the file's own chunks.
void addThreeDsCamerasAndLights(Imported& imported, std::string_view content, const glm::dmat4& modelFromFile);

}  // namespace raywalk::assimp
