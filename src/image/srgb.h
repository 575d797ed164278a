#pragma once

#include <cmath>

namespace raywalk {

// For files. The shaders' fromSrgb() multiplies by reciprocals, and so rounds differently: the digests in stored parts
// depend on this one's last bit, and rendered textures on that one's.
[[nodiscard]] inline float linearFromSrgb(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

[[nodiscard]] inline float srgbFromLinear(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

}  // namespace raywalk
