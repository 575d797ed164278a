#pragma once

#include <string>

#include "core/error.h"
#include "scene/geometry/mesh.h"

namespace raywalk::obj {

inline constexpr std::uint32_t kNoIndex = ~0u;

// A statement that holds from this triangle on.
struct NamedRun {
    std::string name;
    std::size_t line = 0;
    std::size_t firstTriangle = 0;
};

// An `o` or a `g` statement.
struct GroupRun : NamedRun {
    bool isObject = false;
};

// An OBJ file's triangles, whose corners still index positions, coordinates and normals separately.
struct Geometry {
    glm::dvec3 origin{0};  // Subtracted from the positions of a survey.
    std::vector<vec3> positions;
    std::vector<vec4> colors;  // As written. Empty, or one for each position, with alpha -1 where it has none.
    std::vector<vec2> uvs;
    std::vector<vec3> normals;
    std::vector<uvec3> triangles;
    std::vector<uvec3> uvIndices;      // Empty if `uvs` is; kNoIndex where a corner has none.
    std::vector<uvec3> normalIndices;  // Empty if `normals` is; kNoIndex where a corner has none.
    std::vector<NamedRun> libraries;
    std::vector<NamedRun> materials;
    std::vector<NamedRun> smoothingGroups;
    std::vector<GroupRun> groups;
    std::vector<std::string> warnings;

    template <typename Run>
    [[nodiscard]] std::size_t runEnd(const std::vector<Run>& runs, std::size_t run) const {
        return run + 1 < runs.size() ? runs[run + 1].firstTriangle : triangles.size();
    }
};

// Pieces of about `pieceBytes` are parsed on all cores; the result does not depend on it.
[[nodiscard]] Geometry parseGeometry(const std::filesystem::path& file, std::string_view content,
                                     std::size_t pieceBytes = std::size_t(1) << 20);

struct GroupTree {
    std::vector<ModelNode> nodes;
    std::vector<TriangleRange> ranges;  // All lie in submesh 0.
};

// Node 0 is the file. Under it are the objects, and under those the groups that have faces.
[[nodiscard]] GroupTree groupTree(const Geometry& geometry, std::string rootName);

// Makes the normals of smoothing groups, and a vertex of each combination that corners use. Leaves out the slots.
[[nodiscard]] Mesh weld(Geometry geometry);

}  // namespace raywalk::obj
