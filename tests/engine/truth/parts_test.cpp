// Where a model's parts stand under an object's overrides, and which part a ray hits.
#include <random>

#include "engine/truth/intersector.h"
#include "engine/truth/part_ids.h"
#include "formats/models/animated_file.h"
#include "formats/native/save.h"
#include "formats/native/set.h"
#include "formats/native/write.h"
#include "scene/animation/posing.h"
#include "scene/graph/tree.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

// Each node shows the triangle (0, 0), (1, 0), (0, 1). The arm stands at (10, 0), and its hand 2 further along x,
// turned a quarter. Over a second the clip turns the arm a quarter, and shows the ghost at (-10, 0).
class Crane {
public:
    explicit Crane(std::string_view keys, std::string_view more = "") {
        AnimatedFile file;
        file.lists["nodes"] = R"({"name": "base", "mesh": 0},
            {"name": "arm", "mesh": 0, "translation": [10, 0, 0], "children": [2]},
            {"name": "hand.L", "mesh": 0, "translation": [2, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678]},
            {"name": "ghost", "mesh": 0, "translation": [-10, 0, 0],
             "extensions": {"KHR_node_visibility": {"visible": false}}})";
        file.lists["scenes"] = R"({"nodes": [0, 1, 3]})";
        file.addChannel(R"("node": 1, "path": "rotation")", {0, 1}, {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f}, 4);
        file.addPointer("/nodes/3/extensions/KHR_node_visibility/visible", {0, 1}, 1, "STEP");
        folder.write("crane.glb", file.glb());
        loaded = loadScene(folder.write(
            "a.json", fmt::format(R"({{"raywalk": 1, {} "objects": [{{"type": "model", "file": "crane.glb", {}}},
                {{"type": "sphere", "center": [0, 50, 0]}},
                {{"type": "model", "file": "crane.glb", "translate": [0, -50, 0]}}]}})",
                                  more, keys)));
    }

    // Of what is at that point, seen along z; 0 for nothing.
    [[nodiscard]] std::uint32_t idAt(vec2 point, ClipTime clipTime = {}) const {
        const std::array<std::uint32_t, 3> objectIds{1, 2, 3};
        const PartIds ids(loaded.scene, objectIds);
        Intersector intersector(nullptr, {});
        intersector.setObjects(posedScene(loaded.scene, clipTime).nodes);
        std::uint32_t id = 0;
        intersector.cast(
            0, 1, false, [&](std::size_t) { return Segment{vec3(point, 9), 0, {0, 0, -1}, 99}; },
            [&](std::size_t, const shader::HitRecord& hit) { id = ids.idOf(intersector.geometry(), hit); });
        return id;
    }

    ScratchFolder folder;
    LoadedScene loaded;
};

constexpr std::uint32_t kBaseId = 4;
constexpr std::uint32_t kArmId = 5;
constexpr std::uint32_t kHandId = 6;
constexpr std::uint32_t kGhostId = 7;

TEST_CASE("each node of each model has its own part id, at rest and in a clip") {
    const Crane crane(R"("name": "first")");
    CHECK(crane.idAt({0.2, 0.2}) == kBaseId);
    CHECK(crane.idAt({10.2, 0.2}) == kArmId);
    CHECK(crane.idAt({11.8, 0.2}) == kHandId);
    CHECK(crane.idAt({-9.8, 0.2}) == 0);
    CHECK(crane.idAt({0, 50}) == 2);
    CHECK(crane.idAt({10.2, -49.8}) == kArmId + 4);
    CHECK(crane.idAt({0.2, 0.2}, {0, 1}) == kBaseId);
    CHECK(crane.idAt({9.8, 1.8}, {0, 1}) == kHandId);
    CHECK(crane.idAt({-9.8, 0.2}, {0, 1}) == kGhostId);
    const std::array<std::uint32_t, 3> objectIds{1, 2, 3};
    const std::string names = PartIds(crane.loaded.scene, objectIds).namesJson();
    CHECK(std::ranges::count(names, ':') == 9);
    CHECK(holds(names, R"("10": "hand.L")"));
}

TEST_CASE("a part turns and scales about its node's origin, and takes those below it along") {
    Crane crane(R"("parts": {"arm": {"rotate": [0, 0, 90], "scale": 2}})");
    SECTION("from the file") {}
    SECTION("after it is written") {
        crane.loaded = loadScene(crane.folder.write("b.json", nativeText(crane.loaded, crane.folder.path())));
    }
    SECTION("by assignments") {
        setValues(crane.loaded,
                  std::vector<std::string>{"objects.0.parts.arm=null", "objects.0.parts.1.quaternion=1,0,0,0",
                                           "objects.0.parts.arm.rotate=0,0,90", "objects.0.parts.1.scale=2"});
    }
    CHECK(crane.idAt({10.2, 0.2}) == 0);
    CHECK(crane.idAt({9.8, 1.5}) == kArmId);
    CHECK(crane.idAt({8.5, 3.8}) == kHandId);
    CHECK(crane.idAt({0.2, 0.2}) == kBaseId);
    CHECK(isNear(objectBounds(crane.loaded.scene.nodes[0]).upper, {10, 4, 0}));
}

TEST_CASE("a part scales along its own axes, and goes with its node through a clip") {
    Crane crane(R"("name": "first")");
    setValues(crane.loaded, std::vector<std::string>{"objects.0.parts.hand.L.scale=3,1,1"});
    CHECK(crane.loaded.warnings.empty());
    CHECK(crane.idAt({11.9, 2.5}) == kHandId);
    CHECK(crane.idAt({7.5, 1.9}, {0, 1}) == kHandId);

    // Half a turn about x lays the hand below the arm, and that stays so when the arm turns.
    setValues(crane.loaded, std::vector<std::string>{"objects.0.parts.hand.L.rotate=180,0,0"});
    const Scene posed = posedScene(crane.loaded.scene, {0, 1});
    CHECK(isNear(objectBounds(crane.loaded.scene.nodes[0]).lower, {0, -3, 0}));
    CHECK(isNear(objectBounds(posed.nodes[0]).upper, {13, 2, 0}));
}

TEST_CASE("a part that the file calls by its number is saved with its turn taken back") {
    Crane crane(R"("parts": {"1": {"rotate": [0, 0, 90], "scale": 2}})");
    const LoadedScene opened = loadScene(crane.folder.path() / "a.json", {.keepsSource = true});
    Scene edited = opened.scene;
    std::get<ModelUse>(edited.nodes.edit(0).shape).parts.at(0).transform.rotation = {};
    crane.loaded = loadScene(crane.folder.write("a.json", savedText(opened, edited, crane.folder.path())));
    CHECK(crane.idAt({11.5, 0.2}) == kArmId);
}

TEST_CASE("a scene's clip keys a part") {
    const Crane crane(R"("name": "first")", R"("animations": [{"channels": [
        {"target": "objects.first.parts.hand.L.translate", "keys": [[0, [0, 0, 0]], [1, [0, 8, 0]]]}]}],)");
    CHECK(crane.idAt({11.8, 0.2}, {0, 0}) == kHandId);
    CHECK(crane.idAt({11.8, 4.2}, {0, 0.5f}) == kHandId);
}

TEST_CASE("a part stands in the world where it was put, whatever is above it") {
    Crane crane(R"("rotate": [10, 20, 30], "translate": [1, 2, 3])");
    Collection<Node>& nodes = crane.loaded.scene.nodes;
    std::mt19937 random(1);
    const auto triple = [&](float from, float to) {
        std::uniform_real_distribution<float> number(from, to);
        return vec3{number(random), number(random), number(random)};
    };
    for (int round = 0; round < 40; ++round) {
        const ObjectPart part{0, 1 + std::uint32_t(round % 2)};
        // The later rounds shear the hand.
        const Transform wanted{triple(-5, 5), Rotation::fromDegrees(triple(-80, 80)),
                               round < 20 ? vec3(triple(0.5f, 2).x) : triple(0.5f, 2)};
        setWorldTransform(nodes, part, wanted);
        const auto& use = std::get<ModelUse>(nodes[0].shape);
        const mat4 packed = nodes[0].transform.matrix() *
                            PartTree(*use.model).resolve(use.parts)[part.entry].displacement *
                            restFrame(*use.model, part.entry);
        const vec3 point = triple(-1, 1);
        const vec3 expected = transformPoint(wanted.matrix(), point);
        CHECK(isNear(transformPoint(packed, point), expected, 1e-3f));
        CHECK(isNear(transformPoint(inWorld(nodes, part).transform.matrix(), point), expected, 1e-3f));
    }
}

}  // namespace
}  // namespace raywalk::test
