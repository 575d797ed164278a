#pragma once

#include <span>
#include <vector>

#include "core/named.h"

namespace raywalk {

enum class Interpolation {
    Step,
    Linear,
    Smooth,   // A cubic through the keys, which comes to rest at the first and the last.
    Hermite,  // glTF's cubic spline: each key has an in-tangent, a value and an out-tangent.
};

// A value over time. It holds its first and last key outside their times.
struct Track {
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> times;  // At least one, and never falling.
    std::vector<float> values;
    bool isRotation = false;  // A quaternion as x, y, z and w, which is blended along the shorter arc.

    // How many numbers a value has.
    [[nodiscard]] std::size_t width() const {
        return values.size() / times.size() / (interpolation == Interpolation::Hermite ? 3 : 1);
    }
    // A loop may hand its last result back as `reused`, which saves an allocation.
    [[nodiscard]] std::vector<float> at(float seconds, std::vector<float> reused = {}) const;
    // Of some of each value's numbers.
    [[nodiscard]] Track columns(std::size_t first, std::size_t count) const;

    bool operator==(const Track&) const = default;
};

}  // namespace raywalk
