#pragma once

#include "scene/light.h"

namespace raywalk {

// All that the map of a daylight sky depends on.
struct DaylightRecipe {
    SunAngles sun;
    float turbidity = 0;
    float clouds = 0;
    vec3 ground{0};

    bool operator==(const DaylightRecipe&) const = default;
};

// An environment map of air, clouds, land and the sun's disc. It is exposed as a photograph would be: white in the sun
// shows about 1 at noon, and dusk is only a little darker.
[[nodiscard]] ImageF daylightImage(const DaylightRecipe& recipe);

}  // namespace raywalk
