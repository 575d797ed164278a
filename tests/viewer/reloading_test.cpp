// Scenes and shaders that change on disk, and a device that is lost.
#include <fstream>

#include "core/files.h"
#include "gpu/gpu_renderer.h"
#include "gpu/vulkan/faults.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"
#include "viewer/ball_scene.h"
#include "viewer/steps.h"

namespace raywalk::test {

TEST_CASE("saving the scene or its mesh reloads it, and a broken save keeps the last picture") {
    const ScratchFolder folder;
    const std::string wall = R"(, {"type": "model", "file": "wall.obj", "material": "paint"})";
    folder.write("wall.obj", "v 1 0 0\nv 2 0 0\nv 1 1 0\nf 1 2 3\n");
    const auto file = folder.write("ball.json", ballScene("[1, 0, 0]", wall));
    DrivenViewer viewer(viewing(file));
    viewer.send("key e");
    viewer.await("rising", [](Studio& studio) { return studio.scene().camera.eye.y > 0; });
    viewer.awaitRest();
    const Camera camera = viewer.scene().camera;
    const auto reloadAfter = [&](const std::function<void()>& save) {
        const auto before = viewer.read([](Studio& studio) { return studio.document.revision(); });
        save();
        viewer.await("a reload", [&](Studio& studio) { return studio.document.revision() != before; });
        CHECK((viewer.scene().camera == camera));
    };

    reloadAfter([&] { std::ofstream(file) << ballScene("[0, 1, 0]", wall); });
    CHECK(shownAt(viewer, kBallCenter).g == 255);
    reloadAfter([&] {
        std::filesystem::rename(file, folder.path() / "ball.json~");
        std::filesystem::rename(folder.write("new", ballScene("[0, 0, 1]", wall)), file);
    });
    CHECK(shownAt(viewer, kBallCenter).b == 255);
    reloadAfter([&] { folder.write("wall.obj", "v 1 0 0\nv 2 0 0\nv 1 -1 0\nf 1 3 2\n"); });
    CHECK(shownAt(viewer, {1.2f, -0.2f, 0}).b == 255);

    const Image8 good = viewer.barePicture();
    folder.write("ball.json", ballScene("[1, 1 0]", wall));
    CHECK(awaitText(viewer, &Notices::fileError) == Holding{"ball.json:6"});
    const Image8 withError = viewer.barePicture();
    CHECK_FALSE(samePicture(withError, good));
    const ivec2 ball = viewer.placeOf(kBallCenter);
    CHECK(withError.at(ball.x, ball.y) == good.at(ball.x, ball.y));
    reloadAfter([&] { folder.write("ball.json", ballScene("[0, 0, 1]", wall)); });
    CHECK(samePicture(viewer.barePicture(), good));
}

TEST_CASE("a reload that does not fit leaves the last good scene, with a message") {
    const ScratchFolder folder;
    ViewerOptions options = viewing(folder.write("ball.json", ballScene()));
    options.adjustGpu = [](GpuOptions& gpu) {
        gpu = {.traversal = Traversal::Compute, .maxTexels = 1 << 14, .maxStorageBytes = 1 << 18};
    };
    DrivenViewer viewer(options);
    const ivec2 ball = viewer.placeOf(kBallCenter);
    const Rgba8 good = viewer.barePicture().at(ball.x, ball.y);
    std::string heap;
    for (int i = 0; i < 100'000; ++i) heap += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i);
    folder.write("heap.obj", heap);
    folder.write("ball.json", ballScene("[0, 1, 0]", R"(, {"type": "model", "file": "heap.obj"})"));
    CHECK(awaitText(viewer, &Notices::fileError) == Holding{"the last good scene stays"});
    CHECK(viewer.barePicture().at(ball.x, ball.y) == good);
    folder.write("ball.json", ballScene("[0, 0, 1]"));
    viewer.await("the next save", [](Studio& studio) { return studio.notices.fileError.empty(); });
    CHECK(shownAt(viewer, kBallCenter).b == 255);
}

TEST_CASE("a saved shader is used at once, parts from the CPU where it is wrong, and keeps the picture if broken") {
    const ScratchFolder folder;
    const auto shaders = folder.path() / "shaders";
    std::filesystem::copy(sourceFolder() / "shaders", shaders, std::filesystem::copy_options::recursive);
    ViewerOptions options = viewing(folder.write("ball.json", ballScene()));
    options.engine.shaderFolder = shaders;
    DrivenViewer viewer(options);
    const Image8 first = viewer.barePicture();
    const std::string source = readFile(shaders / "trace/stages.glsl");

    folder.write("shaders/trace/stages.glsl", "\nnonsense here;\n" + source);
    CHECK(awaitText(viewer, &Notices::shaderError) == Holding{"stages.glsl:2"});
    viewer.awaitRest();
    const ivec2 ball = viewer.placeOf(kBallCenter);
    CHECK(viewer.barePicture().at(ball.x, ball.y) == first.at(ball.x, ball.y));

    folder.write("shaders/trace/stages.glsl", "#define missRadiance(ray) (ray.throughput * vec3(0, 1, 0))\n" + source);
    viewer.await("the mended shader", [](Studio& studio) { return studio.notices.shaderError.empty(); });
    viewer.send("key c");
    viewer.await("a comparison", [](Studio& studio) { return studio.status.diff && studio.status.samples > 0; });
    CHECK(viewer.read([](Studio& studio) { return studio.status.diff->worstError; }) == 255);
    takeTool(viewer, "i", Tool::Rays);
    viewer.click(ball);
    viewer.await("a ray tree", [](Studio& studio) { return studio.inspection.has_value(); });
    const Inspection inspection = viewer.read([](Studio& studio) { return *studio.inspection; });
    REQUIRE(inspection.parting);
    CHECK(inspection.vulkan.rays.at(inspection.parting->ray).kind == RayKind::Reflection);
}

TEST_CASE("a lost device is started again, with the unsaved edits and the same picture") {
    const ScratchFolder folder;
    ViewerOptions options = viewing(folder.write("ball.json", ballScene()));
    options.presentLikeGpu = GENERATE(false, true);
    DrivenViewer viewer(options);
    selectBall(viewer);
    dragToEdit(viewer, viewer.placeOf(kBallCenter), {-50, 40});
    const Image8 edited = viewer.barePicture();
    viewer.awaitRest();

    planFaults({.loseDeviceAtSubmit = 1});
    pressToEdit(viewer, "ctrl+z");
    viewer.await("a new device", [](Studio& studio) { return studio.status.deviceRebuilds == 1; });
    viewer.awaitRest();
    pressToEdit(viewer, "ctrl+y");
    CHECK(samePicture(viewer.barePicture(), edited));
    CHECK(viewer.title() == "raywalk - ball.json *");
}

}  // namespace raywalk::test
