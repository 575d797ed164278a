// What the options for showing a picture give, against answers known on paper.
#include "child.h"
#include "core/files.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

using glm::ivec3;

ivec3 ldrPixelAt(const Workshop& shop, ivec2 pixel, const Words& flags) {
    shop.succeed(Words{"render", "ball.json", "-o", "out.ppm", "--size", "33x33", "--spp", "1"} + flags);
    return readLdrImage(shop.path() / "out.ppm").at(pixel.x, pixel.y);
}

TEST_CASE("each tone curve gives its published values") {
    const Workshop shop;
    const auto [curve, light, level] = GENERATE(table<std::string, std::string, int>({
        {"none", "0.18", 118},
        {"none", "4", 255},
        {"reinhard", "1", 188},    // 1 / 2.
        {"reinhard", "3", 225},    // 3 / 4.
        {"aces", "1", 214},        // 0.9216 / 1.3688.
        {"agx", "0.18", 128},      // Middle grey is shown as 0.4967, for a display of gamma 2.2.
        {"neutral", "0.54", 188},  // Less 0.04.
        {"neutral", "1", 240},     // 1 - 0.24^2 / 0.44.
    }));
    CAPTURE(curve, light);
    CHECK(ldrPixelAt(shop, {0, 0}, {"--backend", "cpu", "--set", "sky.color=" + light, "--tonemap", curve}) ==
          ivec3(level));
}

TEST_CASE("each view of --show gives what the first hit has") {
    const Workshop shop;
    const std::string backend = GENERATE("cpu", "vulkan");
    const auto shown = [&](const char* view, ivec2 pixel) {
        // A quad that leans back by 3 in 4, in the place of the floor and the ball.
        return ldrPixelAt(shop, pixel,
                          {"--backend", backend, "--show", view, "--set", "objects=[]", "--set",
                           R"(objects.0={"type": "quad", "corner": [-0.25, 0.2, 0.6], "edge_u": [1, 0, 0],
                            "edge_v": [0, 4, -3], "material": {"color": [0.5, 0.18, 1]}})"});
    };
    constexpr ivec2 kMiddle(16, 16);
    CHECK(glm::distance(vec3(shown("normals", kMiddle)), 255.0f * vec3(0.5f, 0.8f, 0.9f)) < 0.8f);
    CHECK(shown("albedo", kMiddle) == ivec3(188, 118, 255));
    CHECK(shown("uvs", kMiddle) == ivec3(64, 204, 0));
    CHECK(shown("depth", kMiddle) == ivec3(65));  // 1 / (1 + 3 * 5 / sqrt(26)).
    CHECK(shown("normals", {0, 0}) == ivec3(0));
    CHECK(shown("rays", kMiddle) != shown("rays", {0, 0}));
}

TEST_CASE("the option --show and the key render.show take each other's spellings") {
    const Workshop shop;
    const auto [shortKey, key] = GENERATE(table<std::string, std::string>(
        {{"rays", "ray_count"}, {"cost", "traversal_cost"}, {"samples", "sample_count"}}));
    for (const Words& flags :
         {Words{"--show", shortKey}, Words{"--show", key}, Words{"--set", "render.show=" + shortKey}}) {
        shop.succeed(Words{"convert", "ball.json", "-o", "shown.json"} + flags);
        CHECK(mentions(readFile(shop.path() / "shown.json"), '"' + key + '"'));
    }
}

TEST_CASE("the command line adds its flag to the engine's refusal") {
    const Workshop shop;
    const Words render{"render", "ball.json", "-o", "out.png"};
    shop.refuse(render + Words{"--set", "skye=1"}, "--set \"skye=1\": ");
    shop.refuse(render + Words{"--region", "0,0,9999,1"}, "--region: ");
    shop.refuse(render + Words{"--frames", "all"}, "add --turntable N");
}

}  // namespace
}  // namespace raywalk::test
