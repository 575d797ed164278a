#include "formats/ply/ply.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include "core/limits.h"
#include "formats/paths.h"
#include "formats/plain_model.h"
#include "formats/ply/header.h"
#include "formats/triangulate.h"

namespace raywalk {
namespace ply {
namespace {

enum Field { X, Y, Z, NormalX, NormalY, NormalZ, U, V, Red, Green, Blue, Unused };

Field fieldOf(const Property& property) {
    constexpr auto kNames = std::to_array<std::pair<std::string_view, Field>>({{"x", X},
                                                                               {"y", Y},
                                                                               {"z", Z},
                                                                               {"nx", NormalX},
                                                                               {"ny", NormalY},
                                                                               {"nz", NormalZ},
                                                                               {"s", U},
                                                                               {"t", V},
                                                                               {"u", U},
                                                                               {"v", V},
                                                                               {"texture_u", U},
                                                                               {"texture_v", V},
                                                                               {"red", Red},
                                                                               {"green", Green},
                                                                               {"blue", Blue},
                                                                               {"diffuse_red", Red},
                                                                               {"diffuse_green", Green},
                                                                               {"diffuse_blue", Blue}});
    const auto* found = std::ranges::find(kNames, property.name, &std::pair<std::string_view, Field>::first);
    return found == kNames.end() || property.lengthType ? Unused : found->second;
}

float fullLevel(Type type) {
    return type >= Type::Float32 ? 1 : sizeOf(type) == 2 ? 65535 : 255;
}

// The format's v runs up the image.
vec2 fromTop(float u, float v) {
    return {u, 1 - v};
}

template <typename Value>
void spreadOverCorners(std::vector<Value>& values, std::span<const std::uint32_t> corners) {
    if (values.empty()) return;
    std::vector<Value> spread;
    spread.reserve(corners.size());
    for (const std::uint32_t vertex : corners) spread.push_back(values[vertex]);
    values = std::move(spread);
}

class MeshReader {
public:
    MeshReader(TextReader& text, const Header& header) : header_(header), values_(text, header) {}

    Mesh run() {
        const auto vertices = std::ranges::find(header_.elements, "vertex", &Element::name);
        if (vertices == header_.elements.end()) values_.fail("the header has no \"vertex\" element");
        if (vertices->count > 3 * limits::kPrimitives) {
            values_.fail(fmt::format("too many vertices; the limit is {}", 3 * limits::kPrimitives));
        }
        vertexCount_ = vertices->count;
        for (const Element& element : header_.elements) {
            if (&element == &*vertices) {
                readVertices(element);
            } else if (!element.properties.empty()) {
                readOthers(element);
            }
        }
        if (cornerUvs_.size() == corners_.size() && !corners_.empty()) giveCornersTheirOwnVertices();
        triangulateFaces();
        return std::move(mesh_);
    }

private:
    float finite(double value) const {
        if (!(std::abs(value) <= limits::kCoordinate)) {
            values_.fail(fmt::format("found {:g}; expected a finite number within {:g}", value, limits::kCoordinate));
        }
        return float(value);
    }

    void readVertices(const Element& element) {
        std::vector<Field> fields;
        for (const Property& property : element.properties) fields.push_back(fieldOf(property));
        const auto has = [&](Field field) { return std::ranges::find(fields, field) != fields.end(); };
        if (!has(X) || !has(Y) || !has(Z)) values_.fail("the vertices lack one of the properties x, y and z");
        const bool hasNormals = has(NormalX);
        const bool hasUvs = has(U) && has(V);
        const bool hasColors = has(Red);
        mesh_.positions.reserve(element.count);
        for (std::size_t vertex = 0; vertex < element.count; ++vertex) {
            std::array<double, Unused> value{};
            for (std::size_t index = 0; index < fields.size(); ++index) {
                const Property& property = element.properties[index];
                if (fields[index] == Unused) {
                    values_.skip(property);
                } else {
                    value[fields[index]] = values_.next(property.type);
                    if (fields[index] >= Red) value[fields[index]] /= fullLevel(property.type);
                }
            }
            values_.endRecord();
            const auto triple = [&](Field first) {
                return vec3(finite(value[first]), finite(value[first + 1]), finite(value[first + 2]));
            };
            mesh_.positions.push_back(triple(X));
            // Programs write NaN as the normal of a vertex that has no area around it.
            const bool isNormalKnown = std::isfinite(value[NormalX] + value[NormalY] + value[NormalZ]);
            if (hasNormals) mesh_.normals.push_back(isNormalKnown ? triple(NormalX) : vec3(0));
            if (hasUvs) mesh_.uvs.push_back(fromTop(finite(value[U]), finite(value[V])));
            if (hasColors) mesh_.colors.emplace_back(glm::convertSRGBToLinear(glm::clamp(triple(Red), 0.0f, 1.0f)), 1);
        }
    }

    void readOthers(const Element& element) {
        const bool isFace = element.name == "face";
        const bool isStrip = element.name == "tristrips";
        for (std::size_t record = 0; record < element.count; ++record) {
            for (const Property& property : element.properties) {
                const bool holdsIndices = property.lengthType && property.name.starts_with("vertex_ind");
                if (holdsIndices && isFace) {
                    readFace(property);
                } else if (holdsIndices && isStrip) {
                    readStrips(property);
                } else if (isFace && property.lengthType && property.name == "texcoord") {
                    readCornerUvs(property);
                } else {
                    values_.skip(property);
                }
            }
            values_.endRecord();
        }
    }

    std::uint32_t vertexIndex(double value) const {
        if (!(value >= 0 && value < double(vertexCount_) && value == std::floor(value))) {
            values_.fail(
                fmt::format("a face uses vertex {}, but the file has {}, counted from 0", value, vertexCount_));
        }
        return std::uint32_t(value);
    }

    void endFace(std::size_t size) {
        faceSizes_.push_back(std::uint32_t(size));
        triangles_ += std::max<std::size_t>(size, 2) - 2;
        if (triangles_ > limits::kPrimitives) {
            values_.fail(fmt::format("too many triangles; the limit is {}", limits::kPrimitives));
        }
    }

    void readFace(const Property& property) {
        const std::size_t size = values_.nextLength(*property.lengthType);
        endFace(size);
        for (std::size_t corner = 0; corner < size; ++corner)
            corners_.push_back(vertexIndex(values_.next(property.type)));
    }

    // An index of -1 starts a new strip.
    void readStrips(const Property& property) {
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

    void readCornerUvs(const Property& property) {
        const std::size_t length = values_.nextLength(*property.lengthType);
        if (length % 2 != 0) values_.fail("a face has an odd number of texture coordinates");
        for (std::size_t corner = 0; corner < length / 2; ++corner) {
            const float u = finite(values_.next(property.type));
            cornerUvs_.push_back(fromTop(u, finite(values_.next(property.type))));
        }
    }

    void giveCornersTheirOwnVertices() {
        spreadOverCorners(mesh_.positions, corners_);
        spreadOverCorners(mesh_.normals, corners_);
        spreadOverCorners(mesh_.colors, corners_);
        mesh_.uvs = std::move(cornerUvs_);
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) corners_[corner] = corner;
    }

    // Last, since a file may hold its faces before its vertices.
    void triangulateFaces() {
        mesh_.triangles.reserve(triangles_);
        std::span<const std::uint32_t> remaining = corners_;
        std::vector<vec3> outline;
        for (const std::uint32_t size : faceSizes_) {
            const auto face = remaining.first(size);
            remaining = remaining.subspan(size);
            if (size < 3) continue;
            outline.clear();
            for (const std::uint32_t vertex : face) outline.push_back(mesh_.positions[vertex]);
            const std::size_t before = mesh_.triangles.size();
            triangulate(outline, mesh_.triangles);
            for (uvec3& triangle : std::span(mesh_.triangles).subspan(before)) {
                triangle = {face[triangle.x], face[triangle.y], face[triangle.z]};
            }
        }
    }

    const Header& header_;
    Values values_;
    Mesh mesh_;
    std::size_t vertexCount_ = 0;
    std::size_t triangles_ = 0;
    std::vector<std::uint32_t> corners_, faceSizes_;
    std::vector<vec2> cornerUvs_;
};

}  // namespace
}  // namespace ply

LoadedScene loadPly(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    TextReader text(content, file);
    const ply::Header header = ply::readHeader(text);
    Mesh mesh = ply::MeshReader(text, header).run();
    if (mesh.triangles.empty()) throw InputError({file}, "the file has no faces; point clouds cannot be drawn");
    const bool isTextured = !mesh.uvs.empty() && !header.textureFile.empty();
    LoadedScene loaded = plainModel(std::move(mesh), file);
    if (!isTextured) return loaded;
    const TextureRequest request{findFile(file.parent_path(), header.textureFile), {file}};
    if (auto image = context.textures.load(request, loaded)) {
        loaded.scene.materials[0].color = vec3(1);
        loaded.scene.materials[0].maps.push_back({.image = std::move(image), .srgb = true});
    }
    return loaded;
}

}  // namespace raywalk
