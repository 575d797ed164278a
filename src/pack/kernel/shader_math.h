#pragma once

#include <bit>
#include <cmath>
#include <cstddef>

#include "core/math.h"

// What lets shaders/common/ compile as C++. shaders/common/glsl.glsl is its twin.
#define RW_FN inline
#define RW_PRECISE
#define RW_RECORD struct
#define RW_CONST static constexpr
#define RW_IN(type) const type&
#define RW_REF(type) const type&
#define RW_INOUT(type) type&  // NOLINT(bugprone-macro-parentheses)

namespace raywalk::shader {

using uint = std::uint32_t;
using glm::abs, glm::atan, glm::ceil, glm::clamp, glm::cos, glm::cross, glm::dot, glm::exp, glm::exp2;
using glm::inversesqrt, glm::length, glm::log2, glm::max, glm::min, glm::mix, glm::normalize, glm::pow;
using glm::reflect, glm::sin, glm::smoothstep, glm::sqrt;

inline uint floatBitsToUint(float value) {
    return std::bit_cast<uint>(value);
}

inline float uintBitsToFloat(uint bits) {
    return std::bit_cast<float>(bits);
}

// Of finite halves only. No step makes a subnormal float, which a thread that flushes those to zero would lose.
inline vec2 unpackHalf2x16(uint halves) {
    const auto widen = [](uint half) {
        const uint bits = half & 0x7fffu;
        const float magnitude = bits < 0x400u ? float(bits) * 0x1p-24f : uintBitsToFloat((bits << 13) + (112u << 23));
        return uintBitsToFloat(floatBitsToUint(magnitude) | (half & 0x8000u) << 16);
    };
    return {widen(halves), widen(halves >> 16)};
}

// Inline, where the library's is a call on processors older than SSE 4.1.
inline float floor(float value) {
    if (!(std::abs(value) < 8388608.0f)) return value;
    const auto whole = float(int(value));
    return whole > value ? whole - 1.0f : whole;
}

inline float fract(float value) {
    return value - floor(value);
}

inline vec2 floor(vec2 v) {
    return {floor(v.x), floor(v.y)};
}

inline vec2 fract(vec2 v) {
    return v - floor(v);
}

inline vec3 fract(vec3 v) {
    return {fract(v.x), fract(v.y), fract(v.z)};
}

inline uint reverseBits(uint x) {
    x = (x >> 24) | ((x >> 8) & 0xff00u) | ((x << 8) & 0xff0000u) | (x << 24);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    return ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
}

// Four floats that the processor works on at once, which it does not do for a vec4.
using Lanes = float __attribute__((vector_size(16)));

inline Lanes lanesOf(vec4 v) {
    return std::bit_cast<Lanes>(v);
}

inline Lanes lanesOf(float value) {
    return Lanes{value, value, value, value};
}

inline vec4 vectorOf(Lanes lanes) {
    return std::bit_cast<vec4>(lanes);
}

inline Lanes min(Lanes a, Lanes b) {
    return a < b ? a : b;
}

inline Lanes max(Lanes a, Lanes b) {
    return a > b ? a : b;
}

inline Lanes inversesqrt(Lanes v) {
    return 1.0f / Lanes{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
}

#include "common/basics.h"

}  // namespace raywalk::shader
