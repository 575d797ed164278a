#pragma once

#include "formats/native/codec.h"

namespace raywalk::native {

// What a group hands down to the objects in it.
struct Placing {
    Transform transform;
    std::optional<std::uint32_t> material;
};

// Throws InputError at `node` if the result is a shear, which a Transform cannot hold.
[[nodiscard]] Transform combined(const Transform& outer, const Transform& inner, const JsonNode& node);

// Appends it to the scene, within the limits.
void placeObject(Object object, const JsonNode& node, Reading& reading);

// Appends the objects, materials, lights and waves of the file that `node` names.
void placeScene(const JsonNode& node, const Placing& placing, Reading& reading);

}  // namespace raywalk::native
