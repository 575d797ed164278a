#include "pack/sky/atmosphere.h"
#include "pack/sky/daylight_sky.h"
#include "pack/sky/sky_sun.h"
#include "pack/sky/studio_sky.h"
#include "support/catch.h"

namespace raywalk::test {

TEST_CASE("air with no aerosols passes what its optical depth says") {
    // Rayleigh's coefficient times the scale height of 8 km, and ozone's times the 15 km of its layer.
    const vec3 depth = 8.0f * vec3(5.802e-3f, 13.558e-3f, 33.1e-3f) + 15.0f * vec3(0.65e-3f, 1.881e-3f, 0.085e-3f);
    CHECK(glm::distance(Atmosphere({0, 1, 0}, 1).sunlightAt(0), glm::exp(-depth)) < 0.003f);
    CHECK(glm::distance(Atmosphere({std::sqrt(0.75f), 0.5f, 0}, 1).sunlightAt(0), glm::exp(-2.0f * depth)) < 0.005f);
}

TEST_CASE("daylight has a blue zenith, a sun where it was put, and a red sunset") {
    const ImageF day = daylightImage({{220, 40}, 2.5f, 0, vec3(0.2f)});
    CHECK(day.at(0, 0).b > 2 * day.at(0, 0).r);
    const std::optional<SkySun> sun = findSkySun(day);
    REQUIRE(sun);
    // The map's middle is east, and its rows run down from the zenith.
    const SkySun found = sun.value_or(SkySun{});
    CHECK(360 * found.place.x - 90 == Approx(220).margin(0.1));
    CHECK(90 - 180 * found.place.y == Approx(40).margin(0.1));
    CHECK(found.irradiance.g / kPi == Approx(0.85).margin(0.2));

    const vec3 low = findSkySun(daylightImage({{220, 4}, 2.5f, 0, vec3(0.2f)})).value_or(SkySun{}).irradiance;
    CHECK(low.r > 3 * low.b);
    CHECK_FALSE(findSkySun(daylightImage({{220, 40}, 2.5f, 1, vec3(0.2f)})));
}

TEST_CASE("a studio's key light casts shadows under Whitted") {
    for (const StudioPreset preset : {StudioPreset::Product, StudioPreset::Dark, StudioPreset::WarmAndCool})
        CHECK(findSkySun(studioImage(preset)->hdr));
}

}  // namespace raywalk::test
