#pragma once

#include "pack/kernel/shader_math.h"

// The inverses of the kernels' decoders in shaders/common/vectors.h.
namespace raywalk {

[[nodiscard]] inline vec2 toOctahedral(vec3 direction) {
    const vec3 d = direction / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
    if (d.z >= 0) return {d.x, d.y};
    return {std::copysign(1 - std::abs(d.y), d.x), std::copysign(1 - std::abs(d.x), d.y)};
}

[[nodiscard]] inline std::uint32_t roundToWhole(float value) {
    return std::uint32_t(value + 0.5f);  // NOLINT(bugprone-incorrect-roundings): never negative, and lround is slow.
}

[[nodiscard]] inline std::uint32_t packHalves(vec2 wholes) {
    return roundToWhole(wholes.x) | roundToWhole(wholes.y) << 16;
}

[[nodiscard]] inline std::uint32_t packDirection(vec3 direction) {
    return packHalves((toOctahedral(direction) + 1.0f) * 32767.0f);
}

[[nodiscard]] inline std::uint32_t packBytes(vec4 fractions) {
    const vec4 levels = glm::clamp(fractions, 0.0f, 1.0f) * 255.0f;
    return roundToWhole(levels.x) | roundToWhole(levels.y) << 8 | roundToWhole(levels.z) << 16 |
           roundToWhole(levels.w) << 24;
}

[[nodiscard]] inline shader::Affine affineOf(const mat4& matrix) {
    const mat4 rows = glm::transpose(matrix);
    return {rows[0], rows[1], rows[2]};
}

[[nodiscard]] inline mat4 matrixOf(const shader::Affine& rows) {
    return glm::transpose(mat4(rows.x, rows.y, rows.z, {0, 0, 0, 1}));
}

// Whether it has a direction that floats can normalise.
[[nodiscard]] inline bool hasDirection(vec3 vector) {
    const float size = shader::maxComponent(glm::abs(vector));
    return size > 1e-36f && size < 1e37f;
}

}  // namespace raywalk
