#include "formats/dbw/fractal.h"

#include <cmath>

namespace raywalk::dbw {
namespace {

vec3 ripple(const Wave& wave, vec3 point) {
    const float distance = glm::distance(wave.center, point);
    if (distance == 0) return vec3(0);
    const float halves = 2 * distance / wave.wavelength + wave.phase / 2;
    const float sign = glm::fract(halves / 2) < 0.5f ? 1 : -1;
    const float height = sign * (0.5f - std::abs(glm::fract(halves) - 0.5f));
    return (wave.center - point) / distance * (wave.amplitude * std::pow(wave.damping, halves) * height);
}

vec3 swell(std::span<const Wave> waves, vec3 point) {
    vec3 sum(0);
    for (const Wave& wave : waves) sum += ripple(wave, point);
    const float length = glm::length(sum);
    return length >= 0.001f && std::isfinite(length) ? sum / length : vec3(1, 0, 0);
}

vec3 displacedMiddle(vec3 from, vec3 to, vec3 roughness, std::span<const Wave> waves) {
    const vec3 middle = (from + to) / 2.0f;
    if (middle.y == 0) roughness.y = 0;  // Pins the shoreline.
    return middle + glm::distance(from, to) * roughness * swell(waves, middle);
}

}  // namespace

// Halves a triangular lattice again and again, so that neighbours share their vertices.
std::vector<uvec3> growFractal(const Fractal& fractal, std::span<const Wave> waves, std::vector<vec3>& positions) {
    const std::uint32_t side = 1U << (fractal.level - 1);
    const auto first = std::uint32_t(positions.size());
    // i steps towards b and j towards c; row j has side + 1 - j points.
    const auto index = [&](std::uint32_t i, std::uint32_t j) { return first + j * (2 * side + 3 - j) / 2 + i; };
    const auto at = [&](std::uint32_t i, std::uint32_t j) -> vec3& { return positions[index(i, j)]; };
    positions.resize(index(0, side) + 1);
    at(0, 0) = fractal.a;
    at(side, 0) = fractal.b;
    at(0, side) = fractal.c;
    for (std::uint32_t step = side; step > 1; step /= 2) {
        const std::uint32_t half = step / 2;
        for (std::uint32_t j = 0; j < side; j += step) {
            for (std::uint32_t i = 0; i + j < side; i += step) {
                at(i + half, j) = displacedMiddle(at(i, j), at(i + step, j), fractal.roughness, waves);
                at(i, j + half) = displacedMiddle(at(i, j), at(i, j + step), fractal.roughness, waves);
                at(i + half, j + half) = displacedMiddle(at(i + step, j), at(i, j + step), fractal.roughness, waves);
            }
        }
    }
    std::vector<uvec3> triangles;
    triangles.reserve(std::size_t(side) * side);
    for (std::uint32_t j = 0; j < side; ++j) {
        for (std::uint32_t i = 0; i + j < side; ++i) {
            triangles.emplace_back(index(i, j), index(i + 1, j), index(i, j + 1));
            if (i + j + 1 < side) triangles.emplace_back(index(i, j + 1), index(i + 1, j), index(i + 1, j + 1));
        }
    }
    return triangles;
}

}  // namespace raywalk::dbw
