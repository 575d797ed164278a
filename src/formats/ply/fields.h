#pragma once

#include <span>

#include "core/limits.h"
#include "core/math.h"
#include "formats/ply/header.h"

// What the properties of vertices and faces stand for.
namespace raywalk::ply {

enum Field { X, Y, Z, NormalX, NormalY, NormalZ, U, V, Red, Green, Blue, Unused };

// One for each of the element's properties.
[[nodiscard]] std::vector<Field> fieldsOf(const Element& element);
[[nodiscard]] bool hasAll(std::span<const Field> fields, std::initializer_list<Field> wanted);

// The value of white in a colour of that type.
[[nodiscard]] inline float fullLevel(Type type) {
    return type >= Type::Float16 ? 1 : sizeOf(type) == 2 ? 65535 : 255;
}

// The format's v runs up the image.
[[nodiscard]] inline vec2 fromTop(float u, float v) {
    return {u, 1 - v};
}

[[nodiscard]] inline bool isUsable(double value) {
    return std::abs(value) <= limits::kCoordinate;
}
[[noreturn]] void failUnusable(const Values& values, double value, std::size_t line);

}  // namespace raywalk::ply
