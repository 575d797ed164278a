#include "pack/sky/atmosphere.h"

#include <algorithm>

namespace raywalk {
namespace {

// Lengths are in kilometres, and coefficients are those at the ground, for each kilometre.
constexpr float kEarthRadius = 6360;
constexpr float kAirHeight = 80;
constexpr vec3 kRayleigh(5.802e-3f, 13.558e-3f, 33.1e-3f);
constexpr float kMieScattering = 3.996e-3f;
constexpr float kMieExtinction = 4.44e-3f;
constexpr vec3 kOzone(0.65e-3f, 1.881e-3f, 0.085e-3f);
constexpr float kMieAnisotropy = 0.76f;
// Light that has been scattered before, as a fraction of the sunlight at kMultipleHeight; a typical value for noon.
constexpr float kMultipleFraction = 0.45f;
constexpr float kMultipleHeight = 9;

constexpr Size kScatteringTable{12, 40};
constexpr Size kDepthTable{96, 24};
constexpr float kLowestSunCosine = -0.2f;  // Lower than that, the Earth shades all of the air.
constexpr int kAirSteps = 24;

// Of air, aerosols and ozone.
vec3 densitiesAt(float height) {
    return {std::exp(-height / 8), std::exp(-height / 1.2f), std::max(1 - std::abs(height - 25) / 15, 0.0f)};
}

// Calls visit(distance, length) for steps along a ray that leaves the air, which are short where it is dense.
template <typename Visit>
void forEachAirStep(float height, float upCosine, const Visit& visit) {
    const float radius = kEarthRadius + height;
    const float beyond = (kAirHeight - height) * (2 * kEarthRadius + kAirHeight + height);
    const float reach = std::sqrt(std::max(radius * radius * upCosine * upCosine + beyond, 0.0f)) - radius * upCosine;
    for (int step = 0; step < kAirSteps; ++step) {
        const float middle = (float(step) + 0.5f) / kAirSteps;
        visit(reach * middle * middle, 2 * reach * middle / kAirSteps);
    }
}

float heightAlong(float height, float upCosine, float distance) {
    const float radius = kEarthRadius + height;
    return std::sqrt(radius * radius + distance * (distance + 2 * radius * upCosine)) - kEarthRadius;
}

// Bilinear, with 0 and 1 at the outer cells. `read` picks a cell's value.
template <typename Cell, typename Read>
vec3 interpolatedCell(const Image<Cell>& table, vec2 place, const Read& read) {
    const vec2 last(table.size.width - 1, table.size.height - 1);
    const vec2 cells = glm::clamp(place, 0.0f, 1.0f) * last;
    const ivec2 low(glm::min(cells, last - 1.0f));
    const vec2 weight = cells - vec2(low);
    const auto row = [&](int y) { return glm::mix(read(table.at(low.x, y)), read(table.at(low.x + 1, y)), weight.x); };
    return glm::mix(row(low.y), row(low.y + 1), weight.y);
}

// The integrals of the densities to the edge of the air. Both axes are square roots, so cells crowd where it is thick.
const ImageF& depthTable() {
    static const ImageF table = [] {
        ImageF made(kDepthTable, vec3(0));
        for (int y = 0; y < kDepthTable.height; ++y) {
            for (int x = 0; x < kDepthTable.width; ++x) {
                const vec2 root = vec2(x, y) / vec2(kDepthTable.width - 1, kDepthTable.height - 1);
                const float height = kAirHeight * root.y * root.y;
                const float upCosine = glm::mix(kLowestSunCosine, 1.0f, root.x * root.x);
                forEachAirStep(height, upCosine, [&](float distance, float length) {
                    made.at(x, y) += length * densitiesAt(std::max(heightAlong(height, upCosine, distance), 0.0f));
                });
            }
        }
        return made;
    }();
    return table;
}

}  // namespace

// A turbidity of 2.5 then has an aerosol optical depth of 0.04, as on a clear day in the country.
Atmosphere::Atmosphere(vec3 towardsSun, float turbidity)
    : towardsSun_(towardsSun), haze_(5 * (turbidity - 1)), table_(kScatteringTable) {
    for (int y = 0; y < kScatteringTable.height; ++y) {
        const float root = float(y) / (kScatteringTable.height - 1);
        const float up = root * root;
        const float level = std::sqrt(1 - up * up);
        for (int x = 0; x < kScatteringTable.width; ++x) {
            const float along = 2 * float(x) / (kScatteringTable.width - 1) - 1;
            table_.at(x, y) = march({level * along, up, level * std::sqrt(1 - along * along)});
        }
    }
}

vec3 Atmosphere::extinctionOf(vec3 densities) const {
    return densities.x * kRayleigh + densities.y * haze_ * kMieExtinction + densities.z * kOzone;
}

vec3 Atmosphere::transmittance(float height, float upCosine) const {
    const vec2 place(std::max(upCosine - kLowestSunCosine, 0.0f) / (1 - kLowestSunCosine), height / kAirHeight);
    const vec3 depths = interpolatedCell(depthTable(), glm::sqrt(place), [](vec3 cell) { return cell; });
    const float horizon = -std::sqrt(2 * height / kEarthRadius);
    return glm::exp(-extinctionOf(depths)) * glm::smoothstep(horizon - 0.01f, horizon + 0.01f, upCosine);
}

vec3 Atmosphere::sunlightAt(float height) const {
    return transmittance(height, towardsSun_.y);
}

// Here the sun stands towards +x.
Atmosphere::Scattered Atmosphere::march(vec3 direction) const {
    const vec3 sun(std::hypot(towardsSun_.x, towardsSun_.z), towardsSun_.y, 0);
    Scattered sum;
    vec3 passed(1);
    forEachAirStep(0, direction.y, [&](float distance, float length) {
        const float height = std::max(heightAlong(0, direction.y, distance), 0.0f);
        const float sunCosine =
            glm::dot(sun, vec3(0, kEarthRadius, 0) + distance * direction) / (kEarthRadius + height);
        const vec3 densities = densitiesAt(height);
        const vec3 extinction = extinctionOf(densities) + 1e-9f;
        const vec3 stepPasses = glm::exp(-extinction * length);
        const vec3 weight = passed * (1.0f - stepPasses) / extinction;
        const vec3 rayleigh = weight * densities.x * kRayleigh;
        const vec3 mie = weight * densities.y * haze_ * kMieScattering;
        const vec3 sunlight = transmittance(height, sunCosine);
        sum.rayleigh += rayleigh * sunlight;
        sum.mie += mie * sunlight;
        // It comes from the lit air far around, for which a sun 6 degrees higher stands in.
        sum.multiple += (rayleigh + mie) * transmittance(kMultipleHeight, sunCosine + 0.1f);
        passed *= stepPasses;
    });
    return sum;
}

vec3 Atmosphere::radiance(vec3 direction) const {
    const float cosine = glm::dot(direction, towardsSun_);
    const float level = std::sqrt((1 - direction.y * direction.y) * (1 - towardsSun_.y * towardsSun_.y));
    const float along = (cosine - direction.y * towardsSun_.y) / std::max(level, 1e-6f);
    constexpr float kG = kMieAnisotropy;
    const float base = 1 + kG * kG - 2 * kG * cosine;
    const float rayleighPhase = 0.75f * (1 + cosine * cosine);
    const float miePhase = (1 - kG * kG) / (base * std::sqrt(base));
    const vec2 place(0.5f + 0.5f * along, std::sqrt(std::max(direction.y, 0.0f)));
    const auto withPhases = [&](const Scattered& cell) {
        return rayleighPhase * cell.rayleigh + miePhase * cell.mie + kMultipleFraction * cell.multiple;
    };
    return interpolatedCell(table_, place, withPhases) / (4 * kPi);
}

}  // namespace raywalk
