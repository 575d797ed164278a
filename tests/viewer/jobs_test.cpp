// The studio's jobs, done in the real window.
#include <fmt/core.h>
#include <imgui.h>

#include "core/files.h"
#include "core/platform.h"
#include "formats/assets/paths.h"
#include "formats/load.h"
#include "image/image_file.h"
#include "scene/graph/part_tree.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/job.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/importer.h"
#include "viewer/studio/opening.h"
#include "viewer/studio/selected_parts.h"

namespace raywalk::test {

TEST_CASE("a bare model opens in orbit mode, on a floor and beside the panel") {
    const ScratchFolder folder;
    ViewerOptions options = viewing(folder.write("walls.obj", kTwoWalls), Backend::Cpu);
    options.windowSize = Size{640, 480};
    options.recentFiles = folder.path() / "state" / "recent.txt";
    options.shippedScenes = {folder.write("walls.json", wallsScene())};
    std::atomic<bool> hasFloor = false;
    options.load = [&](const std::filesystem::path& file, const ViewerOptions::FileCallback&) {
        LoadedScene loaded = loadScene(file, {.keepsSource = true});
        prepareForWindow(loaded, {.assignments = {"render.samples=1", "render.occlusion=0"}});
        hasFloor = std::exchange(loaded.scene.settings.floor, false);  // It takes many samples.
        return loaded;
    };
    DrivenViewer viewer(options);
    CHECK(viewer.read([](Studio& studio) { return studio.navigator().mode(); }) == MoveMode::Orbit);
    CHECK(hasFloor);
    for (const vec3 corner : {vec3(-2, 1, 0), vec3(2, 2, 0)}) {
        CHECK(viewer.placeOf(corner).x > 0);
        CHECK(viewer.placeOf(corner).x < findControl(viewer, "Scene").x - 30);
    }
    CHECK(findControl(viewer, "Keys").x < 620);
    CHECK(readRecentFiles(options.recentFiles) == std::vector{fileIdentity(options.scene)});

    clickControls(viewer, {"File"});
    (void)findControl(viewer, "Quit");
    viewer.send("key Escape");
    viewer.await("a closed menu", [](Studio&) { return !placeOfControl("Quit"); });
    for (const auto& [menu, file] : {std::pair{"Examples", "walls.json"}, {"Recent", "walls.obj"}}) {
        clickControls(viewer, {"File", menu, file});
        viewer.await("another file",
                     [name = file](Studio& studio) { return studio.document.file().filename() == name; });
    }
}

TEST_CASE("a product shot is set up in the window, and the dialog's command renders the same") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    const std::filesystem::path folder = job.folder.path();
    writeImage(folder / "sky.hdr", ImageF({8, 4}, vec4(0.5f)));
    writeImage(folder / "red.png", Image8({2, 2}, Rgba8(255, 0, 0, 255)));

    openTab(viewer, std::nullopt);
    CHECK(job.editBy({"Add", "Area light"}).lights[0].is<AreaLight>());
    const vec3 lamp = viewer.scene().lights[0].position;
    openTab(viewer, std::nullopt);
    CHECK(job.edit([&] { dragToEdit(viewer, viewer.placeOf(lamp), {-40, 0}); }).lights[0].position.x < lamp.x);

    takeTool(viewer, "o", Tool::Focus);
    const Camera focused = job.edit([&] { viewer.click(viewer.placeOf(kOnWestWall)); }).camera;
    CHECK(focused.focusDistance == Approx(8).margin(0.01));
    CHECK(focused.aperture > 0);

    openTab(viewer, SideTab::Lights);
    CHECK(job.editByFile({"Sky", "Image"}, folder / "sky.hdr").sky.kind == SkyKind::Image);
    job.selectAt(kOnWestWall);
    openTab(viewer, SideTab::Material);
    const Scene textured =
        job.editByFile({"Textures and pattern", "Choose a texture", "Colour..."}, folder / "red.png");
    CHECK(std::ranges::any_of(textured.materials, [](const Material& material) { return !material.maps.empty(); }));
    CHECK(job.editBy({"Render", "Background", "Transparent"}).settings.hasAlpha());
    CHECK(job.editBy({"Floor"}).settings.floor);

    viewer.send("key y");
    viewer.await("the output's frame", [](Studio& studio) { return studio.view.cropFrame; });
    viewer.read([&](Studio& studio) { return studio.renderOrder.output = (folder / "my shot.png").string(); });
    clickControls(viewer, {"Render...", "Quality", "Draft: 16 paths a pixel", "Start"});
    viewer.await("a picture", [](Studio& studio) { return !studio.status.renderOutcome.empty(); });
    const std::string picture = readFile(folder / "my shot.png");
    const Image8 shot = readLdrImage(folder / "my shot.png");
    CHECK(shot.size == Size{64, 48});
    CHECK(shot.at(63, 0).a == 0);
    std::filesystem::remove(folder / "my shot.png");
    const std::string command = viewer.read([](Studio& studio) { return studio.renderOrder.command(true); });
    if (kSystem != System::Windows) {  // There the command is PowerShell's, which Wine lacks.
        outputOf({"sh", "-c", "PATH=\"$0:$PATH\"; " + command, buildFolder().string()});
        CHECK(readLdrImage(folder / "my shot.png").pixels ==
              std::get<Image8>(decodeImage(picture, "the first")).pixels);
    }

    clickControls(viewer, {"Turntable", "Quality", "Best: 1024 paths a pixel", "Start", "Cancel"});
    viewer.await("a cancelled render", [](Studio& studio) { return !studio.status.renderProgress; });
    CHECK_FALSE(std::filesystem::exists(viewer.read([](Studio& studio) { return studio.renderOrder.output; })));
}

TEST_CASE("setting up a render is no edit, and its scene replaces no file of the user's") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    const std::filesystem::path own = job.folder.write("shot.render.json", wallsScene());
    viewer.read([&](Studio& studio) { return studio.renderOrder.output = (job.folder.path() / "shot.png").string(); });
    clickControls(viewer, {"Render..."});
    viewer.send("keydown ctrl");
    clickControls(viewer, {"Width"});
    viewer.await("a field that takes text", [](Studio&) { return ImGui::GetIO().WantTextInput; });
    viewer.send("keyup ctrl key 4 0 Return");
    viewer.await("another size", [](Studio& studio) { return studio.outputSize() == Size{40, 48}; });
    clickControls(viewer, {"Start"});
    viewer.await("a picture", [](Studio& studio) { return !studio.status.renderOutcome.empty(); });
    CHECK(readLdrImage(job.folder.path() / "shot.png").size == Size{40, 48});
    CHECK_FALSE(viewer.read([](Studio& studio) { return studio.document.hasUnsavedEdits(); }));
    CHECK(readFile(own) == wallsScene());
}

TEST_CASE("a colour that is typed in the window is sRGB") {
    Job job;
    job.selectAt(kOnWestWall);
    openTab(job.viewer, SideTab::Material);
    const auto color = [](Studio& studio) { return studio.scene().materials[studio.material].color; };
    const vec3 before = job.viewer.read(color);
    job.viewer.send("keydown ctrl");
    clickControls(job.viewer, {"Colour"});  // The middle of the row is its green.
    job.viewer.await("a field that takes text", [](Studio&) { return ImGui::GetIO().WantTextInput; });
    job.viewer.send("keyup ctrl key 0 period 5 Return");
    job.viewer.await("the end of typing", [](Studio&) { return !ImGui::GetIO().WantTextInput; });
    const vec3 after = job.viewer.read(color);
    CHECK(after.g == Approx(0.21404).margin(1e-5));
    CHECK((after.r == before.r && after.b == before.b));
}

TEST_CASE("what is added or dropped joins the scene, and a plane goes under it") {
    Job job;
    const std::filesystem::path folder = job.folder.path();
    const auto drop = [&](const std::filesystem::path& file) {
        return job.edit([&] {
            job.viewer.read([&](Studio& studio) { return takeDroppedFiles(studio, {&file, 1}, {}, true), 0; });
        });
    };
    openTab(job.viewer, std::nullopt);
    const Node plane = job.editBy({"Add", "Plane"}).nodes[1];
    CHECK(plane.transform.translation == vec3(0, 1, 0));
    CHECK(job.editByFile({"File", "Add a model..."}, folder / "walls.obj").nodes.size() == 3);
    CHECK(drop(folder / "walls.obj").nodes.size() == 4);
    writeImage(folder / "sky.exr", ImageF({8, 4}, vec4(0.5f)));
    CHECK(drop(folder / "sky.exr").sky.kind == SkyKind::Image);
}

TEST_CASE("a model's parts are found, hidden, isolated, moved and given a material") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    openTab(viewer, SideTab::Scene);
    job.editBy({"east", "Hide"});
    CHECK_FALSE(job.shows(kOnEastWall));
    CHECK(job.shows(kOnWestWall));
    CHECK(partOverridesOf(job.editBy({"Show all"})).empty());
    job.editBy({"east", "Isolate"});
    CHECK(job.shows(kOnEastWall));
    CHECK_FALSE(job.shows(kOnWestWall));
    CHECK(partOverridesOf(job.editBy({"Show west"})).empty());

    clickControls(viewer, {"west"});
    const Scene moved = job.edit([&] { dragToEdit(viewer, viewer.placeOf({-1.25f, 1.5f, 0}), {0, -60}); });
    REQUIRE(partOverridesOf(moved).size() == 1);
    CHECK(partOverridesOf(moved)[0].transform.translation.y > 0.5f);

    viewer.send("keydown ctrl");
    clickControls(viewer, {"east"});
    viewer.send("keyup ctrl");
    const Scene painted = job.editBy({"Material of parts", "A new material"});
    CHECK(std::ranges::count(partOverridesOf(painted), painted.materials.size() - 1, &PartOverride::material) == 2);

    openTab(viewer, SideTab::Scene);
    typeInto(viewer, "Search", "EAS");
    viewer.await("only what was searched for",
                 [](Studio&) { return placeOfControl("east") && !placeOfControl("west"); });
}

TEST_CASE("the gizmos turn and scale a part about its middle, and leave the others") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    openTab(viewer, SideTab::Scene);
    clickControls(viewer, {"west"});
    const ivec2 middle = viewer.placeOf({-1.25f, 1.5f, 0});
    const auto boundsOf = [](const Scene& scene, std::string_view name) {
        return boundsOfParts(scene, partsNamed(scene, name));
    };
    takeTool(viewer, "t", Tool::Scale);
    const Aabb grown = boundsOf(job.edit([&] { dragToEdit(viewer, middle, {45, -45}); }), "west");
    CHECK(glm::distance(grown.extent(), vec3(3, 2, 0)) < 1e-3f);
    takeTool(viewer, "r", Tool::Turn);
    const Scene turned = job.edit([&] { dragToEdit(viewer, middle + ivec2(64, 64), {0, -128}); });
    CHECK(partOverridesOf(turned).at(0).transform.rotation.degrees().z == Approx(90).margin(3));
    CHECK(glm::distance(boundsOf(turned, "west").center(), vec3(-1.25f, 1.5f, 0)) < 1e-3f);
    CHECK(boundsOf(turned, "east").lower == vec3(0.5f, 1, 0));
    CHECK(job.shows({-1.8f, 2.8f, 0}));
}

TEST_CASE("a walk gets its sun, its section and its path in the window") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    openTab(viewer, SideTab::Lights);
    CHECK(job.editBy({"Sky", "Daylight"}).sky.kind == SkyKind::Daylight);
    CHECK(job.editBy({"By the clock"}).sky.when.has_value());
    CHECK(job.editBy({"Render", "Section"}).settings.section.has_value());
    job.editBy({"Section"});
    viewer.send("windowsize WINDOW 800 600");
    CHECK(job.editBy({"Auto exposure"}).settings.autoExposure);

    openTab(viewer, SideTab::Camera);
    for (const float x : {-1.0f, 0.0f, 1.0f}) {
        viewer.read([&](Studio& studio) { return studio.document.camera().eye = {x, 1.5f, 2}; });
        job.edit([&] { viewer.send("key k"); });
    }
    viewer.read([](Studio& studio) { return studio.document.camera().eye = {2.5f, 1.5f, 9}; });
    const CameraKey middle = viewer.scene().cameraPath.keys.at(1);
    const auto dragged = [&](ivec2 from, ivec2 by) {
        return job.edit([&] { dragToEdit(viewer, from, by); }).cameraPath.keys.at(1);
    };
    CHECK(dragged(findControl(viewer, "Key 2"), {30, 0}).seconds > middle.seconds);
    CHECK(dragged(viewer.placeOf(middle.eye), {0, -40}).eye.y > middle.eye.y);
    CHECK(job.editBy({"Delete key"}).cameraPath.keys.size() == 2);
}

TEST_CASE("a print is stood up, checked and measured in the window") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    takeTool(viewer, "u", Tool::Measure);
    for (const vec3 point : {kOnWestWall, kOnEastWall}) {
        const auto count = viewer.read([](Studio& studio) { return studio.measured.size(); });
        viewer.click(viewer.placeOf(point));
        viewer.await("a measured point", [&](Studio& studio) { return studio.measured.size() > count; });
    }
    const auto ends = viewer.read([](Studio& studio) { return studio.measured; });
    CHECK(glm::distance(ends[0], ends[1]) == Approx(2.2).margin(0.03));
    takeTool(viewer, "g", Tool::Move);

    for (const char* check : {"Headlight", "Wireframe", "Back faces", "Open edges", "Grid"})
        job.editBy({"View", check});
    CHECK(viewer.scene().settings.overlays == MeshOverlays{true, true, true, true, true});
    job.selectAt(kOnWestWall);
    viewer.send("windowsize WINDOW 800 600");
    openTab(viewer, SideTab::Scene);
    CHECK(sceneBounds(job.editBy({"Z"})).extent().z == Approx(1));
    clickControls(viewer, {"View", "Top"});
    viewer.await("the view from above", [](Studio& studio) {
        const Camera& camera = studio.scene().camera;
        return camera.projection == Projection::Parallel && cameraAxes(camera).forward.y < -0.999f;
    });
}

TEST_CASE("a fov that is changed in the file takes effect, and the eye stays where it has flown") {
    Job job;
    job.viewer.read([](Studio& studio) { return studio.document.camera().eye.z = 11; });
    job.folder.write("walls.json", wallsScene(65));
    job.viewer.await("a wider view", [](Studio& studio) { return studio.scene().camera.fovDegrees == 65; });
    CHECK(job.viewer.scene().camera.eye.z == 11);
}

}  // namespace raywalk::test
