#pragma once

#include "image/image.h"

namespace raywalk {

// The Earth's air under a sun of irradiance 1, as seen from the ground. Light that is scattered once is integrated
// along each ray, with the densities and coefficients of Hillaire 2020. All further scattering is one isotropic term.
class Atmosphere {
public:
    Atmosphere(vec3 towardsSun, float turbidity);

    // For a unit direction above the horizon, without the sun's disc.
    [[nodiscard]] vec3 radiance(vec3 direction) const;
    // The fraction of the sun's light that reaches that height, in kilometres.
    [[nodiscard]] vec3 sunlightAt(float height) const;

private:
    // The phase functions are left out, as the aerosols' is too sharp for a small table.
    struct Scattered {
        vec3 rayleigh{0};
        vec3 mie{0};
        vec3 multiple{0};
    };

    [[nodiscard]] vec3 extinctionOf(vec3 densities) const;
    [[nodiscard]] vec3 transmittance(float height, float upCosine) const;
    [[nodiscard]] Scattered march(vec3 direction) const;

    vec3 towardsSun_;
    float haze_;
    Image<Scattered> table_;  // By the azimuth from the sun, and the square root of the elevation's sine.
};

}  // namespace raywalk
