#pragma once

#include "scene/geometry/mesh.h"

namespace raywalk {

// What is added to each vertex at a weight of 1. Each list is empty or complete.
struct MorphTarget {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec3> tangents;
};

struct Influence {
    std::uint32_t joint = 0;
    float weight = 0;
};

// How a mesh is morphed, and then skinned.
struct Deformation {
    std::vector<MorphTarget> targets;
    std::uint32_t influencesPerVertex = 0;  // 0 without a skin.
    std::vector<Influence> influences;      // A vertex's weights sum to 1, or are all 0 if no joint moves it.

    // measure() works out the bounds below.
    Aabb unmovedBounds;
    std::vector<Aabb> jointBounds;  // Of the vertices that each joint moves.
    std::vector<Aabb> targetBounds;

    [[nodiscard]] bool empty() const { return targets.empty() && influences.empty(); }
    // Gives vertices that were appended to the mesh the influences and shifts of their `sources`.
    void appendCopies(std::span<const std::uint32_t> sources);
    void measure(const Mesh& mesh);
};

struct MeshPose {
    std::vector<float> weights;  // Of the first morph targets.
    std::vector<mat4> joints;    // From the mesh to the model; one for each that the influences name.

    bool operator==(const MeshPose&) const = default;
};

struct PosedVertex {
    vec3 position;
    vec3 normal;  // Of any length, as the tangent is.
    vec3 tangent;
};

[[nodiscard]] PosedVertex posedVertex(const Mesh& mesh, const Deformation& deformation, const MeshPose& pose,
                                      std::size_t vertex);
// Holds every posed vertex, and costs none of them.
[[nodiscard]] Aabb posedBounds(const Deformation& deformation, const MeshPose& pose);

}  // namespace raywalk
