#include "navigation/clip_player.h"

#include "support/catch.h"

namespace raywalk {
namespace {

struct Playing {
    Playing() {
        const auto dolly = std::make_shared<const Track>(Track{.times = {0, 2}, .values = {0, 0, 4, 0, 0, 8}});
        scene.clips.push_back({"dolly", {{Channel::Target::Camera, 0, "eye", dolly}}});
        player.open(scene);
        camera = scene.camera;
    }
    bool step(float seconds, const MoveInput& input = {}) { return player.step(scene, camera, input, seconds); }

    Scene scene;
    Camera camera;
    ClipPlayer player;
};

TEST_CASE_METHOD(Playing, "a clip waits, plays at its speed, and loops or ends") {
    CHECK_FALSE(step(1));
    player.togglePlaying();
    player.speed = 2;
    CHECK(step(1.25f));
    CHECK(player.clipTime() == ClipTime{0, 0.5f});
    player.loops = false;
    CHECK(step(5));
    CHECK((player.clipTime().seconds == 2 && !player.playing()));
    CHECK_FALSE(step(1));
    player.togglePlaying();
    CHECK(player.clipTime().seconds == 0);
}

TEST_CASE_METHOD(Playing, "a clip carries the camera until the user steers") {
    player.scrub(1);
    CHECK(step(0));
    CHECK(camera.eye == vec3(0, 0, 6));
    step(0, {.move = {1, 0, 0}});
    player.scrub(2);
    step(0);
    CHECK(camera.eye == vec3(0, 0, 6));
}

}  // namespace
}  // namespace raywalk
