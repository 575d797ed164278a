#pragma once

#include "formats/gltf/nodes.h"
#include "formats/loaded_scene.h"

namespace raywalk::gltf {

// Adds those of the chosen scene.
// Throws InputError.
void readLightsAndCameras(Document& document, const Nodes& nodes, LoadedScene& loaded);

}  // namespace raywalk::gltf
