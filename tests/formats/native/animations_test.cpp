#include "formats/models/animated_file.h"
#include "formats/native/save.h"
#include "formats/native/set.h"
#include "formats/native/write.h"
#include "scene/animation/posing.h"
#include "scene/graph/tree.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

std::string keyedScene(std::string_view channels) {
    return fmt::format(R"({{"raywalk": 1, "camera": {{"eye": [0, 0, 5], "look_at": [0, 0, 0]}},
        "lights": [{{"type": "point"}}, {{"type": "point", "name": "lamp"}}],
        "materials": {{"paint.001": {{"roughness": 0.5}}}},
        "objects": [{{"type": "plane"}}, {{"type": "group", "name": "arm", "translate": [0, 1, 0], "objects": [
            {{"type": "sphere", "name": "ball", "translate": [2, 0, 0], "material": "paint.001"}}]}}],
        "animations": [{{"name": "swing", "channels": [{}]}}]}})",
                       channels);
}

constexpr std::string_view kChannels = R"(
    {"target": "groups.arm.rotate", "keys": [[0, [0, 0, 0]], [2, [0, 0, 180]]]},
    {"target": "objects.1.radius", "interpolation": "step", "keys": [[0, 1], [0.5, 3]]},
    {"target": "lights.lamp.intensity", "interpolation": "smooth", "keys": [[0, 0], [4, 32]]},
    {"target": "materials.paint.001.color", "keys": [[0, "#ff0000"], [2, 0]]},
    {"target": "camera.fov", "keys": [[0, 20], [2, 40]]})";

void checkFirstSecond(const Scene& scene) {
    const Scene posed = posedScene(scene, {0, 1});
    const Node ball = inWorld(posed.nodes, posed.nodes.size() - 1);
    CHECK(isNear(ball.transform.matrix()[3], {0, 3, 0}));
    CHECK(std::get<Sphere>(ball.shape).radius == 3);
    CHECK(posed.lights.back().intensity == 5);
    CHECK(posed.materials[ball.material].color == vec3(0.5f, 0, 0));
    CHECK(posedCamera(scene, {0, 1}, scene.camera).fovDegrees == 30);
}

TEST_CASE("a native clip keys groups, objects, lights, materials and the camera") {
    LoadedScene loaded = parseScene("a.json", keyedScene(kChannels));
    CHECK(loaded.warnings.empty());
    CHECK(clipsOf(loaded.scene).at(0).seconds == 4);
    CHECK(loaded.scene.materials[0].kind == MaterialKind::Pbr);
    SECTION("as it is read") {}
    SECTION("after it is written") {
        const LoadedScene again = parseScene("b.json", nativeText(loaded, "."));
        CHECK(withChannelsByPlace(again.scene).clips == withChannelsByPlace(loaded.scene).clips);
        loaded = again;
    }
    SECTION("after earlier items are removed") {
        setValues(loaded, std::vector<std::string>{"objects.0=null", "lights.0=null", "animations.0.name=other"});
        CHECK(clipNames(loaded.scene) == std::vector<std::string>{"other"});
    }
    checkFirstSecond(loaded.scene);
}

TEST_CASE("channels stay with their items as others come and go, and end with them") {
    LoadedScene loaded = parseScene("a.json", keyedScene(kChannels));
    Scene& scene = loaded.scene;
    scene.nodes.replace(0, 1, {Node{}, Node{}, Node{}});
    scene.lights.erase(0);
    checkFirstSecond(scene);
    scene.lights.replace(0, 1, {});
    scene.lights.push_back({.intensity = 7});
    CHECK(posedScene(scene, {0, 1}).lights[0].intensity == 7);
    CHECK(clipsOf(scene).at(0).seconds == 2);
    CHECK(parseScene("b.json", nativeText(loaded, ".")).scene.clips.at(0).channels.size() == 4);
}

TEST_CASE("an included scene's clips play in each copy, where that copy stands") {
    AnimatedFile file;
    file.addChannel(R"("node": 0, "path": "translation")", {0, 2}, {0, 0, 0, 8, 0, 0}, 3);
    const ScratchFolder folder;
    folder.write("slider.glb", file.glb());
    folder.write("inner.json", keyedScene(std::string(kChannels) + R"(,
        {"target": "lights.lamp.position", "keys": [[0, [0, 0, 0]], [2, [2, 0, 0]]]})"));
    const std::string second = R"({"type": "scene", "file": "inner.json", "scale": 2, "rotate": [0, 90, 0],
        "translate": [0, 0, 10], "overrides": {"objects": {"0": null}}})";
    const auto outer = folder.write("outer.json", R"({"raywalk": 1, "render": {"animation": 1}, "objects": [
        {"type": "model", "file": "slider.glb"}, {"type": "scene", "file": "inner.json"}, )" +
                                                      second + "]}");
    LoadedScene loaded = loadScene(outer, {.keepsSource = true});
    CHECK(loaded.warnings.empty());
    CHECK(clipNames(loaded.scene) == std::vector<std::string>{"move", "swing"});
    SECTION("as it is read") {}
    SECTION("spelt out in one file") {
        loaded = loadScene(folder.write("whole.json", nativeText(loaded, folder.path())));
    }
    SECTION("saved in place") {
        const std::string text = savedText(loaded, loaded.scene, folder.path());
        CHECK_FALSE(holds(text, "animations"));
        loaded = loadScene(folder.write("outer.json", text));
    }
    SECTION("put in the place of an object") {
        loaded = loadScene(folder.write("one.json", R"({"raywalk": 1, "objects": [{"type": "box"}]})"));
        std::string placed = second;
        placed.replace(placed.find("inner.json"), 10, (folder.path() / "inner.json").generic_string());
        setValues(loaded, std::vector<std::string>{"objects.0=" + placed, "render.animation=0"});
    }
    const Scene& scene = loaded.scene;
    const ClipTime clipTime{scene.settings.clipTime.clip, 1};
    REQUIRE(clipNames(scene).at(clipTime.clip.value_or(9)) == "swing");
    const Scene posed = posedScene(scene, clipTime);
    const Node ball = inWorld(posed.nodes, posed.nodes.size() - 1);
    CHECK(isNear(ball.transform.matrix()[3], {0, 6, 10}));
    CHECK(posed.materials[ball.material].color == vec3(0.5f, 0, 0));
    CHECK(isNear(posed.lights.back().position, {0, 0, 8}));
    CHECK(posedCamera(scene, clipTime, scene.camera) == scene.camera);
    if (scene.lights.size() == 4) CHECK(isNear(posed.lights[1].position, {1, 0, 0}));
}

TEST_CASE("a faulty channel is refused at its line") {
    const auto refusal = [](std::string_view channel) { return refusalOf("a.json", keyedScene(channel)); };
    CHECK(refusal(R"({"target": "objects.bal.radius", "keys": [[0, 1]]})") ==
          Holding{"nearest of those is \"objects.ball\""});
    CHECK(refusal(R"({"target": "objects.ball.smell", "keys": [[0, 1]]})") == Holding{"a.json:6"});
    CHECK(refusal(R"({"target": "camera.fov", "keys": [[1, 20], [0, 30]]})") == Holding{"before the last one's"});
    CHECK(refusal(R"({"target": "camera.eye", "keys": [[0, [1, 2]]]})") == Holding{"a list of 3 numbers"});
    CHECK(refusal(R"({"target": "camera.eye", "keys": []})") == Holding{"at least one key"});
}

TEST_CASE("a scene's clips come before its models', and can run each figure at its own time") {
    AnimatedFile file;
    file.addChannel(R"("node": 0, "path": "translation")", {0, 2}, {0, 0, 0, 8, 0, 0}, 3);
    const ScratchFolder folder;
    folder.write("slider.glb", file.glb());
    const Scene scene = loadScene(folder.write("a.json", R"({"raywalk": 1,
        "objects": [{"type": "model", "file": "slider.glb"}, {"type": "model", "file": "slider.glb", "clip": "move", "time": 1}],
        "animations": [{"name": "own", "channels": [{"target": "objects.0.time", "keys": [[0, 0], [1, 5]]}]}]})"))
                            .scene;
    const auto places = [&](ClipTime clipTime) {
        const Scene posed = posedScene(scene, clipTime);
        return vec2(objectBounds(posed.nodes[0]).lower.x, objectBounds(posed.nodes[1]).lower.x);
    };
    CHECK(clipNames(scene) == std::vector<std::string>{"own", "move"});
    CHECK(places({}) == vec2(0, 4));
    CHECK(places({0, 0.5f}) == vec2(2, 4));
    CHECK(places({1, 1.5f}) == vec2(6, 6));
}

}  // namespace
}  // namespace raywalk::test
