#pragma once

#include "formats/assimp/imported.h"
#include "formats/loaded_scene.h"

namespace raywalk::assimp {

// Adds the file's cameras and lights to a scene that has its model, of whose coordinates `origin` was subtracted.
void addCamerasAndLights(LoadedScene& loaded, const Imported& imported, glm::dvec3 origin);

}  // namespace raywalk::assimp
