#include <fmt/core.h>

#include "core/files.h"
#include "formats/load.h"
#include "formats/native/schema.h"
#include "scene/graph/tree.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

struct NativeFolder : ScratchFolder {
    NativeFolder() {
        write("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
        write("two.obj", "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\nusemtl blue\nf 3 2 1\n");
    }

    std::filesystem::path save(const std::string& name, const std::string& keys) const {
        return write(name, "{\"raywalk\": 1,\n" + keys + "}");
    }
    [[nodiscard]] LoadedScene load(const std::string& keys) const { return loadScene(save("a.json", keys)); }
    [[nodiscard]] Scene objects(const std::string& list) const { return load("\"objects\": [" + list + "]").scene; }
    [[nodiscard]] std::string refusal(const std::string& keys) const {
        return refusalOf([&] { return load(keys); });
    }
};

TEST_CASE_METHOD(NativeFolder, "native: a scene written by hand") {
    const LoadedScene loaded = load(R"(
      "camera": {"eye": [0, 1.5, 5], "look_at": [0, 1, 0], "fov": 40},  // A comment.
      "render": {"size": [640, 360], "integrator": "path", "depth": 8},
      "materials": {
        "glass": {"transmission": 1, "ior": 1.4, "roughness": 0},
        "tiles": {"type": "classic", "diffuse": {"checker": [[0.9, 0.9, 0.9], 0.1]}, "mirror": 0.2}
      },
      "lights": [{"type": "spot", "position": [3, 5, 2], "look_at": [3, 0, 2], "color": "#ff8000"}],
      "objects": [
        {"type": "sphere", "center": [0, 1, 0], "radius": 2, "material": "glass"},
        {"type": "plane", "normal": [0, 1, 0], "material": "tiles"},
        {"type": "model", "file": "two.obj", "translate": [2, 0, 0], "scale": 8},
      ])");
    const Scene& scene = loaded.scene;
    CHECK(loaded.warnings.empty());
    CHECK_FALSE((loaded.wantsCamera || loaded.wantsLight));
    CHECK(loaded.files.size() == 3);
    CHECK(scene.camera == Camera{.eye = {0, 1.5f, 5}, .fovDegrees = 40});
    CHECK(scene.settings == RenderSettings{.size = {640, 360}, .integrator = Integrator::Path, .depth = 8});
    CHECK(scene.materials.at(0).kind == MaterialKind::Pbr);
    CHECK(scene.materials.at(0).color == vec3(1));
    CHECK(scene.materials.at(1).pattern.kind == PatternKind::Checker);
    CHECK(scene.materials.at(1).pattern.color == vec3(0.1f));
    CHECK(scene.materials.at(1).classic.mirror == vec3(0.2f));
    CHECK(scene.lights.at(0).direction == vec3(0, -5, 0));
    CHECK(scene.lights.at(0).color.g == Approx(0.216).margin(1e-3));
    CHECK(scene.nodes.at(0) == Node{.shape = Sphere{{0, 1, 0}, 2}});
    CHECK(scene.nodes.at(2).transform == Transform{.translation = {2, 0, 0}, .scale = vec3(8)});
    CHECK(std::get<ModelUse>(scene.nodes.at(2).shape).materials == std::vector<std::uint32_t>{2, 3});
}

TEST_CASE_METHOD(NativeFolder, "native: shorthands for shapes") {
    const auto shape = [&](const char* text) { return objects(text).nodes.at(0).shape; };
    CHECK(shape(R"({"type": "cylinder", "radius": 2})") == Shape(Cone{.baseRadius = 2, .apexRadius = 2}));
    CHECK(shape(R"({"type": "box", "center": [1, 1, 1], "size": 2})") == Shape(Box{vec3(0), vec3(2)}));
    CHECK(shape(R"({"type": "ring", "normal": [0, 0, 5], "radius": 4, "inner_radius": 1})") ==
          Shape(Disc{vec3(0), {4, 0, 0}, {0, 4, 0}, 0.25f}));
    CHECK(shape(R"({"type": "walls", "rows": ["x.", ".x"], "wall": "x"})") == Shape(WallGrid{{"x.", ".x"}, 'x'}));
    CHECK(shapeBounds(shape(R"({"type": "triangle", "corners": [[0, 0, 0], [1, 0, 0], [0, 2, 3]]})")).upper ==
          vec3(1, 2, 3));
    CHECK(shapeBounds(shape(R"({"type": "mesh", "positions": ["0 0 0  1 0 0", [0, 2, 3]], "triangles": [0, 1, 2]})"))
              .upper == vec3(1, 2, 3));
}

TEST_CASE_METHOD(NativeFolder, "native: a part may name a mesh whose key comes later") {
    const Scene scene = load(R"("objects": [{"type": "mesh", "mesh": "a"}], "meshes": {
        "a": {"parts": [{"mesh": "b"}, {"mesh": "b"}]},
        "b": {"positions": [0,0,0, 1,0,0, 0,1,0], "triangles": [0, 1, 2]}})")
                            .scene;
    CHECK(std::get<ModelUse>(scene.nodes.at(0).shape).model->submeshes.size() == 2);
}

TEST_CASE_METHOD(NativeFolder, "native: uses of a model share it, and may replace its materials") {
    const Scene scene = objects(R"({"type": "model", "file": "two.obj"}, {"type": "model", "file": "./two.obj"},
        {"type": "model", "file": "two.obj", "materials": {"blue": {"color": 0.25}}},
        {"type": "model", "file": "two.obj", "materials": [{"color": 0.5}, null]},
        {"type": "model", "file": "two.obj", "material": {"color": 0.75}})");
    const auto use = [&](int index) { return std::get<ModelUse>(scene.nodes.at(index).shape); };
    CHECK(scene.materials.size() == 5);
    CHECK(use(0) == use(1));
    CHECK(use(2).materials == std::vector<std::uint32_t>{0, 2});
    CHECK(use(3).materials == std::vector<std::uint32_t>{3, 1});
    CHECK(use(4) == ModelUse{use(0).model});
    CHECK(scene.nodes.at(4).material == 4);
}

TEST_CASE_METHOD(NativeFolder, "native: a group's transform applies after its objects' own") {
    const Transform outer{{1, 2, 3}, Rotation::fromDegrees({10, 20, 30}), {2, 2, -2}};
    const float pitch = GENERATE(0.0f, 50.0f, 90.0f);
    const Scene scene = objects(fmt::format(
        R"({{"type": "group", "translate": [1, 2, 3], "rotate": [10, 20, 30], "scale": [2, 2, -2], "objects": [
        {{"type": "box", "translate": [4, 5, 6], "rotate": [0, {}, 0], "scale": [1, 2, 3]}}]}})",
        pitch));
    const mat4 expected =
        outer.matrix() * Transform{{4, 5, 6}, Rotation::fromDegrees({0, pitch, 0}), {1, 2, 3}}.matrix();
    for (int column = 0; column < 4; ++column)
        CHECK(glm::distance(inWorld(scene.nodes, 1).transform.matrix()[column], expected[column]) < 1e-4f);
}

TEST_CASE_METHOD(NativeFolder, "native: a group that stretches a turned object shears it") {
    const Scene scene =
        objects(R"({"type": "group", "scale": [1, 2, 1], "objects": [{"type": "box", "rotate": [0, 0, 45]}]})");
    const mat4 placed = inWorld(scene.nodes, 1).transform.matrix();
    CHECK(glm::distance(vec3(placed[0]), vec3(1, 2, 0) * std::sqrt(0.5f)) < 1e-6f);
    CHECK(glm::distance(vec3(placed[1]), vec3(-1, 2, 0) * std::sqrt(0.5f)) < 1e-6f);
}

TEST_CASE_METHOD(NativeFolder, "native: an included scene brings its objects, materials and lights") {
    save("parts/lamp.json",
         R"("lights": [{"position": [0, 1, 0]}], "objects": [{"type": "sphere", "material": {"color": 0.5}}])");
    const Scene scene = objects(
        R"({"type": "box"}, {"type": "scene", "file": "parts/lamp.json", "scale": 2}, {"type": "scene", "file": "parts/lamp.json"})");
    REQUIRE(scene.nodes.size() == 5);
    CHECK(scene.nodes[3].isGroup());
    CHECK(scene.materials.size() == 2);
    CHECK(scene.materials.at(scene.nodes[4].material).color == vec3(0.5f));
    CHECK(scene.lights.at(0).position == vec3(0, 2, 0));
    CHECK(falloffOf(scene.lights.at(0).source)->attenuation == vec3(0, 0, 0.25f));
}

TEST_CASE_METHOD(NativeFolder, "native: an unknown key warns once, and names the nearest") {
    const auto warnings =
        load("\"objects\": [{\"type\": \"sphere\",\n\"raduis\": 2}, {\"type\": \"sphere\", \"raduis\": 3}]").warnings;
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0] == Holding{"a.json:3: unknown key \"raduis\"; the nearest known one is \"radius\""});
}

TEST_CASE_METHOD(NativeFolder, "native: errors name the line and what was expected") {
    CHECK(refusal("\r\n\"camera\": {\"fov\": 200}") ==
          Holding{"a.json:3: \"fov\" is 200; expected a number above 0 and below 180"});
    CHECK(refusal(R"("camera": {"eye": [0, 1,5, 5]})") ==
          Holding{"a.json:2: \"eye\" is a list of 4; expected a list of 3"});
    CHECK(refusal("\"camera\": {}\n\"render\": {}") == Holding{"a.json:3: is not valid JSON"});
    CHECK(refusal(R"("ambient": 1, "ambient": 2)") == Holding{"Duplicate key"});
    CHECK(refusal(R"("ambient": -)") == Holding{"a.json:2: "});
    CHECK(refusal(R"("ambient": 1e39)") == Holding{"fits in 32 bits"});
    CHECK(refusal(R"("render": {"size": [2000000, 10]})") == Holding{"is 2000000; expected a whole number from 1 to"});
    CHECK(refusal(R"("objects": [{"type": "ball"}])") == Holding{"expected one of sphere, "});
    CHECK(refusal(R"("materials": {"gold": {}}, "objects": [{"type": "box", "material": "glod"}])") ==
          Holding{"the nearest is \"gold\""});
    CHECK(refusal(R"("objects": [{"type": "model", "file": "gone.obj"}])") == Holding{"a.json:2: "});
    CHECK(refusal(R"("objects": [{"type": "mesh", "positions": [0, 0, 0], "triangles": [0, 0, 1]}])") ==
          Holding{"uses vertex 1"});
    CHECK(refusal(R"("objects": [{"type": "sphere", "radius": 1e12, "scale": 1e12}])") == Holding{"past the limit"});
    CHECK(refusal(R"("materials": {"a": {"pattern": {"wave": 0}}})") == Holding{"uses wave 0"});
    CHECK(refusalOf([] { return parseScene("a.json", R"({"raywalk": 2})"); }) ==
          Holding{"\"raywalk\" is 2; expected 1"});
}

TEST_CASE_METHOD(NativeFolder, "native: runaway files are refused") {
    CHECK(refusal(R"("objects": [{"type": "scene", "file": "./a.json"}])") ==
          Holding{"a.json:2: \"a.json\" includes itself"});
    CHECK(refusal("\"objects\": " + std::string(1'000'000, '[')) ==
          Holding{"a.json:2: brackets nest more than 256 deep"});

    const auto including = [](int level, int times) {
        std::string list;
        while (times-- > 0) list += fmt::format(R"({{"type": "scene", "file": "{}.json"}},)", level);
        return "\"objects\": [" + list + "]";
    };
    save("0.json", R"("objects": [{"type": "sphere"}])");
    for (int level = 1; level <= 20; ++level) save(fmt::format("{}.json", level), including(level - 1, 1));
    CHECK(refusal(including(20, 1)) == Holding{"more than 16 deep"});
    for (int level = 1; level <= 15; ++level) save(fmt::format("{}.json", level), including(level - 1, 4));
    CHECK(refusal(including(15, 1)) == Holding{"more than"});
}

TEST_CASE_METHOD(NativeFolder, "native: a syntax error shows the text at fault") {
    CHECK(refusal("\r\n\t\"ambient\": NaN\n") == Holding{"(at \"NaN\")"});
}

TEST_CASE("native: the shipped schema is the loader's") {
    const std::filesystem::path fresh = buildFolder() / "scene.schema.json";
    writeFile(fresh, nativeSchema());
    INFO("If the format has changed, copy " << fresh << " to docs/formats/");
    CHECK((readFile(sourceFolder() / "docs/formats/scene.schema.json") == nativeSchema()));
}

TEST_CASE("every shipped scene opens without a warning") {
    int scenes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / "scenes")) {
        if (entry.path().extension() != ".json") continue;
        for (const std::string& warning : loadScene(entry.path()).warnings) FAIL_CHECK(warning);
        ++scenes;
    }
    CHECK(scenes > 0);
}

}  // namespace
}  // namespace raywalk::test
