#include "formats/course/faces.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

// Faces are only collected while the file is read, since two things show no sooner than at its end: whether indices
// count from 0 or from 1, and whether a corner names its normal or its texture coordinate first. fit() tries both
// orders against the lists' lengths, and addTo() then cuts each face into a fan of triangles.
namespace raywalk::course {

bool Faces::read() {
    const std::string_view keyword = reader_.keyword();
    if (keyword == "v") {
        positions_.push_back(reader_.arguments({3}).vector(0));
    } else if (keyword == "f") {
        readFace();
    } else if (keyword == "vn") {
        const glm::dvec3 normal(reader_.arguments({3}).vector(0));
        normals_.emplace_back(normal == glm::dvec3(0) ? normal : glm::normalize(normal));
    } else if (keyword == "vt") {
        uvs_.emplace_back(reader_.arguments({2, 3}).vector(0));
    } else {
        return false;
    }
    return true;
}

void Faces::readFace() {
    const std::size_t first = corners_.size();
    for (std::string_view word = reader_.numberWord(); !word.empty(); word = reader_.numberWord()) {
        corners_.push_back(readCorner(word));
    }
    const std::size_t count = corners_.size() - first;
    if (count < 3) reader_.text.fail(fmt::format("the face has {} corners; expected at least 3", count));
    faces_.push_back({first, count, reader_.text.lineNumber(), std::uint32_t(positions_.size()),
                      std::uint32_t(uvs_.size()), std::uint32_t(normals_.size()), look_.version()});
}

Faces::Corner Faces::readCorner(std::string_view word) {
    Corner corner;
    std::string_view rest = word;
    bool wellFormed = true;
    for (std::int32_t* index : {&corner.position, &corner.uv, &corner.normal}) {
        const std::string_view digits = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
        if (digits.empty()) continue;
        const auto value = parseInteger(digits);
        wellFormed &= value && *value > kAbsent && *value <= std::numeric_limits<std::int32_t>::max();
        *index = std::int32_t(value.value_or(0));
    }
    if (!wellFormed || !rest.empty()) reader_.text.failExpecting("a corner such as 1, 1/2, 1//3 or 1/2/3", word);
    if (corner.position == 0) firstIndex_ = 0;
    return corner;
}

std::span<const Faces::Corner> Faces::cornersOf(const Face& face) const {
    return std::span(corners_).subspan(face.firstCorner, face.cornerCount);
}

std::optional<std::uint32_t> Faces::resolve(std::int32_t index, std::size_t before, std::size_t all) const {
    const std::int64_t resolved = index < 0 ? std::int64_t(before) + index : index - firstIndex_;
    if (index == kAbsent || resolved < 0 || resolved >= std::int64_t(all)) return std::nullopt;
    return std::uint32_t(resolved);
}

OrderFit Faces::fit() const {
    OrderFit fits;
    for (const Face& face : faces_) {
        const auto inRange = [&](Corner corner) {
            return resolve(corner.uv, face.uvsBefore, uvs_.size()) &&
                   resolve(corner.normal, face.normalsBefore, normals_.size());
        };
        for (const Corner corner : cornersOf(face)) {
            if (!corner.hasAll()) continue;
            fits.course &= inRange(corner);
            fits.readme &= inRange(corner.in(Order::Readme));
        }
    }
    return fits;
}

Faces::Vertex Faces::resolve(const Face& face, Corner corner) {
    const auto complaint = [](std::string_view list, std::int32_t index, std::size_t before, std::size_t all) {
        return fmt::format("the face uses \"{}\" {}, but {} has {}", list, index,
                           index < 0 ? "the file so far" : "the file", index < 0 ? before : all);
    };
    const auto position = resolve(corner.position, face.positionsBefore, positions_.size());
    const auto normal = resolve(corner.normal, face.normalsBefore, normals_.size());
    const auto uv = resolve(corner.uv, face.uvsBefore, uvs_.size());
    if (!position) {
        throw InputError(reader_.at(face.line),
                         complaint("v", corner.position, face.positionsBefore, positions_.size()));
    }
    if (!normal && corner.normal != kAbsent) {
        throw InputError(reader_.at(face.line), complaint("vn", corner.normal, face.normalsBefore, normals_.size()));
    }
    if (!uv && corner.uv != kAbsent && !std::exchange(warnedOfUvs_, true)) {
        reader_.warn(face.line,
                     complaint("vt", corner.uv, face.uvsBefore, uvs_.size()) + "; such faces get no texture");
    }
    return {*position, uv, normal};
}

std::uint32_t Faces::addVertex(const Vertex& vertex, Mesh& mesh) {
    std::uint32_t& latest = latestVertex_[vertex.position];
    if (latest < vertices_.size() && vertices_[latest] == vertex) return latest;
    latest = std::uint32_t(vertices_.size());
    vertices_.push_back(vertex);
    mesh.positions.push_back(positions_[vertex.position]);
    if (vertex.uv) {
        mesh.uvs.resize(latest, vec2(0));
        mesh.uvs.push_back(uvs_[*vertex.uv]);
    }
    if (vertex.normal) {
        mesh.normals.resize(latest, vec3(0));
        mesh.normals.push_back(normals_[*vertex.normal]);
    }
    return latest;
}

void Faces::addTo(ClassicBuilder& builder, Order order) {
    latestVertex_.assign(positions_.size(), 0);
    std::vector<Vertex> resolved;
    for (const Face& face : faces_) {
        resolved.clear();
        for (const Corner corner : cornersOf(face)) resolved.push_back(resolve(face, corner.in(order)));
        const bool textured = std::ranges::all_of(resolved, [](const Vertex& vertex) { return bool(vertex.uv); });
        const std::uint32_t material =
            look_.material(builder, face.look, textured ? Look::Use::TexturedFace : Look::Use::PlainFace);
        uvec3 fan(addVertex(resolved[0], builder.mesh()));
        fan.z = addVertex(resolved[1], builder.mesh());
        for (const Vertex& vertex : std::span(resolved).subspan(2)) {
            fan.y = std::exchange(fan.z, addVertex(vertex, builder.mesh()));
            builder.addTriangle(fan, material, face.line);
        }
    }
}

}  // namespace raywalk::course
