#include "scene/sun.h"

#include "support/catch.h"

namespace raywalk::test {

TEST_CASE("the sun stands where the almanac has it") {
    // At noon on a solstice it is 23.44 degrees off the equator; the equation of time is under 2 minutes then.
    const SunAngles london = sunAt({51.5f, 0, 6, 21, 12});
    CHECK(london.elevation == Approx(90 - 51.5 + 23.44).margin(0.3));
    CHECK(london.azimuth == Approx(180).margin(1.5));
    const SunAngles south = sunAt({-45, 150, 12, 21, 12});
    CHECK(south.elevation == Approx(90 - 45 + 23.44).margin(0.3));
    CHECK(std::cos(glm::radians(south.azimuth)) > 0.99f);
    // At an equinox it rises in the east at six, and is 7.5 minutes late in March.
    const SunAngles dawn = sunAt({0, 0, 3, 20, 6.125f});
    CHECK(dawn.elevation == Approx(0).margin(0.5));
    CHECK(dawn.azimuth == Approx(90).margin(1));
    CHECK(sunAt({51.5f, 0, 6, 21, 13, 1}).azimuth == Approx(london.azimuth).margin(0.05));
    CHECK(glm::distance(towardsSun({90, 0}), vec3(1, 0, 0)) < 1e-6f);
    CHECK(glm::distance(towardsSun({0, 0}), vec3(0, 0, -1)) < 1e-6f);
}

}  // namespace raywalk::test
