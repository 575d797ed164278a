#pragma once

#include "formats/native/codec.h"

namespace raywalk::native {

// What a group hands down to the objects in it.
struct Placing {
    Transform world;
    std::optional<std::uint32_t> material;
    std::uint32_t depth = 0;
};

// Appends it to the scene, within the limits. `placing` includes the node's own transform.
void placeNode(Node object, const Placing& placing, const JsonNode& node, Reading& reading);

// Appends the nodes, materials, lights and waves of the file that `node` names, under the last node, which is a group.
void placeScene(const JsonNode& node, const Placing& placing, Reading& reading);

}  // namespace raywalk::native
