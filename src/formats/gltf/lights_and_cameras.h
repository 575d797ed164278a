#pragma once

#include "formats/gltf/nodes.h"
#include "formats/loaded_scene.h"

namespace raywalk::gltf {

// Adds the lights and cameras of the chosen scene.
// Throws InputError.
void readLightsAndCameras(Document& document, const Nodes& nodes, const MovingNodes& moving, LoadedScene& loaded,
                          Rig& rig);

}  // namespace raywalk::gltf
