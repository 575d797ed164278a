#pragma once

#include <cmath>

namespace raywalk {

[[nodiscard]] inline float linearFromSrgb(float level) {
    return level <= 0.04045f ? level / 12.92f : std::pow((level + 0.055f) / 1.055f, 2.4f);
}

[[nodiscard]] inline float srgbFromLinear(float light) {
    return light <= 0.0031308f ? light * 12.92f : 1.055f * std::pow(light, 1 / 2.4f) - 0.055f;
}

}  // namespace raywalk
