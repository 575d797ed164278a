#pragma once

#include <array>

#include "formats/ply/fields.h"
#include "scene/geometry/mesh.h"

namespace raywalk::ply {

// Reads the vertex element into a mesh. Depth scans hold NaN where they saw nothing, so a vertex that is unusable is
// only noted: a point cloud drops it, and a mesh fails only if a face uses it.
class VertexReader {
public:
    // `origin` is subtracted from the positions.
    VertexReader(Values& values, Mesh& mesh, glm::dvec3 origin) : values_(values), mesh_(mesh), origin_(origin) {}

    void readVertices(const Element& element);
    void checkCornersAreUsable(std::span<const std::uint32_t> corners) const;
    void dropUnusableVertices();

private:
    struct UnusableVertex {
        std::uint32_t index = 0;
        std::uint32_t line = 0;
        double value = 0;
    };

    std::array<double, Unused> readVertex(const Element& element, std::span<const Field> fields);

    Values& values_;
    Mesh& mesh_;
    glm::dvec3 origin_;
    std::vector<UnusableVertex> unusable_;  // By rising index.
};

}  // namespace raywalk::ply
