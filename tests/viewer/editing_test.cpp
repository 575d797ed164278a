// Edits with the mouse and the panels, and their undoing.
#include "formats/models/gltf_file.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/ball_scene.h"
#include "viewer/steps.h"

namespace raywalk::test {

TEST_CASE("undoing every edit gives back the first picture exactly") {
    const ScratchFolder folder;
    DrivenViewer viewer(viewing(folder.write("ball.json", ballScene())));
    const Image8 first = viewer.barePicture();
    const Scene original = viewer.scene();

    selectBall(viewer);
    openTab(viewer, std::nullopt);
    const ivec2 ball = viewer.placeOf(kBallCenter);
    takeTool(viewer, "t", Tool::Scale);
    dragToEdit(viewer, ball, {45, -45});
    CHECK(viewer.scene().nodes[0].transform.scale.x == Approx(2));
    takeTool(viewer, "r", Tool::Turn);
    dragToEdit(viewer, ball + ivec2(-64, 64), {128, 0});
    CHECK(viewer.scene().nodes[0].transform.rotation.degrees().z == Approx(90).margin(2));
    takeTool(viewer, "g", Tool::Move);
    const vec3 before = viewer.scene().nodes[0].transform.translation;
    dragToEdit(viewer, ball + ivec2(60, 0), viewer.placeOf(kBallCenter - vec3(1, 0, 0)) - ball + ivec2(0, 30));
    const vec3 moved = viewer.scene().nodes[0].transform.translation - before;
    CHECK(moved.x == Approx(-1).margin(0.03));
    CHECK(moved.y == 0);
    pressToEdit(viewer, "ctrl+d");
    CHECK(viewer.scene().nodes.size() == 2);
    dragToEdit(viewer, viewer.placeOf(kLampPlace), {40, 0});
    CHECK(viewer.scene().lights[0].position.x > kLampPlace.x);
    pressToEdit(viewer, "Delete");
    CHECK(viewer.scene().lights.empty());
    const Image8 edited = viewer.barePicture();
    CHECK_FALSE(samePicture(edited, first));
    CHECK(viewer.title() == "raywalk - ball.json *");

    for (int step = 0; step < 6; ++step) pressToEdit(viewer, "ctrl+z");
    CHECK((viewer.scene() == original));
    CHECK(samePicture(viewer.barePicture(), first));
    CHECK(viewer.title() == "raywalk - ball.json");
    for (int step = 0; step < 6; ++step) pressToEdit(viewer, "ctrl+y");
    CHECK(samePicture(viewer.barePicture(), edited));
}

TEST_CASE("a variant is chosen from its list and undone, and the near clip is dragged") {
    constexpr vec3 kOnModel(0.2f, 0.4f, 0);
    GltfFile file;
    file.topLevel = R"("extensions": {"KHR_materials_variants": {"variants": [{"name": "Blue"}]}},)";
    file.lists["materials"] =
        R"({"emissiveFactor": [1, 0, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}},
                                 {"emissiveFactor": [0, 0, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})";
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0,
        "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}})");
    const ScratchFolder folder;
    folder.write("flag.glb", file.glb());
    const auto scene = folder.write("flag.json", R"({"raywalk": 1, "render": {"samples": 1}, "sky": {"color": 0},
        "camera": {"eye": [1, 0, 4], "look_at": [1, 0, 0]}, "objects": [{"type": "model", "file": "flag.glb"}]})");
    DrivenViewer viewer(viewing(scene, Backend::Cpu));

    clickControls(viewer, {"Scene", "Blue"});
    viewer.await("the variant",
                 [](Studio& studio) { return std::get<ModelUse>(studio.scene().nodes[0].shape).variant == 1; });
    CHECK(shownAt(viewer, kOnModel) == Rgba8(0, 0, 255, 255));
    pressToEdit(viewer, "ctrl+z");
    CHECK(shownAt(viewer, kOnModel) == Rgba8(255, 0, 0, 255));

    openTab(viewer, SideTab::Camera);
    dragToEdit(viewer, findControl(viewer, "Near clip"), {60, 0});
    CHECK(viewer.read([](Studio& studio) { return studio.document.homeCamera().nearClip; }) > 0);
    pressToEdit(viewer, "ctrl+z");
    CHECK(viewer.scene().camera.nearClip == 0);
}

TEST_CASE("dragging a model compiles nothing and uploads little") {
    const ScratchFolder folder;
    std::string slats;
    for (int i = 0; i < 1000; ++i) {
        const double x = -4 + 0.002 * i;
        slats += fmt::format("v {0} -2 0\nv {1} -2 0\nv {1} 0 0\nv {0} 0 0\nf -4 -3 -2 -1\n", x, x + 0.002);
    }
    folder.write("wall.obj", slats);
    const std::string wall = R"(, {"type": "model", "file": "wall.obj"})";
    DrivenViewer viewer(viewing(folder.write("ball.json", ballScene("[1, 0, 0]", wall))));
    viewer.click(viewer.placeOf({-3.5f, -1.2f, 0}));
    viewer.await("the model selected", [](Studio& studio) { return studio.selection.isObject(); });
    viewer.awaitRest();
    const auto figures = [](Studio& studio) { return studio.status.statistics; };
    const Statistics before = viewer.read(figures);

    const ivec2 middle = viewer.placeOf({-3, -1, 0});
    viewer.point(middle);
    viewer.send("mousedown 1");
    viewer.point(middle + ivec2(30, -60));
    viewer.await("the edit", [](Studio& studio) { return studio.document.isEditing(); });
    viewer.awaitRest();
    const Statistics after = viewer.read(figures);
    CHECK(after.compileSeconds == before.compileSeconds);
    CHECK(after.uploadedBytes > before.uploadedBytes);
    CHECK(after.uploadedBytes - before.uploadedBytes < before.uploadedBytes / 20);
    viewer.send("mouseup 1");
}

}  // namespace raywalk::test
