#pragma once

#include <optional>

#include "core/math.h"
#include "core/named.h"
#include "scene/parameters/parameter.h"

namespace raywalk {

enum class DistortionKind { Brown, Fisheye };
inline constexpr auto kDistortionKinds = std::to_array<Named<DistortionKind>>({
    {DistortionKind::Brown, "brown"},
    {DistortionKind::Fisheye, "fisheye"},
});

// How a real lens bends the picture, by OpenCV's two models: Brown and Conrady's, and Kannala and Brandt's fisheye.
// Directions have x to the right, y up and z ahead, and places are on a camera's ScreenWindow.
struct Distortion {
    DistortionKind kind = DistortionKind::Brown;
    float k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;
    float p1 = 0, p2 = 0;
    float skew = 0;  // K[0][1] over fx.

    // Both models scale a point by a ratio of polynomials in its squared radius. These follow the leading 1 of each.
    [[nodiscard]] vec4 numerator() const { return {k1, k2, k3, kind == DistortionKind::Fisheye ? k4 : 0}; }
    [[nodiscard]] vec3 denominator() const { return kind == DistortionKind::Fisheye ? vec3(0) : vec3(k4, k5, k6); }
    [[nodiscard]] vec2 tangential() const { return kind == DistortionKind::Fisheye ? vec2(0) : vec2(p1, p2); }

    // Nothing for a direction that the model has no place for.
    [[nodiscard]] std::optional<vec2> placeOf(vec3 direction) const;
    // Its z is 1, or with a fisheye its length is. shaders/film/distortion.h takes the same steps.
    [[nodiscard]] vec3 directionAt(vec2 place) const;
    // Whether the picture has folded over on the way from the axis to that place, so that no one ray belongs to it.
    [[nodiscard]] bool foldsBefore(vec2 place) const;

    [[nodiscard]] static const Parameters<Distortion>& parameters();
    bool operator==(const Distortion&) const = default;
};

}  // namespace raywalk
