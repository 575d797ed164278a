#pragma once

#include "formats/gltf/nodes.h"
#include "formats/loaded_scene.h"

namespace raywalk::gltf {

// Adds those of the default scene. Each of several cameras is a bookmark, and the first also shapes the picture.
// Throws InputError.
void readLightsAndCameras(Document& document, const Nodes& nodes, LoadedScene& loaded);

}  // namespace raywalk::gltf
