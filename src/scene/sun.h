#pragma once

#include "scene/light.h"

namespace raywalk {

// To about half a degree, by Spencer's series of 1971.
[[nodiscard]] SunAngles sunAt(const PlaceAndTime& when);
// By its `when`, if it has one.
[[nodiscard]] SunAngles sunOf(const Sky& sky);
[[nodiscard]] vec3 towardsSun(SunAngles sun);

[[nodiscard]] int daysInMonth(int month);

}  // namespace raywalk
