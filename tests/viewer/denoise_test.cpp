#include "gpu/vulkan/traffic.h"
#include "image/compare.h"
#include "support/folders.h"
#include "viewer/driven_viewer.h"

namespace raywalk::test {
namespace {

TEST_CASE("a denoised flight comes to rest at the unfiltered picture") {
    const ScratchFolder folder;
    DrivenViewer viewer(viewing(folder.write("ball.json", R"({"raywalk": 1,
        "camera": {"eye": [0, 0, 8], "look_at": [0, 0, 0], "fov": 40},
        "render": {"samples": 3, "depth": 1}, "sky": {"color": 0},
        "lights": [{"type": "ball", "position": [-2, 2, 2], "radius": 1.5, "intensity": 20}],
        "objects": [{"type": "sphere", "radius": 1}]})")));
    viewer.send("keydown s");
    viewer.await("flying back", [](Studio& studio) { return studio.scene().camera.eye.z > 8.2f; });
    viewer.send("keyup s");
    const Image8 denoised = viewer.barePicture();

    viewer.send("key n");
    viewer.await("denoising off", [](Studio& studio) { return !studio.view.denoises; });
    CHECK(compare(viewer.barePicture(), denoised).worstError <= 1);
}

TEST_CASE("a GPU's window makes one instance, and a denoised moving frame is two submits and no drain") {
    const ScratchFolder folder;
    ViewerOptions options = viewing(folder.write("ball.json", R"({"raywalk": 1,
        "render": {"samples": 1, "depth": 1, "occlusion": 0.1}, "objects": [{"type": "sphere", "radius": 1}]})"));
    options.presentLikeGpu = true;
    Traffic before = trafficSince();
    DrivenViewer viewer(options);
    CHECK(trafficSince(before).instances == 1);

    viewer.send("keydown Left");
    std::uint64_t pictures = 0;
    viewer.await("such a frame", [&](Studio& studio) {
        const Traffic frame = trafficSince(std::exchange(before, trafficSince()));
        const bool isNew = std::exchange(pictures, studio.status.pictures) + 1 == studio.status.pictures;
        return isNew && frame.submits == 2 && frame.drains == 0 && frame.allocations == 0 && frame.readBackBytes < 8192;
    });
    viewer.send("keyup Left key ctrl+q");
    CHECK(viewer.awaitExit().frames.medianPixels() > 0);
}

}  // namespace
}  // namespace raywalk::test
