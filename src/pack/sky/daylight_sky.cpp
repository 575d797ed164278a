#include "pack/sky/daylight_sky.h"

#include <algorithm>

#include "core/parallel.h"
#include "pack/kernel/shader_math.h"
#include "pack/sky/atmosphere.h"
#include "scene/sun.h"

namespace raywalk {
namespace {

constexpr Size kDaylightMapSize{1024, 512};
constexpr int kHorizonRow = kDaylightMapSize.height / 2;
constexpr float kTexelRadians = kPi / kDaylightMapSize.height;
constexpr float kSunDiscRadians = 1.5f * kTexelRadians;  // Twice the real one's, as less would not be round.
constexpr float kCloudHeight = 2;                        // In kilometres.

// A camera's tone curve lifts a blue sky far above its true ratio to white, and people expect that. Set by eye.
constexpr float kSkyGain = 2.6f;
constexpr vec3 kDaylightBalance(0.94f, 1.0f, 1.09f);  // As a camera's: it makes clouds in a high sun white.
constexpr float kNoonIrradiance = 3.1f;               // On level ground.
constexpr float kAdaptation = 0.72f;                  // The exponent by which the exposure makes up for failing light.

vec3 daylightDirection(int x, int y) {
    static const std::vector<vec2> columns = [] {
        std::vector<vec2> all(kDaylightMapSize.width);
        for (std::size_t column = 0; column < all.size(); ++column)
            all[column] = -shader::unitCircle((float(column) + 0.5f) / kDaylightMapSize.width);
        return all;
    }();
    const vec2 row = columns[std::size_t(y)];  // A row spans the same angle as a column.
    return {-row.y * columns[std::size_t(x)].x, -row.x, -row.y * columns[std::size_t(x)].y};
}

// Fractal noise on a slightly curved sheet overhead, from 0 to 1, for each texel above the horizon.
const Image<float>& cloudNoise() {
    static const Image<float> noise = [] {
        Image<float> made({kDaylightMapSize.width, kHorizonRow});
        for (int y = 0; y < kHorizonRow; ++y) {
            for (int x = 0; x < kDaylightMapSize.width; ++x) {
                const vec3 direction = daylightDirection(x, y);
                vec3 place = 2.1f * vec3(direction.x, 0.8f * direction.y, direction.z) / (direction.y + 0.22f);
                float sum = 0;
                for (int octave = 1; octave <= 5; ++octave, place = 2.13f * place + 7.0f)
                    sum += std::ldexp(shader::valueNoise(place), -octave);
                made.at(x, y) = sum * 32 / 31;
            }
        }
        return made;
    }();
    return noise;
}

float solidAngleOfRow(int y) {
    return std::sin(kTexelRadians * (float(y) + 0.5f)) * kTexelRadians * kTexelRadians;
}

// Fills the half above the horizon, and returns the irradiance of level ground.
vec3 paintAirAndClouds(ImageF& image, const Atmosphere& air, vec3 sun, float clouds) {
    const vec3 zenith = kSkyGain * air.radiance({0, 1, 0});
    const vec3 sunlit = air.sunlightAt(kCloudHeight) * (0.16f + 0.12f * std::max(sun.y, 0.0f));
    const float threshold = glm::mix(0.78f, 0.02f, clouds);
    const Image<float>& noise = cloudNoise();
    std::vector<vec3> rows(kHorizonRow, vec3(0));
    parallelFor(rows.size(), [&](std::size_t row) {
        const int y = int(row);
        const float solidAngle = solidAngleOfRow(y);
        for (int x = 0; x < image.size.width; ++x) {
            const vec3 direction = daylightDirection(x, y);
            const float thickness = noise.at(x, y) - threshold;
            // Far clouds are lost in the haze, unless there is nothing but cloud.
            const float nearness = std::max(glm::smoothstep(0.01f, 0.16f, direction.y), std::pow(clouds, 6.0f));
            const float cover = clouds > 0 ? glm::smoothstep(0.0f, 0.2f, thickness) * nearness : 0;
            const float relief = glm::smoothstep(0.0f, 0.12f, direction.y);
            const float shade = 1 - 0.45f * glm::mix(0.5f, glm::smoothstep(0.08f, 0.75f, thickness), relief);
            const vec3 cloud = shade * (sunlit + glm::mix(zenith, vec3(shader::luminance(zenith)), 0.6f));
            image.at(x, y) = glm::mix(kSkyGain * air.radiance(direction), cloud, cover);
            rows[row] += image.at(x, y) * direction.y * solidAngle;
        }
    });
    vec3 irradiance(0);
    for (const vec3 row : rows) irradiance += row;
    return irradiance;
}

// The land fades into the haze at the horizon.
void paintLand(ImageF& image, vec3 radiance) {
    for (int y = kHorizonRow; y < image.size.height; ++y) {
        const float haze = 0.7f / (1 + 0.22f * shader::square(float(y - kHorizonRow + 1)));
        for (int x = 0; x < image.size.width; ++x) {
            // Far below, the horizon's columns would show as spokes.
            const float fading = haze * std::max(1 - float(y - kHorizonRow) / 40, 0.0f);
            image.at(x, y) = glm::mix(radiance, image.at(x, kHorizonRow - 1), fading);
        }
    }
}

// Its texels add up to the irradiance wherever it stands, so shadows glide as the sun moves.
void paintSun(ImageF& image, vec3 sun, vec3 irradiance) {
    const int middle = int(std::acos(std::clamp(sun.y, -1.0f, 1.0f)) / kTexelRadians);
    std::vector<std::pair<ivec2, float>> texels;
    float solidAngle = 0;
    for (int y = std::max(middle - 3, 0); y <= std::min(middle + 3, kHorizonRow - 1); ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            const float radius = glm::distance(daylightDirection(x, y), sun) / kSunDiscRadians;
            if (radius >= 1.4f) continue;
            texels.emplace_back(ivec2(x, y), 1 - glm::smoothstep(0.5f, 1.4f, radius));
            solidAngle += texels.back().second * solidAngleOfRow(y);
        }
    }
    // A disc that has partly set gives less.
    solidAngle = std::max(solidAngle, 0.8f * kPi * kSunDiscRadians * kSunDiscRadians);
    for (const auto& [texel, weight] : texels) image.at(texel.x, texel.y) += irradiance * weight / solidAngle;
}

}  // namespace

ImageF daylightImage(const DaylightRecipe& recipe) {
    // Below this the air is dark, and night keeps the last glow.
    const vec3 sun = towardsSun({recipe.sun.azimuth, std::max(recipe.sun.elevation, -8.0f)});
    const Atmosphere air(sun, recipe.turbidity);
    ImageF image(kDaylightMapSize);
    const vec3 sunlight = air.sunlightAt(0) * (1 - glm::smoothstep(0.7f, 0.95f, recipe.clouds));
    const vec3 irradiance = paintAirAndClouds(image, air, sun, recipe.clouds) + sunlight * std::max(sun.y, 0.0f);
    paintLand(image, recipe.ground / kPi * irradiance);
    paintSun(image, sun, sunlight);

    // A low sun lights walls and not the ground, and they must not burn out either.
    const float brightest = std::max(shader::luminance(irradiance), 1.15f * shader::maxComponent(sunlight));
    const float gain = kNoonIrradiance * std::pow(std::max(brightest, 0.01f), -kAdaptation);
    for (vec3& texel : image.pixels) texel *= gain * kDaylightBalance;
    return image;
}

}  // namespace raywalk
