#include "formats/native/set.h"

#include "formats/load.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

struct SetFixture {
    [[nodiscard]] Scene after(const std::vector<std::string>& assignments) const {
        LoadedScene changed = loaded;
        setValues(changed, assignments);
        return changed.scene;
    }

    [[nodiscard]] std::string refusal(const std::string& assignment) const {
        return refusalOf([&] { return after({assignment}); });
    }

    const LoadedScene loaded = parseScene(sourceFolder() / "scenes/a.json", R"({"raywalk": 1,
        "lights": [{"name": "key"}],
        "materials": {"Material.001": {"maps": {"color": "assets/bricks.jpg"}}, "7": {}},
        "objects": [{"type": "sphere", "name": "ball", "material": "Material.001"},
                    {"type": "model", "file": "assets/knot.obj"},
                    {"type": "triangle", "corners": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "material": "7"}]})");
};

TEST_CASE_METHOD(SetFixture, "setting changes the value named, and nothing else") {
    Scene expected = loaded.scene;
    expected.lights.edit(0).intensity = 3;
    expected.lights.edit(0).color = {1, 0, 0};
    expected.camera.eye = {4, 7, 6};
    expected.camera.up.x = 1;
    expected.settings.size = {64, 48};
    expected.settings.integrator = Integrator::Path;
    expected.settings.denoise = true;
    expected.fog = Fog{.farDistance = 9};
    expected.materials.edit(0).classic.mirror = vec3(0.5f);
    std::get<Sphere>(expected.nodes.edit(0).shape).center.y = 2;
    expected.nodes.edit(0).material = 1;
    expected.nodes.edit(1).transform.scale = vec3(2);
    expected.nodes.edit(2).name = "flag";
    CHECK(after({"lights.0.intensity=3", "lights.key.color=#ff0000", "camera.eye=4,5,6", "camera.eye.1=7",
                 "camera.up.0=1", "render.size=64x48", "render.integrator=path", "render.denoise=true", "fog.far=9",
                 "materials.Material.001.mirror=0.5", "objects.ball.center.1=2", "objects.0.material=7",
                 "objects.1.scale=2", "objects.2.name=flag"}) == expected);
}

TEST_CASE_METHOD(SetFixture, "setting adds and removes") {
    CHECK(after({"lights.1.type=ball"}).lights.at(1).is<BallLight>());
    CHECK(after({"lights.0=null"}).lights.empty());
    CHECK(after({"lights=null", "lights.0.intensity=2"}).lights.at(0).intensity == 2);
    CHECK(after({"objects.0=null"}).nodes.size() == 2);
    CHECK(after({"fog.far=9", "fog=null"}) == loaded.scene);
    CHECK(after({"materials.Material.001.maps.color=null"}).materials[0].maps.empty());
    const Scene added = after({R"(materials.gold={"metallic": 1})", R"(objects.3={"type": "box", "material": "gold"})",
                               "objects.1.material=gold"});
    CHECK(added.materials.at(added.nodes.at(3).material).pbr.metallic == 1);
    CHECK(std::get<ModelUse>(added.nodes[1].shape).materials.empty());
    CHECK(objectBounds(after({"meshes.mesh0.positions.1.0=5"}).nodes[2]).upper.x == 5);
}

TEST_CASE_METHOD(SetFixture, "setting refuses what it does not know") {
    CHECK(refusal("lights.0.intensty=3") ==
          "\"lights.0.intensty=3\": unknown key \"intensty\"; the nearest known one is \"intensity\"");
    CHECK(refusal("camra.fov=3") == Holding{"\"camera\""});
    CHECK(refusal("camera.fov=wide") == Holding{"\"fov\" is \"wide\"; expected a number"});
    CHECK(refusal("camera.fov=1,5") == Holding{"expected a number"});
    CHECK(refusal("camera.fov.x=1") == Holding{"single value"});
    CHECK(refusal("lights.5.intensity=1") == Holding{"no item \"5\" in a list of 1"});
    CHECK(refusal("materials.Material.002.ior=1") == Holding{"the nearest is"});
    CHECK(refusal("camera") == Holding{"expected PATH=VALUE"});
}

TEST_CASE_METHOD(SetFixture, "an object takes a mesh's keys, and its copies keep the old mesh") {
    const Scene changed = after({R"(objects.3={"type": "mesh", "mesh": "mesh0"})",
                                 "objects.2.positions=[0,0,0, 4,0,0, 0,1,0]", "objects.2.uvs=[0,0, 1,0, 0,1]"});
    CHECK(objectBounds(changed.nodes[2]).upper.x == 4);
    CHECK(std::get<ModelUse>(changed.nodes[2].shape).model->submeshes[0].mesh->uvs.size() == 3);
    CHECK(changed.nodes[2].material == 1);
    CHECK(objectBounds(changed.nodes[3]).upper.x == 1);
    CHECK(refusal("objects.2.positions=garbage") == Holding{"expected a number"});
    CHECK(refusal("objects.2.uvs=[0,0]") == Holding{"expected 3"});
    CHECK(refusal(R"(objects.2={"type": "mesh", "mesh": "mesh0", "uvs": []})") == Holding{"either"});
}

TEST_CASE_METHOD(SetFixture, "setting reaches one vertex of a long list, and a mesh that is a part") {
    std::string positions = "0,0,0, 1,0,0, 0,1,0";
    for (int vertex = 3; vertex < 40; ++vertex) positions += ", 0,0,0";
    CHECK(objectBounds(after({"objects.2.positions=[" + positions + "]", "objects.2.positions.1=6,0,0"}).nodes[2])
              .upper.x == 6);

    const std::string whole = R"(objects.2={"type": "mesh", "parts": [{"mesh": "mesh0"}, {"mesh": "mesh0"}]})";
    CHECK(objectBounds(after({whole, "meshes.mesh0.positions.1.0=5"}).nodes[2]).upper.x == 5);
    CHECK(refusalOf([&] { return after({whole, "objects.2.single_sided=true"}); }) == Holding{"\"parts\""});
}

TEST_CASE_METHOD(SetFixture, "a value that is set is not overridden by an older key") {
    CHECK_FALSE(after({"camera.window.left=-2", "camera.fov=30"}).camera.window);
    const Sky sky = after({"sky.type=physical", "sky.when.hour=12", "sky.sun.elevation=5"}).sky;
    CHECK_FALSE(sky.when);
    CHECK(sky.sun.elevation == 5);
    const Scene painted = after({"objects.1.material.color=0.25"});
    CHECK(std::get<ModelUse>(painted.nodes[1].shape).materials.empty());
    CHECK(painted.materials[painted.nodes[1].material].color == vec3(0.25f));
}

}  // namespace
}  // namespace raywalk::test
