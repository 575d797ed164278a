#include "scene/light.h"

#include "core/overloaded.h"

namespace raywalk {

std::vector<LightSource> lightSources() {
    return []<typename... Sources>(std::type_identity<std::variant<Sources...>>) {
        return std::vector<LightSource>{Sources{}...};
    }(std::type_identity<LightSource>());
}

const Falloff* falloffOf(const LightSource& source) {
    const auto find = [](const auto& own) -> const Falloff* {
        if constexpr (requires { own.falloff; }) return &own.falloff;
        return nullptr;
    };
    return std::visit(find, source);
}

Falloff* falloffOf(LightSource& source) {
    return const_cast<Falloff*>(falloffOf(std::as_const(source)));
}

void changeType(LightSource& source, std::size_t type) {
    if (type == source.index()) return;
    LightSource changed = lightSources().at(type);
    Falloff* const kept = falloffOf(changed);
    if (const Falloff* const old = falloffOf(source); old && kept) *kept = *old;
    source = changed;
}

bool isFinite(LightSource source) {
    const auto finite = [](vec3 value) { return glm::all(glm::lessThan(glm::abs(value), vec3(kInfinity))); };
    const Overloaded holds{[&](float* value) { return finite(vec3(*value)); },
                           [&](vec2* value) { return finite(vec3(*value, 0)); },
                           [&](vec3* value) { return finite(*value); }, [](auto) { return true; }};
    const auto everyRow = [&]<typename Source>(Source& own) {
        static const Parameters<Source> rows = Source::parameters();
        return std::ranges::all_of(rows, [&](const auto& row) { return std::visit(holds, row.member.in(own)); });
    };
    return std::visit(everyRow, source);
}

// clang-format off
const Parameters<Light>& Light::parameters() {
    static const Parameters<Light> rows{
        {.key = "position", .label = "Position", .member = &Light::position, .semantic = Semantic::Point,
         .description = "Where it stands, unless it is directional.",
         .shownIf = [](const Light& light) { return light.isPlaced(); }},
        {.key = "direction", .label = "Direction", .member = &Light::direction, .semantic = Semantic::Direction,
         .description = "The way that a spot, directional or area light shines.",
         .shownIf = [](const Light& light) { return light.isAimed(); }},
        {"color", "Colour", &Light::color, Semantic::Color, "Multiplies the intensity."},
        {"intensity", "Intensity", &Light::intensity, Semantic::Number, "A white matte surface that receives pi shows 1."},
    };
    return rows;
}

const Parameters<SunAngles>& SunAngles::parameters() {
    static const Parameters<SunAngles> rows{
        {.key = "azimuth", .label = "Sun azimuth", .member = &SunAngles::azimuth,
         .description = "From north, which is -z, through east, which is +x.",
         .unit = kInDegrees, .slider = {0, 360, 0},
         .flag = {"--sun", "AZIMUTH,ELEVATION", "A physical sky with its sun there, in degrees; north is -z and east is +x"}},
        {.key = "elevation", .label = "Sun elevation", .member = &SunAngles::elevation,
         .description = "Above the horizon.",
         .range = {-90, 90}, .unit = kInDegrees, .slider = {-10, 90, 0}, .flag = {"--sun"}},
    };
    return rows;
}

const Parameters<PlaceAndTime>& PlaceAndTime::parameters() {
    using P = PlaceAndTime;
    static const Parameters<P> rows{
        {.key = "latitude", .label = "Latitude", .member = &P::latitude, .description = "North of the equator.",
         .range = {-90, 90}, .unit = kInDegrees, .slider = {-90, 90},
         .flag = {"--place", "LATITUDE,LONGITUDE", "The same, with the sun of that place (45,0)"}, .alwaysWritten = true},
        {.key = "longitude", .label = "Longitude", .member = &P::longitude, .description = "East of Greenwich.",
         .range = {-180, 180}, .unit = kInDegrees, .slider = {-180, 180}, .flag = {"--place"}, .alwaysWritten = true},
        {.key = "month", .label = "Month", .member = &P::month, .description = "January is 1.",
         .range = {1, 12}, .flag = {"--date", "MM-DD", "On that day (06-21)"}, .alwaysWritten = true},
        {.key = "day", .label = "Day", .member = &P::day, .description = "The day of the month.",
         .range = {1, 31}, .flag = {"--date"}, .alwaysWritten = true},
        {.key = "hour", .label = "Hour", .member = &P::hour, .description = "By the clock; 14.5 is half past two.",
         .range = {0, 24}, .slider = {0, 24}, .flag = {"--hour", "H:MM", "At that time by the clock (15:00)", true},
         .alwaysWritten = true},
        {.key = "utc_offset", .label = "Ahead of UTC", .member = &P::utcOffset,
         .description = "How far the clock is ahead of UTC. If left out, it keeps the nearest meridian's time.",
         .range = {-12, 14}, .unit = "hours", .slider = {-12, 14},
         .flag = {"--utc-offset", "HOURS", "The clock's, with any summer time (that of the nearest meridian)", true}},
    };
    return rows;
}

const Parameters<Sky>& Sky::parameters() {
    constexpr Slider kBrightColor{0, 1e4f};
    constexpr auto hasSun = [](const Sky& sky) { return sky.hasSun(); };
    static const Parameters<Sky> rows{
        {.key = "type", .label = "Sky", .member = {&Sky::kind, kSkyKinds},
         .description = "What the sky is made of. It is image if a file gives only an image.", .alwaysWritten = true},
        {.key = "preset", .label = "Studio", .member = {&Sky::preset, kStudioPresets},
         .description = "Which lamps a studio has.", .shownIf = [](const Sky& sky) { return sky.kind == SkyKind::Studio; }},
        {.key = "color", .label = "Sky colour", .member = &Sky::color, .semantic = Semantic::Color,
         .description = "The whole sky; or the top of a gradient, or above a skyline.",
         .shownIf = [](const Sky& sky) { return !sky.isEnvironmentMap(); }, .slider = kBrightColor},
        {.key = "horizon", .label = "Horizon", .member = &Sky::horizon, .semantic = Semantic::Color,
         .description = "The middle of a gradient.",
         .shownIf = [](const Sky& sky) { return sky.kind == SkyKind::Gradient; }, .slider = kBrightColor},
        {.key = "ground", .label = "Ground", .member = &Sky::ground, .semantic = Semantic::Color,
         .description = "Below a gradient's horizon or a skyline; in daylight, the colour of the land.",
         .shownIf = [](const Sky& sky) { return sky.kind == SkyKind::Gradient || sky.kind == SkyKind::Skyline ||
                                                sky.kind == SkyKind::Daylight; },
         .slider = kBrightColor},
        {.key = "skyline", .member = &Sky::skyline, .description = "Sines of elevation at even steps from -z through +x."},
        {.key = "image", .member = &Sky::image, .description = "An equirectangular image, whose middle is towards +x."},
        {.key = "srgb", .member = &Sky::srgb, .description = "Whether an 8-bit image follows the sRGB curve."},
        {.key = "sun", .label = "Sun", .member = &Sky::sun,
         .description = "Where the sun of a daylight or physical sky stands.", .shownIf = hasSun},
        {.key = "when", .member = &Sky::when, .description = "A place, a date and an hour, which replace sun."},
        {.key = "turbidity", .label = "Haze", .member = &Sky::turbidity, .description = "The haze of a sky that has a sun.",
         .shownIf = hasSun, .range = {2, 10}, .slider = {2, 10, 1}},
        {.key = "clouds", .label = "Clouds", .member = &Sky::clouds,
         .description = "How much of a daylight sky they cover. From 0.7 on they hide the sun.",
         .shownIf = [](const Sky& sky) { return sky.kind == SkyKind::Daylight; }, .range = {0, 1}, .slider = {0, 1}},
        {.key = "rotate", .label = "Sky rotation", .member = &Sky::rotationDegrees, .description = "Turns it about +y.",
         .shownIf = [](const Sky& sky) { return sky.isEnvironmentMap(); }, .unit = kInDegrees, .slider = {-180, 180, 0}},
        {.key = "intensity", .label = "Sky intensity", .member = &Sky::intensity, .description = "Multiplies its light."},
        {.key = "ambient", .label = "Sky as ambient", .member = &Sky::ambient,
         .description = "The fraction of its light that the Whitted integrator adds as ambient light. If left out, it "
                        "is 0 for a colour, a gradient or a skyline, and else 1.",
         .slider = {0, 1}},
    };
    return rows;
}
// clang-format on

}  // namespace raywalk
