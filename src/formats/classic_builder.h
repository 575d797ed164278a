#pragma once

#include <unordered_map>

#include "core/error.h"
#include "formats/load_context.h"
#include "scene/scene.h"

namespace raywalk {

// Assembles a scene of one of the classic tracers: equal materials are merged, and all triangles go into one mesh.
// Each `add` throws an InputError at `line` once the scene is past a limit.
class ClassicBuilder {
public:
    // Gives the scene the classic tracers' ways: one sample, no transfer curve, and area lights that light nothing.
    ClassicBuilder(Scene& scene, std::filesystem::path file);

    [[nodiscard]] std::uint32_t material(const Material& wanted);
    void addShape(Shape shape, std::uint32_t material, std::size_t line);
    void addLight(const Light& light, std::size_t line);
    // The corners index mesh(), to which the caller adds the vertices.
    void addTriangle(uvec3 corners, std::uint32_t material, std::size_t line);
    [[nodiscard]] Mesh& mesh() { return mesh_; }

    // Turns the triangles into an object. Normals and coordinates that the last vertices lack are zero.
    void finish(LoadContext& context);

private:
    void countPrimitive(std::size_t line);

    Scene& scene_;
    std::filesystem::path file_;
    std::unordered_multimap<std::size_t, std::uint32_t> materialsByHash_;
    Mesh mesh_;
    std::vector<std::uint32_t> slotOfMaterial_;
    std::vector<std::uint32_t> materialOfSlot_;
    std::size_t primitives_ = 0;
};

// A light under which a white matte surface shows `color`, at any distance.
[[nodiscard]] Light classicLight(LightSource source, vec3 color);

}  // namespace raywalk
