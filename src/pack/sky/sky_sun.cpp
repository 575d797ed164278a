#include "pack/sky/sky_sun.h"

#include <algorithm>

#include "pack/kernel/shader_math.h"

namespace raywalk {
namespace {

constexpr float kCeilingOverMean = 4;   // What a texel has above this belongs to the sun.
constexpr float kMinPeakOverMean = 50;  // A map with a lower peak has no sun.
constexpr float kMinFractionOfLight = 0.1f;

// Calls visit(texel, its direction, its solid angle).
template <typename Visit>
void forEachSkyTexel(Size size, const Visit& visit) {
    std::vector<vec2> columns(size.width);
    for (int x = 0; x < size.width; ++x) columns[x] = shader::unitCircle((float(x) + 0.5f) / float(size.width));
    for (int y = 0; y < size.height; ++y) {
        const float polar = kPi * (float(y) + 0.5f) / float(size.height);
        const vec2 turn(std::sin(polar), std::cos(polar));
        for (int x = 0; x < size.width; ++x)
            visit(ivec2(x, y), vec3(turn.x * columns[x], turn.y), 2 * kPi * kPi * turn.x / float(size.area()));
    }
}

}  // namespace

std::optional<SkySun> findSkySun(const ImageF& map) {
    const auto brightness = [&](ivec2 texel) { return shader::maxComponent(map.at(texel.x, texel.y)); };
    float peak = 0;
    vec3 brightest(0);
    forEachSkyTexel(map.size, [&](ivec2 texel, vec3 direction, float) {
        if (brightness(texel) > peak) peak = brightness(texel), brightest = direction;
    });
    const auto isNear = [&](vec3 direction) { return glm::dot(direction, brightest) > shader::kSunCosine; };
    double elsewhere = 0;
    forEachSkyTexel(map.size, [&](ivec2 texel, vec3 direction, float solidAngle) {
        elsewhere += isNear(direction) ? 0 : brightness(texel) * solidAngle;
    });
    const auto mean = float(elsewhere / (4 * kPi));
    if (!(peak > kMinPeakOverMean * mean)) return std::nullopt;

    SkySun sun{.irradiance = vec3(0),
               .ceiling = std::max(kCeilingOverMean * mean, 1e-9f * peak),
               .rest = ImageF(SkySun::kRestSize, vec3(0))};
    Image<float> counts(SkySun::kRestSize, 0.0f);
    glm::dvec3 towards(0);
    double energy = 0;
    forEachSkyTexel(map.size, [&](ivec2 texel, vec3 direction, float solidAngle) {
        const vec3 all = map.at(texel.x, texel.y);
        const vec3 kept = isNear(direction) ? glm::min(all, sun.ceiling) : all;
        const double own = shader::maxComponent(all - kept) * solidAngle;
        sun.irradiance += (all - kept) * solidAngle;
        towards += own * glm::dvec3(direction);
        energy += own;
        const ivec2 cells(counts.size.width, counts.size.height);
        const ivec2 texels(map.size.width, map.size.height);
        const ivec2 first = texel * cells / texels;
        const ivec2 end = glm::max((texel + 1) * cells / texels, first + 1);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) sun.rest.at(x, y) += (kept - sun.rest.at(x, y)) / ++counts.at(x, y);
        }
    });
    if (energy < kMinFractionOfLight * elsewhere) return std::nullopt;
    const glm::dvec3 middle = glm::normalize(towards);
    sun.place = {glm::fract(std::atan2(middle.y, middle.x) / (2 * kPi)),
                 std::acos(std::clamp(middle.z, -1.0, 1.0)) / kPi};
    // The mean direction of an even disc of radius r is shorter than 1 by r^2 / 4.
    const double radius = 2 * std::sqrt(std::max(1 - glm::length(towards) / energy, 0.0));
    sun.radiusDegrees = std::max(float(glm::degrees(radius)), 100 / float(map.size.height));
    return sun;
}

}  // namespace raywalk
