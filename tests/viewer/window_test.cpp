// Moving and looking in the window.
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/ball_scene.h"
#include "viewer/steps.h"

namespace raywalk::test {

TEST_CASE("the window flies, looks, follows its size, takes a screenshot and quits") {
    const ScratchFolder folder;
    std::filesystem::current_path(folder.path());
    ViewerOptions options = viewing(folder.write("ball.json", ballScene()));
    options.presentLikeGpu = GENERATE(false, true);
    DrivenViewer viewer(options);
    CHECK(viewer.title() == "raywalk - ball.json");
    CHECK(shownAt(viewer, kBallCenter).r == 255);

    viewer.send("keydown s");
    viewer.await("flying back", [](Studio& studio) { return studio.scene().camera.eye.z > 8.2f; });
    viewer.send("keyup s");
    viewer.point({400, 225});
    // GLFW drops a motion that comes while it captures the cursor, so a frame must pass first.
    viewer.send("mousedown 3");
    viewer.awaitRest();
    viewer.send("mousemove_relative -- -30 0");
    viewer.await("looking left", [](Studio& studio) { return studio.scene().camera.lookAt.x < -0.3f; });
    viewer.send("mouseup 3");

    viewer.send("windowsize WINDOW 501 333");
    viewer.await("a smaller picture", [](Studio& studio) { return studio.status.pictureSize == Size{501, 333}; });
    const Image8 shown = viewer.barePicture();
    viewer.send("key F12");
    const auto screenshot = folder.path() / "ball-screenshot.png";
    viewer.await("a screenshot", [&](Studio&) { return std::filesystem::exists(screenshot); });
    CHECK(samePicture(std::get<Image8>(readImage(screenshot)), shown));

    viewer.send("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW");
    CHECK(samePicture(viewer.barePicture(), shown));

    viewer.send("key ctrl+q");
    const SessionReport report = viewer.awaitExit();
    CHECK(report.statistics.backend == "vulkan");
    CHECK(report.frames.count() > 0);
    CHECK(report.camera.eye.x == 0);
    CHECK(report.camera.eye.z > 8.2f);
    std::filesystem::current_path(buildFolder());
}

TEST_CASE("Space plays a clip and pauses it, and a click finds what it has moved") {
    const ScratchFolder folder;
    std::string text = ballScene();
    text.insert(text.size() - 1, R"(, "animations": [{"channels": [
        {"target": "objects.0.translate", "interpolation": "step", "keys": [[0, 0], [0.1, [2, 0, 0]], [9000, 0]]}]}])");
    DrivenViewer viewer(viewing(folder.write("ball.json", text)));
    viewer.send("key space");
    viewer.await("the second key", [](Studio& studio) { return studio.clips().clipTime().seconds > 0.1f; });
    viewer.send("key space");
    viewer.await("a pause", [](Studio& studio) { return !studio.clips().playing(); });
    viewer.awaitRest();
    const ivec2 place = viewer.placeOf(kBallCenter + vec3(2, 0, 0));
    CHECK(viewer.capture().at(place.x, place.y).r > 200);
    viewer.click(place);
    viewer.await("the ball selected", [](Studio& studio) { return studio.selection.isObject(); });
    CHECK_FALSE(viewer.read([](Studio& studio) { return studio.document.hasUnsavedEdits(); }));
}

TEST_CASE("a click shows a pixel's rays, and the comparison its figures") {
    const ScratchFolder folder;
    DrivenViewer viewer(viewing(folder.write("ball.json", ballScene())));
    const Image8 first = viewer.barePicture();
    takeTool(viewer, "i", Tool::Rays);
    viewer.click(viewer.placeOf(kBallCenter + vec3(0, 0, 0.7f)));
    viewer.await("a ray tree", [](Studio& studio) { return studio.inspection.has_value(); });
    const Inspection inspection = viewer.read([](Studio& studio) { return *studio.inspection; });
    CHECK_FALSE(inspection.parting);
    REQUIRE(inspection.vulkan.rays.size() == 3);
    CHECK(inspection.vulkan.rays[0].distance == Approx(std::hypot(1, 7.3)).margin(0.01));
    CHECK(inspection.vulkan.rays[1].kind == RayKind::Shadow);
    CHECK(inspection.vulkan.rays[2].weight.r == Approx(0.25));
    CHECK(samePicture(viewer.barePicture(), first));

    viewer.send("key c");
    viewer.await("a comparison", [](Studio& studio) { return studio.status.diff.has_value(); });
    CHECK(compare(viewer.barePicture(), first).meanError < 0.05);
    CHECK(viewer.read([](Studio& studio) { return studio.status.diff->meanError; }) < 0.05);
}

}  // namespace raywalk::test
