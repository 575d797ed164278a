#pragma once

#include "formats/ply/fields.h"
#include "scene/geometry/mesh.h"

namespace raywalk::ply {

[[nodiscard]] bool hasFaces(const Element& element);

// Collects polygons and strips, with their colours and texture coordinates. They become triangles last, since a file
// may hold its faces before its vertices.
class FaceReader {
public:
    FaceReader(Values& values, const Header& header, std::size_t vertexCount)
        : values_(values), header_(header), vertexCount_(vertexCount) {}

    void readFaces(const Element& element);
    // Takes the strips of a "tristrips" element, and skips any other.
    void readOthers(const Element& element);

    [[nodiscard]] bool hasTriangles() const { return triangles_ > 0; }
    [[nodiscard]] std::span<const std::uint32_t> corners() const { return corners_; }
    // The mesh holds the file's vertices. Faces with colours or coordinates of their own get copies of them.
    void addTo(Mesh& mesh);

private:
    [[nodiscard]] float finite(double value) const;
    [[nodiscard]] std::uint32_t textureIndex(double value) const;
    [[nodiscard]] std::uint32_t vertexIndex(double value) const;
    void checkTriangles(std::size_t count) const;
    void endFace(std::size_t size);
    void readFace(const Property& property);
    void readStrips(const Property& property);
    void readCornerUvs(const Property& property, std::size_t firstCorner);
    void giveCornersTheirOwnVertices(Mesh& mesh);

    Values& values_;
    const Header& header_;
    std::size_t vertexCount_;
    std::size_t triangles_ = 0;
    std::vector<std::uint32_t> corners_, faceSizes_;
    std::vector<std::uint32_t> faceTextures_;  // This list and the next are only as long as they need to be.
    std::vector<vec4> faceColors_;
    std::vector<vec2> cornerUvs_;
};

}  // namespace raywalk::ply
