#include <random>

#include "navigation/navigator.h"
#include "support/catch.h"

namespace raywalk {
namespace {

// A walker 1.5 high and 0.25 in radius, at the origin of a floor, facing -z.
struct Stroll {
    explicit Stroll(const std::vector<Shape>& shapes, bool floor = true) {
        Scene scene{.camera = camera, .materials = {Material{}}, .navigation = {MoveMode::Walk, 2, 1, 1.5f, 0.25f}};
        if (floor) scene.nodes.push_back({.shape = Plane{}});
        for (const Shape& shape : shapes) scene.nodes.push_back({.shape = shape});
        navigator.setScene(scene);
    }

    void go(vec3 move, float seconds, float frameSeconds = 0.02f) {
        for (int frame = 0; frame < std::lround(seconds / frameSeconds); ++frame) {
            navigator.step(camera, {.move = move}, frameSeconds);
        }
    }

    Camera camera{.eye = {0, 1.5f, 0}, .lookAt = {0, 1.5f, -1}};
    Navigator navigator;
};

const Quad kSheetAhead{{-50, 0, -2}, {100, 0, 0}, {0, 5, 0}};

TEST_CASE("a walker stops a body's radius from a wall, whatever the frame time") {
    Stroll stroll({kSheetAhead});
    stroll.navigator.setSpeed(GENERATE(2.0f, 5000.0f));
    stroll.go({0, 0, 1}, 3, GENERATE(0.005f, 0.1f, 3.0f));
    CHECK(stroll.camera.eye.z == Approx(-1.75).margin(0.01));
    CHECK(stroll.camera.eye.y == Approx(1.5).margin(0.002));
    CHECK_FALSE(stroll.navigator.step(stroll.camera, {}, 0.02f));
}

TEST_CASE("a walker slides along a wall with the part of its speed that runs along it") {
    Stroll stroll({kSheetAhead});
    stroll.go({1, 0, 1}, 4, GENERATE(0.02f, 0.5f));
    CHECK(stroll.camera.eye.x == Approx(8 / std::sqrt(2.0)).margin(0.02));
    CHECK(stroll.camera.eye.z == Approx(-1.75).margin(0.01));
}

TEST_CASE("a walker climbs stairs, and comes down again") {
    std::vector<Shape> stairs;
    for (int step = 1; step <= 8; ++step) stairs.emplace_back(Box{{-2, 0, -20}, {2, 0.2f * step, -0.35f * step - 1}});
    Stroll stroll(stairs);
    const float frameSeconds = GENERATE(0.02f, 0.5f);
    stroll.go({0, 0, 1}, 4, frameSeconds);
    CHECK(stroll.camera.eye.y == Approx(1.6 + 1.5).margin(0.01));
    stroll.go({0, 0, -1}, 6, frameSeconds);
    CHECK(stroll.camera.eye.y == Approx(1.5).margin(0.01));
}

TEST_CASE("a table and a low beam both bar the way") {
    Stroll stroll({GENERATE(Box{{-9, 0, -3}, {9, 0.7f, -2}}, Box{{-9, 1.3f, -3}, {9, 2, -2}})});
    stroll.go({0, 0, 1}, 3);
    CHECK(stroll.camera.eye.z == Approx(-1.75).margin(0.01));
}

TEST_CASE("a walker sinks to a floor, but keeps its height over nothing") {
    const bool floor = GENERATE(true, false);
    Stroll stroll({kSheetAhead}, floor);
    stroll.camera.eye.y = stroll.camera.lookAt.y = 30;
    stroll.go({}, 2);
    CHECK(stroll.camera.eye.y == Approx(floor ? 1.5 : 30).margin(0.002));
}

TEST_CASE("no random walk leaves a room of thin walls with sharp corners") {
    const std::vector<vec3> corners{{-1, 0, 1}, {1, 0, 1}, {0.3f, 0, -12}};
    std::vector<Shape> walls(3);
    for (int wall = 0; wall < 3; ++wall) {
        walls[wall] = Quad{corners[wall], corners[(wall + 1) % 3] - corners[wall], {0, 3, 0}};
    }
    Stroll stroll(walls);
    std::mt19937 random(7);
    std::uniform_real_distribution<float> variance(-1, 1);
    for (int frame = 0; frame < 600; ++frame) {
        const MoveInput input{.move = {variance(random), 0, variance(random)},
                              .look = {variance(random), variance(random)},
                              .boost = std::pow(100.0f, variance(random))};
        stroll.navigator.step(stroll.camera, input, std::pow(10.0f, 1.5f * variance(random) - 1));
        for (int wall = 0; wall < 3; ++wall) {
            REQUIRE(glm::cross(corners[(wall + 1) % 3] - corners[wall], stroll.camera.eye - corners[wall]).y > 0);
        }
    }
}

}  // namespace
}  // namespace raywalk
