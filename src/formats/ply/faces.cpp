#include "formats/ply/faces.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/geometry/triangulate.h"

namespace raywalk::ply {
namespace {

bool holdsIndices(const Property& property) {
    return property.lengthType && property.name.starts_with("vertex_ind");
}

template <typename Value>
void setLast(std::vector<Value>& values, std::size_t count, Value value, Value fallback) {
    values.resize(count, fallback);
    values.back() = value;
}

template <typename Value>
void spreadOverCorners(std::vector<Value>& values, std::span<const std::uint32_t> corners) {
    if (values.empty()) return;
    std::vector<Value> spread;
    spread.reserve(corners.size());
    for (const std::uint32_t vertex : corners) spread.push_back(values[vertex]);
    values = std::move(spread);
}

}  // namespace

bool hasFaces(const Element& element) {
    return element.count > 0 && std::ranges::any_of(element.properties, holdsIndices);
}

float FaceReader::finite(double value) const {
    if (!isUsable(value)) failUnusable(values_, value, values_.line());
    return float(value);
}

void FaceReader::readFaces(const Element& element) {
    if (std::ranges::count_if(element.properties, holdsIndices) != 1) {
        values_.fail("the faces need one list named vertex_indices");
    }
    checkTriangles(element.count);
    const std::vector<Field> fields = fieldsOf(element);
    const bool hasColors = hasAll(fields, {Red, Green, Blue});
    for (std::size_t face = 0; face < element.count; ++face) {
        const std::size_t firstCorner = corners_.size();
        vec4 color(1);
        std::uint32_t texture = 0;
        for (std::size_t index = 0; index < fields.size(); ++index) {
            const Property& property = element.properties[index];
            if (holdsIndices(property)) {
                readFace(property);
            } else if (property.lengthType && property.name == "texcoord") {
                readCornerUvs(property, firstCorner);
            } else if (!property.lengthType && property.name == "texnumber") {
                texture = textureIndex(values_.next(property.type));
            } else if (fields[index] >= Red && fields[index] <= Blue) {
                color[fields[index] - Red] = finite(values_.next(property.type)) / fullLevel(property.type);
            } else {
                values_.skip(property);
            }
        }
        values_.endRecord();
        if (hasColors) setLast(faceColors_, faceSizes_.size(), color, vec4(1));
        if (texture > 0) setLast(faceTextures_, faceSizes_.size(), texture, 0u);
    }
}

// A face with no texture has -1.
std::uint32_t FaceReader::textureIndex(double value) const {
    const std::size_t count = header_.textureFiles.size();
    if (count > 0 && !(value < double(count))) {
        values_.fail(fmt::format("a face uses texture {}, but the header names {}, counted from 0", value, count));
    }
    return count > 0 && value > 0 ? std::uint32_t(value) : 0;
}

void FaceReader::readOthers(const Element& element) {
    for (std::size_t record = 0; record < element.count; ++record) {
        for (const Property& property : element.properties) {
            if (holdsIndices(property) && element.name == "tristrips") {
                readStrips(property);
            } else {
                values_.skip(property);
            }
        }
        values_.endRecord();
    }
}

std::uint32_t FaceReader::vertexIndex(double value) const {
    if (!(value >= 0 && value < double(vertexCount_) && value == std::floor(value))) {
        values_.fail(fmt::format("a face uses vertex {}, but the file has {}, counted from 0", value, vertexCount_));
    }
    return std::uint32_t(value);
}

void FaceReader::checkTriangles(std::size_t count) const {
    if (count > limits::kPrimitives) {
        values_.fail(fmt::format("too many triangles; the limit is {}", limits::kPrimitives));
    }
}

void FaceReader::endFace(std::size_t size) {
    faceSizes_.push_back(std::uint32_t(size));
    checkTriangles(triangles_ += std::max<std::size_t>(size, 2) - 2);
}

void FaceReader::readFace(const Property& property) {
    const std::size_t size = values_.nextLength(*property.lengthType);
    endFace(size);
    for (std::size_t corner = 0; corner < size; ++corner) corners_.push_back(vertexIndex(values_.next(property.type)));
}

// An index of -1 starts a new strip.
void FaceReader::readStrips(const Property& property) {
    std::size_t run = 0;
    uvec3 last(0);
    for (std::size_t left = values_.nextLength(*property.lengthType); left > 0; --left) {
        const double value = values_.next(property.type);
        run = value == -1 ? 0 : run + 1;
        if (run > 0) last = {last.y, last.z, vertexIndex(value)};
        if (run < 3) continue;
        endFace(3);
        const bool isReversed = run % 2 == 0;
        corners_.insert(corners_.end(), {isReversed ? last.y : last.x, isReversed ? last.x : last.y, last.z});
    }
}

void FaceReader::readCornerUvs(const Property& property, std::size_t firstCorner) {
    const std::size_t length = values_.nextLength(*property.lengthType);
    if (length % 2 != 0) values_.fail("a face has an odd number of texture coordinates");
    if (length > 0) cornerUvs_.resize(firstCorner, vec2(0));  // Faces with no texture have an empty list.
    for (std::size_t corner = 0; corner < length / 2; ++corner) {
        const float u = finite(values_.next(property.type));
        cornerUvs_.push_back(fromTop(u, finite(values_.next(property.type))));
    }
}

void FaceReader::giveCornersTheirOwnVertices(Mesh& mesh) {
    spreadOverCorners(mesh.positions, corners_);
    spreadOverCorners(mesh.normals, corners_);
    spreadOverCorners(mesh.colors, corners_);
    spreadOverCorners(mesh.uvs, corners_);
    if (!cornerUvs_.empty()) {
        mesh.uvs = std::move(cornerUvs_);
        mesh.uvs.resize(corners_.size(), vec2(0));
    }
    if (mesh.colors.empty() && !faceColors_.empty()) {
        faceColors_.resize(faceSizes_.size(), vec4(1));
        for (std::size_t face = 0; face < faceSizes_.size(); ++face) {
            mesh.colors.insert(mesh.colors.end(), faceSizes_[face], faceColors_[face]);
        }
    }
    for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) corners_[corner] = corner;
}

void FaceReader::addTo(Mesh& mesh) {
    if (!cornerUvs_.empty() || !faceColors_.empty()) giveCornersTheirOwnVertices(mesh);
    mesh.triangles.reserve(triangles_);
    std::span<const std::uint32_t> remaining = corners_;
    std::vector<vec3> outline;
    for (std::size_t index = 0; index < faceSizes_.size(); ++index) {
        const std::uint32_t size = faceSizes_[index];
        const auto face = remaining.first(size);
        remaining = remaining.subspan(size);
        if (size < 3) continue;
        outline.clear();
        for (const std::uint32_t vertex : face) outline.push_back(mesh.positions[vertex]);
        const std::size_t before = mesh.triangles.size();
        triangulate(outline, mesh.triangles);
        for (uvec3& triangle : std::span(mesh.triangles).subspan(before)) {
            triangle = {face[triangle.x], face[triangle.y], face[triangle.z]};
        }
        if (faceTextures_.empty()) continue;
        mesh.slots.resize(mesh.triangles.size(), index < faceTextures_.size() ? faceTextures_[index] : 0);
    }
}

}  // namespace raywalk::ply
