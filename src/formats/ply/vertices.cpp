#include "formats/ply/vertices.h"

#include <algorithm>
#include <cmath>

namespace raywalk::ply {

// A vertex that is unusable is noted, and is all zeros.
std::array<double, Unused> VertexReader::readVertex(const Element& element, std::span<const Field> fields) {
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
    // Programs write NaN as the normal of a vertex that has no area around it.
    if (!std::isfinite(value[NormalX] + value[NormalY] + value[NormalZ]))
        value[NormalX] = value[NormalY] = value[NormalZ] = 0;
    if (const auto* unusable = std::ranges::find_if_not(value, isUsable); unusable != value.end()) {
        unusable_.push_back({std::uint32_t(mesh_.positions.size()), std::uint32_t(values_.line()), *unusable});
        value = {};
    }
    return value;
}

void VertexReader::readVertices(const Element& element) {
    const std::vector<Field> fields = fieldsOf(element);
    if (!hasAll(fields, {X, Y, Z})) values_.fail("the vertices lack one of the properties x, y and z");
    const bool hasNormals = hasAll(fields, {NormalX, NormalY, NormalZ});
    const bool hasUvs = hasAll(fields, {U, V});
    const bool hasColors = hasAll(fields, {Red, Green, Blue});
    mesh_.positions.reserve(element.count);
    if (hasColors) mesh_.colors.reserve(element.count);
    for (std::size_t vertex = 0; vertex < element.count; ++vertex) {
        const std::array<double, Unused> value = readVertex(element, fields);
        const auto triple = [&](Field first) { return glm::dvec3(value[first], value[first + 1], value[first + 2]); };
        mesh_.positions.emplace_back(triple(X) - origin_);
        if (hasNormals) mesh_.normals.emplace_back(triple(NormalX));
        if (hasUvs) mesh_.uvs.push_back(fromTop(float(value[U]), float(value[V])));
        if (hasColors) mesh_.colors.emplace_back(triple(Red), 1);
    }
}

void VertexReader::checkCornersAreUsable(std::span<const std::uint32_t> corners) const {
    if (unusable_.empty()) return;
    for (const std::uint32_t vertex : corners) {
        const auto found = std::ranges::lower_bound(unusable_, vertex, {}, &UnusableVertex::index);
        if (found != unusable_.end() && found->index == vertex) failUnusable(values_, found->value, found->line);
    }
}

void VertexReader::dropUnusableVertices() {
    if (unusable_.empty()) return;
    std::vector<std::uint32_t> kept;
    auto next = unusable_.begin();
    for (std::uint32_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
        if (next != unusable_.end() && next->index == vertex) {
            ++next;
        } else {
            kept.push_back(vertex);
        }
    }
    mesh_ = selectVertices(mesh_, kept);
}

}  // namespace raywalk::ply
