#include <fmt/core.h>

#include "child.h"
#include "cli/parse.h"
#include "formats/native/set.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

LoadedScene sceneWithKeys(const std::string& keys) {
    return parseScene("a.json", R"({"raywalk": 1, )" + keys + "}");
}

// Nothing if the input is refused.
template <typename Read>
std::optional<RenderSettings> settingsBy(const Read& read) {
    try {
        return read();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

TEST_CASE("a setting has one range for its flag, for an assignment and for a file") {
    int flags = 0;
    for (const Parameter<RenderSettings>& row : RenderSettings::parameters()) {
        if (!std::isfinite(row.range.min)) continue;
        flags += row.flag.name ? 1 : 0;
        const auto [min, max, open] = row.range;
        for (const double number : {min - 1, min, max, 2 * max}) {
            const std::string text = fmt::format("{:.0f}", number);
            INFO(row.key << " is " << text);
            const auto assigned = settingsBy([&] {
                LoadedScene loaded;
                setValues(loaded, Words{fmt::format("render.{}={}", row.key, text)});
                return loaded.scene.settings;
            });
            CHECK(assigned.has_value() == (number == min || number == max));
            if (row.flag.name) {
                CHECK((assigned == settingsBy([&] {
                           return parseArguments(Words{"render", row.flag.name, text})
                               .options.scene.settings.appliedTo({});
                       })));
            }
            if (std::string_view(row.key) == "animation") continue;  // A file must also have that clip.
            std::size_t warnings = 0;
            const auto stored = settingsBy([&] {
                const LoadedScene loaded = sceneWithKeys(fmt::format(R"("render": {{"{}": {}}})", row.key, text));
                warnings = loaded.warnings.size();
                return loaded.scene.settings;
            });
            CHECK(((stored == assigned && warnings == 0) || (!assigned && row.storedRange && warnings == 1)));
        }
    }
    CHECK(flags >= 8);
}

TEST_CASE("a number that a release stored and drew still opens, at the nearest one of its range") {
    const LoadedScene loaded = sceneWithKeys(R"("render": {"firefly_clamp": -1, "min_weight": 7, "exposure": 61},
        "lights": [{"type": "spot", "inner_angle": -5, "outer_angle": 400}])");
    const RenderSettings& settings = loaded.scene.settings;
    CHECK((settings.fireflyClamp == 0 && settings.minWeight == 1 && settings.exposureStops == 60));
    CHECK((loaded.scene.lights[0].source == LightSource(SpotLight{.innerDegrees = 0, .outerDegrees = 180})));
    REQUIRE(loaded.warnings.size() == 5);
    CHECK(mentions(loaded.warnings[0], R"(a.json:1: "min_weight" is 7; expected a number from 0 to 1, so 1 is used)"));
    CHECK_THROWS_AS(sceneWithKeys(R"("render": {"exposure": 200})"), InputError);
}

TEST_CASE("the camera's and the sun's flags take what their keys take") {
    const auto flagged = [](const Words& words) { return parseArguments(Words{"render"} + words).options.scene; };
    CHECK(flagged({"--fov", "179.5"}).cameraValues.find(&Camera::fovDegrees) == 179.5f);
    CHECK((flagged({"--sun", "400,90"}).sun == SunAngles{400, 90}));
    CHECK((flagged({"--place", "-33,151", "--date", "2024-02-29", "--hour", "9:30", "--utc-offset", "-3:30"}).when ==
           PlaceAndTime{-33, 151, 2, 29, 9.5f, -3.5f}));
    for (const Words& words :
         {Words{"--fov", "180"}, Words{"--fov", "0"}, Words{"--sun", "0,91"}, Words{"--sun", "10"},
          Words{"--sun", "1,2,3"}, Words{"--place", "91,0"}, Words{"--place", "0,181"}, Words{"--hour", "24:01"}})
        CHECK_THROWS_AS(flagged(words), InputError);
}

TEST_CASE("every setting has a key and a flag of its own, and a sentence that describes it") {
    std::set<std::string> names;
    for (const Parameter<RenderSettings>& row : RenderSettings::parameters()) {
        INFO(row.key);
        CHECK(names.insert(row.key).second);
        CHECK((!row.flag.name || names.insert(row.flag.name).second));
        CHECK(std::string_view(row.description).ends_with('.'));
    }
}

TEST_CASE("a light opens with the keys of other types, and a clip may name them") {
    LoadedScene loaded = sceneWithKeys(R"("lights": [{"type": "directional", "softness": 2, "position": [1, 2, 3],
        "attenuation": [1, 0, 0], "range": 4, "inner_angle": 1, "outer_angle": 2, "radius": 3, "spread": "centered",
        "size": 2}, {"range": 4}],
        "animations": [{"channels": [{"target": "lights.0.radius", "keys": [[0, 1], [1, 2]]}]}])");
    CHECK(loaded.warnings.empty());
    CHECK((loaded.scene.lights[0].source == LightSource(DirectionalLight{2})));

    setValues(loaded, Words{"lights.1.type=ball", "lights.1.radius=2"});
    CHECK((loaded.scene.lights[1].source == LightSource(BallLight{{.range = 4}, 2})));
    CHECK(loaded.warnings.empty());
    setValues(loaded, Words{"lights.1.softness=2"});
    CHECK(loaded.warnings == Words{R"(assignment: ball lights have no "softness"; set the type first)"});
}

TEST_CASE("a white balance makes the light of its temperature look white, in an EXR too") {
    // The CIE's illuminants A, D50 and D75, in linear sRGB of luminance 1.
    const auto& [kelvin, light] =
        GENERATE(std::pair{"2856", "1.8452,0.8261,0.2333"}, std::pair{"5003", "1.1761,0.9757,0.7218"},
                 std::pair{"7504", "0.9291,1.0064,1.1451"});
    const Workshop shop;
    shop.write("sky.json", R"({"raywalk": 1, "render": {"size": [2, 2], "samples": 1}, "sky": {}})");
    const Words render{"render",     "sky.json", "--backend", "cpu", "--set", std::string("sky.color=") + light,
                       "--exposure", "-1"};
    shop.succeed(render + Words{"--white-balance", kelvin, "-o", "out.exr"});
    const vec3 seen = std::get<ImageF>(readImage(shop.path() / "out.exr")).at(0, 0);
    for (int channel = 0; channel < 3; ++channel) CHECK(seen[channel] == Approx(0.5).epsilon(0.01));
    shop.succeed(render + Words{"--set", std::string("render.white_balance=") + kelvin, "-o", "out.png"});
    const Rgba8 shown = readLdrImage(shop.path() / "out.png").at(0, 0);
    for (int channel = 0; channel < 3; ++channel) CHECK(std::abs(shown[channel] - 188) <= 1);
}

}  // namespace
}  // namespace raywalk::test
