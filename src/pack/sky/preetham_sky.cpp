#include "pack/sky/preetham_sky.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr float kKilocandelasPerUnit = 30;  // The luminance that is stored as 1.
constexpr float kKiloluxAboveAir = 128;     // The sun's illuminance outside the atmosphere.
constexpr float kGroundAlbedo = 0.25f;

// The clear sky of Preetham, Shirley and Smits 1999, as luminance Y and chromaticity x and y.
class PreethamSky {
public:
    PreethamSky(float sunZenithRadians, float turbidity) : turbidity_(turbidity) {
        const float angle = sunZenithRadians;
        const vec4 powers(angle * angle * angle, angle * angle, angle, 1);
        const auto chromaticity = [&](vec4 squared, vec4 linear, vec4 constant) {
            return glm::dot((squared * turbidity + linear) * turbidity + constant, powers);
        };
        const float chi = (4.0f / 9 - turbidity / 120) * (kPi - 2 * angle);
        const vec3 zenith((4.0453f * turbidity - 4.971f) * std::tan(chi) - 0.2155f * turbidity + 2.4192f,
                          chromaticity({0.00166f, -0.00375f, 0.00209f, 0}, {-0.02903f, 0.06377f, -0.03202f, 0.00394f},
                                       {0.11693f, -0.21196f, 0.06052f, 0.25886f}),
                          chromaticity({0.00275f, -0.0061f, 0.00317f, 0}, {-0.04214f, 0.0897f, -0.04153f, 0.00516f},
                                       {0.15346f, -0.26756f, 0.0667f, 0.26688f}));
        scale_ = zenith / perez(1, std::cos(angle));
    }

    [[nodiscard]] vec3 radiance(float upCosine, float sunCosine) const {
        const vec3 own = scale_ * perez(std::max(upCosine, 0.01f), sunCosine);
        const vec3 xyz = own.x / own.z * vec3(own.y, own.z, 1 - own.y - own.z);
        const mat3 rgbFromXyz(3.2406f, -0.9689f, 0.0557f, -1.5372f, 1.8758f, -0.204f, -0.4986f, 0.0415f, 1.057f);
        return glm::max(rgbFromXyz * xyz, 0.0f) / kKilocandelasPerUnit;
    }

private:
    [[nodiscard]] vec3 perez(float upCosine, float sunCosine) const {
        const vec3 a = vec3(0.1787f, -0.0193f, -0.0167f) * turbidity_ + vec3(-1.463f, -0.2592f, -0.2608f);
        const vec3 b = vec3(-0.3554f, -0.0665f, -0.095f) * turbidity_ + vec3(0.4275f, 0.0008f, 0.0092f);
        const vec3 c = vec3(-0.0227f, -0.0004f, -0.0079f) * turbidity_ + vec3(5.3251f, 0.2125f, 0.2102f);
        const vec3 d = vec3(0.1206f, -0.0641f, -0.0441f) * turbidity_ + vec3(-2.5771f, -0.8989f, -1.6537f);
        const vec3 e = vec3(-0.067f, -0.0033f, -0.0109f) * turbidity_ + vec3(0.3703f, 0.0452f, 0.0529f);
        const float sunAngle = std::acos(std::clamp(sunCosine, -1.0f, 1.0f));
        return (1.0f + a * glm::exp(b / upCosine)) * (1.0f + c * glm::exp(d * sunAngle) + e * sunCosine * sunCosine);
    }

    float turbidity_;
    vec3 scale_;
};

}  // namespace

vec3 sunIrradiance(float elevationDegrees, float turbidity) {
    if (elevationDegrees <= 0) return vec3(0);
    const float airMass =
        1 / (std::sin(glm::radians(elevationDegrees)) + 0.15f * std::pow(elevationDegrees + 3.885f, -1.253f));
    const vec3 micrometres(0.61f, 0.55f, 0.465f);
    const vec3 rayleigh = 0.008735f * glm::pow(micrometres, vec3(-4.08f));
    const vec3 aerosols = (0.04608f * turbidity - 0.04586f) * glm::pow(micrometres, vec3(-1.3f));
    return kKiloluxAboveAir / kKilocandelasPerUnit * glm::exp(-airMass * (rayleigh + aerosols));
}

ImageF preethamImage(float elevationDegrees, float turbidity) {
    // The model ends at the horizon. After sunset its last sky fades, by about a stop a degree.
    const float elevation = glm::radians(std::max(elevationDegrees, 0.0f));
    const float twilight = std::exp2(std::clamp(elevationDegrees, -12.0f, 0.0f));
    const PreethamSky sky(kPi / 2 - elevation, turbidity);
    ImageF image({256, 128});
    const int horizon = image.size.height / 2;
    vec3 irradiance = sunIrradiance(elevationDegrees, turbidity) * std::sin(elevation);
    const float step = kPi / float(image.size.height);
    for (int y = 0; y < horizon; ++y) {
        const float up = std::cos(step * (float(y) + 0.5f));
        const float level = std::sqrt(1 - up * up);
        for (int x = 0; x < image.size.width; ++x) {
            const float towardsSun = -level * std::cos(step * (float(x) + 0.5f));
            image.at(x, y) = twilight * sky.radiance(up, up * std::sin(elevation) + towardsSun * std::cos(elevation));
            irradiance += image.at(x, y) * up * level * step * step;
        }
    }
    for (int y = horizon; y < image.size.height; ++y) {
        const float haze = std::exp2(float(horizon - y - 1));
        for (int x = 0; x < image.size.width; ++x)
            image.at(x, y) = glm::mix(kGroundAlbedo / kPi * irradiance, image.at(x, horizon - 1), haze);
    }
    return image;
}

}  // namespace raywalk
