#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/math.h"

namespace raywalk {

// Counter-clockwise corners face outward. Every optional list is empty or complete.
struct Mesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals;   // Of any length. A zero one makes its triangles flat.
    std::vector<vec4> tangents;  // As in glTF: w is the bitangent's sign.
    std::vector<vec2> uvs;
    std::vector<vec2> secondUvs;
    std::vector<vec4> colors;  // Linear, with alpha.
    std::vector<uvec3> triangles;
    std::vector<std::uint32_t> slots;  // Each triangle's material slot; if empty, all use `slot`.
    std::uint32_t slot = 0;
    bool singleSided = false;  // Rays pass through the back, except shadow rays.
};

struct ModelPart {
    std::shared_ptr<const Mesh> mesh;  // Parts that share a mesh are instances of it.
    mat4 modelFromPart{1};
};

// Geometry that objects share and never change, so that copying a scene copies no triangle.
struct Model {
    std::filesystem::path file;  // The OBJ, glTF, PLY or STL that holds it; empty if a scene file spells it out.
    std::vector<ModelPart> parts;
    std::uint32_t slotCount = 1;
    Aabb bounds;
};

// Works out slotCount and bounds. Throws InputError if a mesh's lists do not fit together, or a position is not finite.
[[nodiscard]] std::shared_ptr<const Model> makeModel(std::vector<ModelPart> parts, std::filesystem::path file = {});
[[nodiscard]] std::shared_ptr<const Model> makeModel(Mesh mesh, std::filesystem::path file = {});

}  // namespace raywalk
