#include "formats/geometry/survey.h"

#include <fmt/core.h>

#include "formats/models/gltf_file.h"
#include "formats/native/set.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test::surveys {

// A float's step there is half a metre.
const glm::dvec3 kOrigin(431'250, 5'412'800, 310);
const std::array<std::string, 3> kCorners{"431248.99 5412798.98 310.01", "431251.01 5412798.98 310.01",
                                          "431248.99 5412801.02 309.99"};

std::string objTile(double east) {
    return fmt::format("v {0:.2f} 5412798.98 310\nv {1:.2f} 5412798.98 310\nv {0:.2f} 5412801.02 310\nf 1 2 3\n",
                       east - 1.01, east + 1.01);
}

vec3 firstCorner(const Scene& scene, std::size_t object) {
    const Submesh& submesh = std::get<ModelUse>(scene.nodes[object].shape).model->submeshes.at(0);
    return transformPoint(scene.nodes[object].transform.matrix() * submesh.modelFromMesh,
                          submesh.mesh->positions.at(0));
}

TEST_CASE("surveys: OBJ, PLY and STL keep their centimetres, and say what was subtracted") {
    const auto lines = [](const std::string& start) {
        return fmt::format("{0}{1}\n{0}{2}\n{0}{3}\n", start, kCorners[0], kCorners[1], kCorners[2]);
    };
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n";
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.obj", lines("v ") + "v 0 0 0\nf 1 2 3\n"},
        {"a.ply",
         ply + "element face 1\nproperty list uchar int vertex_indices\nend_header\n" + lines("") + "3 0 1 2\n"},
        {"cloud.ply", ply + "end_header\n" + lines("")},
        {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\n" + lines("vertex ") + "endloop\nendfacet\nendsolid\n"}};
    for (const auto& [name, content] : files) {
        CAPTURE(name);
        const LoadedScene loaded = parseScene(name, content);
        CHECK(lastModel(loaded).origin == kOrigin);
        CHECK(isNear(firstCorner(loaded.scene, 0), {-1.01f, -1.02f, 0.01f}));
        CHECK(anyHolds(loaded.notes, "431250,5412800,310 is subtracted"));
        CHECK(loaded.warnings.empty());
    }
}

TEST_CASE("surveys: ordinary models stay, and floats that are too coarse get a warning") {
    const LoadedScene near = parseScene("a.obj", "v 1000 0 0\nv 1001 0 0\nv 1000 1 0\nf 1 2 3");
    CHECK(firstCorner(near.scene, 0) == vec3(1000, 0, 0));
    CHECK(near.warnings.empty());
    CHECK(firstCorner(parseScene("a.obj", "v 2e5 0 0\nv 3e5 0 0\nv 2e5 1e5 0\nf 1 2 3").scene, 0) == vec3(2e5f, 0, 0));
    CHECK(anyHolds(parseScene("a.obj", "v 9000 0 0\nv 9001 0 0\nv 9000 1 0\nf 1 2 3").warnings,
                   "so far from the origin"));

    GltfFile file;
    file.addAccessor<float>({5e6f, 0, 0, 5e6f, 4, 0, 5e6f, 0, 4},
                            R"("componentType": 5126, "type": "VEC3", "count": 3)");
    file.setPrimitive(R"("attributes": {"POSITION": 1})");
    CHECK(firstCorner(file.load().scene, 0) == vec3(0, -2, -2));
    CHECK(anyHolds(file.load().warnings, "holds them as 32-bit floats"));
}

TEST_CASE("surveys: glTF's translations, matrices and CESIUM_RTC move its lights too") {
    GltfFile file;
    const std::string lights = R"("KHR_lights_punctual": {"lights": [{"type": "point"}]})";
    const std::string node = R"({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}})";
    file.topLevel = R"("extensions": {)" + lights + "},";
    SECTION("a translation") {
        file.lists["nodes"] = node + R"(, "translation": [431249.6, 5412799.6, 310.1]})";
    }
    SECTION("a matrix under a turned node") {
        file.lists["nodes"] = R"({"children": [1], "rotation": [0, 0, 0.7071067811865476, 0.7071067811865476]},)" +
                              node + R"(, "matrix": [0,-1,0,0, 1,0,0,0, 0,0,1,0, 5412799.6,-431249.6,310.1,1]})";
    }
    SECTION("a centre") {
        file.lists["nodes"] = node + "}";
        file.lists["extensionsRequired"] = R"("CESIUM_RTC")";
        file.topLevel = R"("extensions": {"CESIUM_RTC": {"center": [431249.6, -310.1, 5412799.6]},)" + lights + "},";
    }
    const LoadedScene loaded = file.load();
    CHECK(lastModel(loaded).origin == kOrigin);
    CHECK(isNear(firstCorner(loaded.scene, 0), {-0.4f, -0.4f, 0.1f}));
    CHECK(isNear(loaded.scene.lights[0].position, {-0.4f, -0.4f, 0.1f}));
    CHECK(loaded.warnings.empty());
}

TEST_CASE("surveys: tiles line up, and a scene that is written in their coordinates keeps those") {
    const ScratchFolder folder;
    folder.write("west.obj", objTile(431'250));
    folder.write("east.obj", objTile(431'252.02));
    const auto sceneOf = [&](const std::string& top, const std::string& placing) {
        return loadScene(folder.write("a.json", R"({"raywalk": 1, )" + top +
                                                    R"("objects": [{"type": "model", "file": "west.obj")" + placing +
                                                    R"(}, {"type": "model", "file": "east.obj")" + placing + "}]}"));
    };
    LoadedScene tiles = sceneOf("", "");
    CHECK(isNear(firstCorner(tiles.scene, 0), {-1.01f, -1.02f, 0}));
    CHECK(isNear(firstCorner(tiles.scene, 1), {1.01f, -1.02f, 0}));
    CHECK(scenePoint(tiles.scene, {1, 2, 3}) == vec3(1, 2, 3));
    CHECK(scenePoint(tiles.scene, {431'251, 5'412'802, 313}) == vec3(1, 2, 3));
    const std::array assignment{"objects.0.file=" + folder.write("north.obj", objTile(431'260)).string()};
    setValues(tiles, assignment);
    CHECK(isNear(firstCorner(tiles.scene, 0), {8.99f, -1.02f, 0}));

    const LoadedScene aimed =
        sceneOf(R"("camera": {"eye": [431250, 5412800, 320], "look_at": [431250, 5412800, 310]},)", "");
    CHECK(isNear(firstCorner(aimed.scene, 0), {431'249, 5'412'799, 310}, 0.1f));
    const LoadedScene movedBack = sceneOf("", R"(, "translate": [-431250, -5412800, -310])");
    CHECK(isNear(firstCorner(movedBack.scene, 1), {1, -1, 0}, 0.1f));
}

}  // namespace raywalk::test::surveys
