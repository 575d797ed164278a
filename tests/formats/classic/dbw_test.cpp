#include <algorithm>
#include "formats/parsing.h"
#include "support/catch.h"

namespace raywalk::test::dbw {

constexpr std::string_view kEye = "e 0 0 0  0 0 -256  0 1 0\n";
// The twelve numbers after an object's texture.
constexpr std::string_view kMatte = " 0 0 1  0 0 0  0 0 0  1 1 1 ";

std::string object(std::string_view start, std::string_view geometry) {
    return std::string(start).append(kMatte).append(geometry).append("\n");
}

LoadedScene parse(std::string_view body) {
    return parseScene("a.dat", std::string(kEye).append(body));
}

TEST_CASE("DBW: commands are a stream of letters and numbers") {
    const Scene scene = parse("b 1 0 .25 b.2\n.5a.2e0*s 1 2\n{{N+1.5}}A 4.0}b 9 9 9").scene;
    CHECK(scene.sky.color == vec3(0.25f, 0.5f, 0.2f));
    CHECK(scene.ambient == vec3(0.2f));
    CHECK(scene.rules.surroundingIor == 1.5f);
    CHECK(scene.settings.samples == 4);
    CHECK(scene.settings.adaptiveThreshold == 0.00097f);
    CHECK(parse("a.5\x1Ajunk").scene.ambient == vec3(0.5f));
    CHECK(parseScene("no-extension", "a.5e 0 0 0 0 0-1 0 1 0").scene.ambient == vec3(0.5f));
}

TEST_CASE("DBW: the camera uses the width known when it is read") {
    const Scene before = parseScene("a.dat", std::string("D 320 240\n").append(kEye)).scene;
    CHECK(before.camera.window->left == -0.5f);
    CHECK(before.camera.window->top == Approx(124 * (29.0 / 30) / 320));
    CHECK(before.camera.window->bottom == Approx(-116 * (29.0 / 30) / 320));
    CHECK(parse("D 320 240").scene.camera.window->left == -0.2f);
}

TEST_CASE("DBW: a material's numbers become scene data") {
    const std::string body =
        "s 51 2 .5 1.3  1 1 1  .1 .2 .3  .4 .5 .6  0 0 0 1\nk 0 0 0 1 1 1 0 0 0\nk 1 0 0 2 0 4\n"
        "L 1 1 1  0 9 0  10 2\n& 10 20\n";
    const Scene scene = parse(body).scene;
    const Material& material = scene.materials.at(0);
    CHECK(material.color == vec3(0.6f, 0.5f, 0.4f));
    CHECK(material.emission == vec3(0.3f, 0.2f, 0.1f));
    CHECK(material.pattern == Pattern{.kind = PatternKind::Checker, .color = {0, 0, 1}, .size = {2, 0, 4}});
    CHECK(material.classic.shininess == 10);
    CHECK(material.classic.normalJitter == 0.2f);
    CHECK(material.classic.rimGain == 1);
    CHECK_FALSE(material.castsShadows);
    CHECK(scene.lights.at(0).intensity / kPi == Approx(100));
    CHECK(scene.settings.rows == RowRange{10, 23});
    CHECK(parse(body + "a 0").scene.materials.at(0).emission == vec3(0));
    CHECK(parseScene("A.DAT", savedOnWindows(std::string(kEye) + body)).scene == scene);
}

TEST_CASE("DBW: flat shapes face E2 x E1") {
    const LoadedScene loaded = parse(object("t 0", "0 0 0  1 0 0  0 1 0") + object("r 0", "0 0 0  2 0 0  0 1 0  1 4"));
    CHECK(areaVector(lastMesh(loaded), 0) == vec3(0, 0, -0.5f));
    CHECK(std::get<Disc>(loaded.scene.nodes.at(0).shape) == Disc{{0, 0, 0}, {0, 4, 0}, {8, 0, 0}, 0.25f});
}

TEST_CASE("DBW: a fractal is displaced by the waves before it, and keeps its shoreline") {
    // With no waves yet, the noise is (1, 0, 0); the wave that follows must not count.
    const LoadedScene flat = parse("f 2 .5 1 0 0\n" + object("x 60", "0 0 0  4 0 0  0 0 2") + "w 0 9 0 3 1 1 0");
    CHECK(lastMesh(flat).triangles.size() == 4);
    CHECK(std::ranges::count(lastMesh(flat).positions, vec3(4, 0, 0)) == 2);
    CHECK(std::ranges::count(lastMesh(flat).positions, vec3(1, 0, 1)) == 1);

    // The wave lies straight above the middle of the edge from (-1, 1, 0) to (1, 1, 0), a quarter period away.
    const LoadedScene hill = parse("w 0 2 0 4 1 1 0 f 2 0 .25 0 0\n" + object("x 60", "-1 1 0  1 1 0  0 -1 3"));
    CHECK(std::ranges::count(lastMesh(hill).positions, vec3(0, 1.5f, 0)) == 1);
    CHECK(std::ranges::count(lastMesh(hill).positions, vec3(0.5f, 0, 1.5f)) == 1);

    const LoadedScene fine = parse("f 5 0 0 0 0\n" + object("x 60", "0 0 0  16 0 0  0 16 0"));
    REQUIRE(lastMesh(fine).triangles.size() == 256);
    for (std::size_t triangle = 0; triangle < 256; ++triangle) CHECK(areaVector(lastMesh(fine), triangle).z == -0.5f);
}

TEST_CASE("DBW: what is read but not drawn gets a warning") {
    CHECK(anyHolds(parse(object("c 0", "0 0 0 0 1 0 1 1 1")).warnings, "a.dat:2: 'c'"));
    CHECK(anyHolds(parse(object("s 21", "0 0 0 1")).warnings, "texture 21"));
    CHECK(anyHolds(parse("M 8 1 1").warnings, "never die out"));
    CHECK(parse(object("s 2", "0 0 0 1")).warnings.empty());
}

TEST_CASE("DBW: errors name the line and the cause") {
    const auto refusal = [](const std::string& body) { return refusalOf("a.dat", std::string(kEye) + body); };
    CHECK(holds(refusalOf("a.dat", "b 1 1 1"), "no camera"));
    CHECK(holds(refusal("\nQ"), "a.dat:3: expected a command"));
    CHECK(holds(refusal(object("s 0", "0 0 0") + "b 0 0 0"), "a.dat:2: 's' (sphere) has 16 numbers"));
    CHECK(holds(refusal("D 320.5 200"), "whole number"));
    CHECK(holds(refusal("a 0,5"), "\"0,5\""));
    CHECK(holds(refusal("D 2000000 10"), "2000000"));
    CHECK(holds(refusal("M 4 1 0"), "denominator"));
    CHECK(holds(refusal("M 255 9 10"), "indirect rays; the limit"));
    CHECK(holds(refusal(object("x 60", "0 0 0 1 0 0 0 0 1") + "f 2 0 0 0 0"), "names no fractal"));
    CHECK(holds(refusal("f 30 0 0 0 0\n" + object("x 60", "0 0 0 1 0 0 0 0 1")), "a.dat:3: a fractal of level 30"));
}

}  // namespace raywalk::test::dbw
