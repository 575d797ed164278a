#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "scene/parameters/parameter.h"
#include "scene/texture.h"

namespace raywalk {

// How a ball light's rays are spread: evenly over its outline, or crowded towards its centre.
enum class BallSpread { Even, Centered };
inline constexpr auto kBallSpreads = std::to_array<Named<BallSpread>>({
    {BallSpread::Even, "even"},
    {BallSpread::Centered, "centered"},
});

// How a lamp's light fades with distance.
struct Falloff {
    vec3 attenuation{0, 0, 1};  // Divides by x + y d + z d^2 at distance d, where that is above 0.
    float range = 0;            // Fades to nothing at this distance; 0 is endless.

    void scale(float factor) {
        range *= factor;
        attenuation /= vec3(1, factor, factor * factor);
    }
    bool operator==(const Falloff&) const = default;
};

// clang-format off
// The rows of a source's member `falloff`, and then its own.
template <typename Source>
[[nodiscard]] Parameters<Source> withFalloff(Parameters<Source> rows = {}) {
    rows.insert(rows.begin(), {
        {"attenuation", "Attenuation", {&Source::falloff, &Falloff::attenuation}, Semantic::Amount,
         "[a, b, c] divides the light by a + b d + c d^2 at distance d."},
        {.key = "range", .label = "Range", .member = {&Source::falloff, &Falloff::range}, .semantic = Semantic::Length,
         .description = "The distance at which it has faded to nothing; 0 is endless."},
    });
    return rows;
}

// Each source below is a type of light in scene files, under kName in lower case, and has a form in the window. kPlaced
// and kAimed say whether it reads the light's position and direction. scale() makes it light a scene that has grown by
// that factor as it did before.

struct PointLight {
    Falloff falloff;

    static constexpr const char* kName = "Point";
    static constexpr bool kPlaced = true, kAimed = false;
    [[nodiscard]] static Parameters<PointLight> parameters() { return withFalloff<PointLight>(); }
    void scale(float factor, float& /*intensity*/) { falloff.scale(factor); }
    bool operator==(const PointLight&) const = default;
};

struct SpotLight {
    Falloff falloff;
    float innerDegrees = 25;
    float outerDegrees = 35;

    static constexpr const char* kName = "Spot";
    static constexpr bool kPlaced = true, kAimed = true;
    [[nodiscard]] static Parameters<SpotLight> parameters() {
        return withFalloff<SpotLight>({
            {.key = "inner_angle", .label = "Inner angle", .member = &SpotLight::innerDegrees,
             .description = "A spot's half angle of full strength.",
             .range = {0, 180}, .storedRange = NumberRange{}, .unit = kInDegrees, .slider = {0, 90, 1}},
            {.key = "outer_angle", .label = "Outer angle", .member = &SpotLight::outerDegrees,
             .description = "A spot's half angle at its edge.",
             .range = {0, 180}, .storedRange = NumberRange{}, .unit = kInDegrees, .slider = {0.1f, 90, 1}},
        });
    }
    void scale(float factor, float& /*intensity*/) { falloff.scale(factor); }
    bool operator==(const SpotLight&) const = default;
};

struct DirectionalLight {
    float softnessDegrees = 0;

    static constexpr const char* kName = "Directional";
    static constexpr bool kPlaced = false, kAimed = true;
    [[nodiscard]] static Parameters<DirectionalLight> parameters() {
        return {
            {.key = "softness", .label = "Softness", .member = &DirectionalLight::softnessDegrees,
             .description = "A directional light's angular radius.",
             .range = {0, 80}, .storedRange = NumberRange{}, .unit = kInDegrees, .slider = {0, 45, 1}},
        };
    }
    static void scale(float /*factor*/, float& /*intensity*/) {}
    bool operator==(const DirectionalLight&) const = default;
};

struct BallLight {
    Falloff falloff;
    float radius = 0.25f;
    BallSpread spread = BallSpread::Even;

    static constexpr const char* kName = "Ball";
    static constexpr bool kPlaced = true, kAimed = false;
    [[nodiscard]] static Parameters<BallLight> parameters() {
        return withFalloff<BallLight>({
            {"radius", "Radius", &BallLight::radius, Semantic::Length, "A ball's radius."},
            {.key = "spread", .member = {&BallLight::spread, kBallSpreads},
             .description = "How shadow rays are spread over a ball."},
        });
    }
    void scale(float factor, float& /*intensity*/) {
        falloff.scale(factor);
        radius *= factor;
    }
    bool operator==(const BallLight&) const = default;
};

// A rectangle that has the light's intensity along the light's direction.
struct AreaLight {
    vec2 size{1};  // Its level side, and the other.

    static constexpr const char* kName = "Area";
    static constexpr bool kPlaced = true, kAimed = true;
    [[nodiscard]] static Parameters<AreaLight> parameters() {
        return {{"size", "Size", &AreaLight::size, Semantic::Extent, "An area light's width and height."}};
    }
    void scale(float factor, float& intensity) {
        size *= factor;
        intensity *= factor * factor;
    }
    bool operator==(const AreaLight&) const = default;
};
// clang-format on

using LightSource = std::variant<PointLight, SpotLight, DirectionalLight, BallLight, AreaLight>;

// One of each type, in the variant's order.
[[nodiscard]] std::vector<LightSource> lightSources();
[[nodiscard]] inline const char* sourceName(const LightSource& source) {
    return std::visit([](const auto& own) { return own.kName; }, source);
}
// Null for a source without one.
[[nodiscard]] const Falloff* falloffOf(const LightSource& source);
[[nodiscard]] Falloff* falloffOf(LightSource& source);
[[nodiscard]] bool isFinite(LightSource source);
// Makes it the variant's alternative of that index, and keeps its falloff.
void changeType(LightSource& source, std::size_t type);

// Lights are never seen themselves, but for an area light's reflections. A white matte surface facing an intensity of
// pi shows 1.
struct Light {
    std::string name;
    LightSource source;
    vec3 color{1};
    float intensity = kPi;
    vec3 position{0};
    vec3 direction{0, -1, 0};  // The way the light travels; of any length.

    template <typename Source>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Source>(source);
    }
    [[nodiscard]] bool isPlaced() const {
        return std::visit([](const auto& own) { return own.kPlaced; }, source);
    }
    [[nodiscard]] bool isAimed() const {
        return std::visit([](const auto& own) { return own.kAimed; }, source);
    }

    [[nodiscard]] static const Parameters<Light>& parameters();
    bool operator==(const Light&) const = default;
};

enum class SkyKind {
    Color,     // color.
    Gradient,  // color overhead, horizon, and ground below it.
    Skyline,   // color above the skyline and ground below it.
    Image,     // An equirectangular image, whose middle is towards +x.
    Studio,    // A built-in room of soft boxes.
    Physical,  // Preetham's clear sky, with a sun that is not seen.
    Daylight,  // Scattering air, with the sun's disc, clouds and a ground.
};
inline constexpr auto kSkyKinds = std::to_array<Named<SkyKind>>({
    {SkyKind::Color, "color", "Colour"},
    {SkyKind::Gradient, "gradient", "Gradient"},
    {SkyKind::Skyline, "skyline", "Skyline"},
    {SkyKind::Image, "image", "Image"},
    {SkyKind::Studio, "studio", "Studio"},
    {SkyKind::Daylight, "daylight", "Daylight"},
    {SkyKind::Physical, "physical", "Preetham's sky"},
});

enum class StudioPreset { SoftBoxes, Product, Tent, Dark, WarmAndCool };
inline constexpr auto kStudioPresets = std::to_array<Named<StudioPreset>>({
    {StudioPreset::Product, "product", "Product"},
    {StudioPreset::Tent, "tent", "White tent"},
    {StudioPreset::SoftBoxes, "soft_boxes", "Soft boxes"},
    {StudioPreset::WarmAndCool, "warm_and_cool", "Warm and cool"},
    {StudioPreset::Dark, "dark", "Dark"},
});

// In degrees. The azimuth runs from north, which is -z, through east, which is +x.
struct SunAngles {
    float azimuth = 220;
    float elevation = 40;

    [[nodiscard]] static const Parameters<SunAngles>& parameters();
    bool operator==(const SunAngles&) const = default;
};

struct PlaceAndTime {
    float latitude = 45;
    float longitude = 0;
    int month = 6;
    int day = 21;
    float hour = 15;
    std::optional<float> utcOffset;  // In hours; otherwise that of the nearest meridian.

    [[nodiscard]] static const Parameters<PlaceAndTime>& parameters();
    bool operator==(const PlaceAndTime&) const = default;
};

// What rays that hit nothing show. Up is +y.
struct Sky {
    SkyKind kind = SkyKind::Color;
    vec3 color{0};
    vec3 horizon{0.8f, 0.87f, 0.95f};
    vec3 ground{0.3f, 0.28f, 0.25f};
    std::vector<float> skyline;  // Sines of elevation at even steps from -z through +x, joined by straight lines.
    std::shared_ptr<const TextureImage> image;
    bool srgb = true;  // Of an 8-bit image.
    float intensity = 1;
    float rotationDegrees = 0;         // About +y.
    std::optional<float> ambient;      // The fraction of its light that the Whitted integrator adds as ambient light.
    SunAngles sun;                     // Of a sky that hasSun(), as are `when` and `turbidity`.
    std::optional<PlaceAndTime> when;  // Replaces `sun`.
    float turbidity = 2.5f;
    float clouds = 0.35f;  // The fraction of a daylight sky that they cover.
    StudioPreset preset = StudioPreset::SoftBoxes;

    // An environment map is there to light things. A plain sky is only a backdrop, as in the classic tracers.
    [[nodiscard]] bool isEnvironmentMap() const {
        return kind == SkyKind::Image || kind == SkyKind::Studio || hasSun();
    }
    [[nodiscard]] bool hasSun() const { return kind == SkyKind::Physical || kind == SkyKind::Daylight; }
    [[nodiscard]] float ambientFraction() const { return ambient.value_or(isEnvironmentMap() ? 1 : 0); }

    [[nodiscard]] static const Parameters<Sky>& parameters();
    bool operator==(const Sky&) const = default;
};

// Blends what is seen towards `color`, by its distance from the eye. The sky stays clear.
struct Fog {
    vec3 color{0.5f};
    float nearDistance = 0;
    float farDistance = 100;
    float nearAmount = 0;  // Linear between the two distances, and constant beyond them.
    float farAmount = 1;
    bool coversReflections = false;  // With Rules::fogsEachSurface(), also dims mirrored and indirect light.

    bool operator==(const Fog&) const = default;
};

}  // namespace raywalk
