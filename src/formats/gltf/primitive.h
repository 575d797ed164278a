#pragma once

#include "formats/gltf/document.h"

namespace raywalk::gltf {

// What a node does to its mesh's vertices when nothing is animated.
struct Pose {
    std::span<const float> morphWeights;
    std::span<const mat4> joints;  // Empty without a skin.
};

[[nodiscard]] bool isPointsOrLines(const Property& primitive);

// As its accessors state it, without reading them. 0 for points and lines.
[[nodiscard]] std::size_t triangleCount(const Document& document, const Property& primitive);

struct PrimitiveMesh {
    Mesh mesh;
    bool isMended = false;  // A triangle's corner had a shading attribute that was not finite.
};

// For a primitive that has triangles. Throws InputError.
[[nodiscard]] PrimitiveMesh readPrimitive(const Document& document, const Property& primitive, const Pose& pose);

}  // namespace raywalk::gltf
