#include "terminal/paint.h"

#include <algorithm>

#include "cpu/cpu_renderer.h"
#include "render/schedule.h"
#include "support/catch.h"

namespace raywalk {
namespace {

Cells painted(const Scene& scene, TerminalStyle style, Size cells, float cellAspect = 2) {
    const Look look{style, ColorDepth::True, true};
    const auto renderer = makeCpuRenderer();
    renderer->setScene(terminalScene(scene, look));
    const FrameParams params = terminalParams(scene, scene.camera, look, cells, cellAspect);
    runSchedule(*renderer, params);
    return paint(scene, params, renderer->readFilm(), look, cells);
}

Scene emissiveScene(const Shape& shape) {
    return {.camera = {.eye = {0, 0, 5}, .lookAt = {0, 0, 0}},
            .settings = {.samples = 1},
            .materials = {{.color = vec3(0), .emission = vec3(1)}},
            .nodes = {{.shape = shape}}};
}

TEST_CASE("a ball is round, whatever the cells' shape") {
    const float aspect = GENERATE(1.0f, 2.0f, 2.5f);
    const Cells cells = painted(emissiveScene(Sphere{}), TerminalStyle::Ascii, {100, 40}, aspect);
    int across = 0;
    int down = 0;
    for (int x = 0; x < 100; ++x) across += cells.at(x, 20).glyph == U'@' ? 1 : 0;
    for (int y = 0; y < 40; ++y) down += cells.at(50, y).glyph == U'@' ? 1 : 0;
    CHECK(down == 20);  // 40 tan(asin(1/5)) / tan(22.5 degrees) is 19.7.
    CHECK(across == Approx(19.7 * aspect).margin(1));
}

TEST_CASE("a half block holds two pixels") {
    const Cells cells = painted(emissiveScene(Quad{{-9, 0, 0}, {18, 0, 0}, {0, 9, 0}}), TerminalStyle::Color, {3, 3});
    CHECK(cells.at(1, 0) == Cell{U' ', kDefaultColor, 0xffffff});
    CHECK(cells.at(1, 1) == Cell{U'▀', 0xffffff, 0});
    CHECK(cells.at(1, 2) == Cell{U' ', kDefaultColor, 0});
}

// A wall 16 long along z = 1, seen from z = 1 + distance. A far block makes the scene 16 deep.
Cells wallAt(float distance, float x) {
    Scene scene{.camera = {.eye = {x, 0.5f, 1 + distance}, .lookAt = {x, 0.5f, 0}, .fovDegrees = 30},
                .materials = {{.pattern = {.kind = PatternKind::Edges, .color = vec3(0)}}, {}}};
    std::vector<std::string> rows(16, "#");
    rows[0] = std::string(16, '#');
    scene.nodes = {{.shape = WallGrid{rows}}, {.shape = Plane{}, .material = 1}};
    return painted(scene, TerminalStyle::Shades, {121, 41});
}

TEST_CASE("shades fade with distance, over a floor of glyphs and under a blank sky") {
    CHECK(wallAt(3.9f, 8.5f).at(60, 20).glyph == U'█');
    CHECK(wallAt(4.1f, 8.5f).at(60, 20).glyph == U'▓');
    CHECK(wallAt(5.5f, 8.5f).at(60, 20).glyph == U'▒');
    const Cells far = wallAt(12, 8.5f);
    std::u32string column;
    for (int y = 0; y < 41; ++y) column += far.at(60, y).glyph;
    column.erase(std::unique(column.begin(), column.end()), column.end());
    CHECK((column == U" ░-.x#"));
}

TEST_CASE("each edge of a wall cell is one line wide, near or far") {
    for (const float distance : {1.0f, 3.0f, 12.0f}) {
        const Cells cells = wallAt(distance, 9);
        CHECK(cells.at(60, 20).glyph == U'│');
        CHECK(cells.at(59, 20).glyph != U'│');
        CHECK(cells.at(61, 20).glyph != U'│');
    }
}

}  // namespace
}  // namespace raywalk
