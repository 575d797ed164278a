#pragma once

#include <vector>

#include "pack/shader_math.h"

namespace raywalk {

// Triangles that move together, and so share one BVH.
struct Blas {
    std::uint32_t firstPrimitive = 0;
    std::uint32_t primitiveCount = 0;
    Aabb bounds;
    std::uint32_t features = 0;
};

struct BlasInstance {
    std::uint32_t blas = 0;
    std::uint32_t instance = 0;
    bool inPlace = false;  // Untransformed and its BLAS's first use, so rays need not be moved to meet it.
    Aabb bounds;
};

struct PackedGeometry {
    // These three only grow, until `epoch` changes.
    std::vector<Blas> blases;
    std::vector<shader::Primitive> triangles;
    std::vector<uvec4> attributes;
    std::uint64_t epoch = 0;

    // These are made anew whenever `revision` changes. Primitive number triangles.size() + i is analytic[i].
    std::vector<shader::Primitive> analytic;  // Planes come first.
    std::vector<Aabb> analyticBounds;
    std::uint32_t planeCount = 0;
    std::vector<shader::Instance> instances;
    std::vector<BlasInstance> blasInstances;
    std::vector<std::uint32_t> slots;
    std::uint32_t features = 0;
    Aabb bounds;
    std::uint64_t revision = 0;
};

// A scene as the flat tables that the kernels read.
struct PackedScene {
    PackedGeometry geometry;
    shader::World world{};
    std::uint32_t features = 0;
    std::vector<shader::MaterialRecord> materials;
    std::vector<shader::MapRecord> maps;
    std::vector<shader::Medium> media;
    std::vector<shader::LightRecord> lights;
    std::vector<shader::WaveRecord> waves;
    std::vector<shader::Emitter> emitters;
    std::vector<shader::AliasEntry> aliases;  // Among the lights, then among the emitters.
    std::vector<shader::AliasEntry> environmentAliases;
    std::uint64_t environmentAliasesEpoch = 0;
    std::vector<std::uint32_t> words;   // The geometry's slots, then small tables of every sort.
    std::vector<std::uint32_t> texels;  // Only grows, until texelsEpoch changes.
    std::uint64_t texelsEpoch = 0;
};

// Analytic shapes and transformed boxes are found with some rounding.
[[nodiscard]] inline Aabb widenedForRounding(const Aabb& box) {
    const vec3 margin = 1e-6f * glm::max(glm::abs(box.lower), glm::abs(box.upper));
    return {box.lower - margin, box.upper + margin};
}

// Zero-area triangles keep their place in a BLAS, shrunk to a point.
[[nodiscard]] inline bool isCollapsed(const shader::Primitive& triangle) {
    return triangle.a == triangle.b;
}

}  // namespace raywalk
