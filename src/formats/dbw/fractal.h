#pragma once

#include <span>
#include <vector>

#include "scene/texture.h"

namespace raywalk::dbw {

struct Fractal {
    vec3 a, b, c;
    int level = 1;  // It has 4^(level - 1) triangles.
    vec3 roughness{0};
};

// Appends the terrain's vertices, which the waves displace, and returns its triangles, wound as a, b, c.
[[nodiscard]] std::vector<uvec3> growFractal(const Fractal& fractal, std::span<const Wave> waves,
                                             std::vector<vec3>& positions);

}  // namespace raywalk::dbw
