#include "formats/native/save.h"
#include "formats/parsing.h"
#include "scene/animation/posing.h"
#include "scene/graph/tree.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

constexpr std::string_view kFarScene = R"({"raywalk": 1,  // On the map.
  "camera": {"eye": [5000000.125, 1, 4000010], "look_at": [5000000.125, 1, 4000000]},
  "lights": [{"position": [5000000.3, 3, 4000000]}],
  "objects": [
    {"type": "sphere", "center": [5000000.1, 0, 4000000], "radius": 1},
    {"type": "group", "objects": [{"type": "box", "center": [5000000.2, 0, 4000000], "size": [3, 0.3, 0.3]}]},
    {"type": "sphere", "radius": 0.1, "rotate": [0, 90, 0], "translate": [5000000.3, 0, 4000000]},
    {"type": "mesh", "positions": "5000000.4 0 4000000 5000000.5 0 4000000 5000000.4 1 4000000", "triangles": [0, 1, 2]}
  ]
}
)";

TEST_CASE("a native scene in map coordinates keeps its details") {
    const LoadedScene loaded = parseScene("a.json", std::string("\xEF\xBB\xBF").append(kFarScene));
    const Scene& scene = loaded.scene;
    CHECK(loaded.warnings.empty());
    CHECK(loaded.origin == glm::dvec3(5e6, 0, 4e6));
    CHECK(scene.camera.eye == vec3(0.125f, 1, 10));
    CHECK(scene.lights[0].position == vec3(0.3f, 3, 0));
    CHECK(std::get<Sphere>(scene.nodes[0].shape).center == vec3(0.1f, 0, 0));
    CHECK(isNear(std::get<Box>(scene.nodes[2].shape).upper, {1.7f, 0.15f, 0.15f}));
    CHECK(scene.nodes[3].transform.translation == vec3(0.3f, 0, 0));
    CHECK(lastMesh(loaded).positions.at(1) == vec3(0.5f, 0, 0));
}

TEST_CASE("a native scene in map coordinates is saved in them") {
    const LoadedScene loaded = parseScene("a.json", kFarScene, {.keepsSource = true});
    Scene edited = loaded.scene;
    edited.lights.edit(0).position.x = 0.75f;
    std::string expected(kFarScene);
    expected.replace(expected.find("5000000.3, 3"), 9, "5000000.75");
    CHECK(savedText(loaded, edited, ".") == expected);
}

// Of the sphere that is that object.
glm::dvec3 centerOnMap(const LoadedScene& loaded, std::size_t number, ClipTime moment = {}) {
    const Scene posed = posedScene(loaded.scene, moment);
    const Node object = inWorld(posed.nodes, nodeOfObject(posed.nodes, number));
    return loaded.origin + glm::dvec3(transformPoint(object.transform.matrix(), std::get<Sphere>(object.shape).center));
}

bool isAt(glm::dvec3 found, glm::dvec3 expected) {
    return glm::distance(found, expected) < 1e-4;
}

TEST_CASE("a far native scene's keys follow their objects") {
    constexpr std::string_view kText = R"({"raywalk": 1, "objects": [
        {"type": "sphere", "name": "ball", "center": [5000000.1, 0, 0]},
        {"type": "sphere", "center": [0.5, 0, 0], "translate": [5000000.2, 0, 0]}],
      "animations": [{"channels": [
        {"target": "objects.ball.center", "keys": [[0, [5000000.1, 0, 0]], [1, [5000000.3, 0, 0]]]},
        {"target": "objects.ball.translate", "keys": [[0, 0], [1, [0, 1, 0]]]},
        {"target": "objects.1.rotate", "keys": [[0, 0], [1, [0, 0, 90]]]},
        {"target": "objects.1.translate", "keys": [[0, [5000000.2, 0, 0]], [1, [5000000.7, 0, 0]]]}]}]})";
    const LoadedScene loaded = parseScene("a.json", kText, {.keepsSource = true});
    CHECK(loaded.warnings.empty());
    CHECK(isAt(centerOnMap(loaded, 0, {0, 1}), {5000000.3, 1, 0}));
    CHECK(isAt(centerOnMap(loaded, 1, {0, 1}), {5000000.7, 0.5, 0}));
    CHECK(savedText(loaded, loaded.scene, ".") == kText);
}

TEST_CASE("a far native scene keeps the details of a shared mesh that is turned upright") {
    const LoadedScene loaded = parseScene("a.json", R"({"raywalk": 1, "meshes": {"m": {"triangles": [0, 1, 2],
        "positions": "5000000.1 4000000.2 0 5000001 4000000 0 5000000 4000001 0"}}, "objects": [
        {"type": "mesh", "mesh": "m", "rotate": [-90, 0, 0]},
        {"type": "mesh", "mesh": "m", "rotate": [-90, 0, 0], "translate": [0.3, 0, 0]}]})");
    CHECK(loaded.warnings.empty());
    const vec3 corner = transformPoint(loaded.scene.nodes[1].transform.matrix(), lastMesh(loaded).positions.at(0));
    CHECK(isAt(loaded.origin + glm::dvec3(corner), {5000000.4, 0, -4000000.2}));
}

TEST_CASE("a far included scene keeps its details, and edits to it are saved on the map") {
    const ScratchFolder folder;
    folder.write("site.json", R"({"raywalk": 1, "objects": [{"type": "sphere", "center": [5000000.1, 0, 0]},
        {"type": "sphere", "translate": [5000000.2, 0, 0]}]})");
    constexpr std::string_view kText = R"({"raywalk": 1, "objects": [
        {"type": "scene", "file": "site.json", "overrides": {"objects": {"1": {"translate": [5000000.3, 0, 0]}}}}]})";
    const LoadedScene loaded = loadScene(folder.write("a.json", kText), {.keepsSource = true});
    CHECK(loaded.warnings.empty());
    CHECK(isAt(centerOnMap(loaded, 0), {5000000.1, 0, 0}));
    CHECK(isAt(centerOnMap(loaded, 1), {5000000.3, 0, 0}));
    CHECK(savedText(loaded, loaded.scene, folder.path()) == kText);

    LoadedScene edited = loaded;
    edited.scene.nodes.edit(1).transform.scale = vec3(2);
    edited.scene.nodes.edit(2).transform.translation.x += 0.4f;
    const LoadedScene saved = loadScene(folder.write("b.json", savedText(loaded, edited.scene, folder.path())));
    CHECK(isAt(centerOnMap(saved, 0), centerOnMap(edited, 0)));
    CHECK(isAt(centerOnMap(saved, 1), {5000000.7, 0, 0}));
}

TEST_CASE("a far native scene that cannot be moved says that it is rounded") {
    const LoadedScene loaded = parseScene("a.json", R"({"raywalk": 1,
        "objects": [{"type": "sphere", "name": "ball", "center": [5e6, 0, 0]}],
        "animations": [{"channels": [{"target": "objects.ball.scale", "keys": [[0, 1], [1, 2]]}]}]})");
    CHECK(anyHolds(loaded.warnings, "rounded"));
}

}  // namespace
}  // namespace raywalk::test
