#pragma once

#include "scene/light.h"

namespace raywalk {

// A clear sky by Preetham, Shirley and Smits 1999, without the sun's disc. The sun stands towards +x. A radiance of 1
// is 30,000 candelas a square metre, so that white paper at noon shows about 1.
[[nodiscard]] ImageF preethamImage(float elevationDegrees, float turbidity);
// What is left of the sun's light, on a surface that faces it.
[[nodiscard]] vec3 sunIrradiance(float elevationDegrees, float turbidity);

}  // namespace raywalk
