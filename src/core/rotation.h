#pragma once

#include <cmath>

#include "core/math.h"

namespace raywalk {

// Counter-clockwise seen from the axis's tip, by Rodrigues' formula.
[[nodiscard]] inline vec3 rotated(vec3 vector, vec3 unitAxis, float radians) {
    const float cosine = std::cos(radians);
    return cosine * vector + std::sin(radians) * glm::cross(unitAxis, vector) +
           (1 - cosine) * glm::dot(unitAxis, vector) * unitAxis;
}

}  // namespace raywalk
