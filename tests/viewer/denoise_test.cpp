#include "image/compare.h"
#include "support/folders.h"
#include "viewer/driven_viewer.h"

namespace raywalk::test {
namespace {

TEST_CASE("a denoised flight comes to rest at the unfiltered picture") {
    const ScratchFolder folder;
    DrivenViewer viewer(viewing(folder.write("ball.json", R"({"raywalk": 1,
        "camera": {"eye": [0, 0, 8], "look_at": [0, 0, 0], "fov": 40},
        "render": {"samples": 3, "depth": 1, "denoise": true}, "sky": {"color": 0},
        "lights": [{"type": "ball", "position": [-2, 2, 2], "radius": 1.5, "intensity": 20}],
        "objects": [{"type": "sphere", "radius": 1}]})")));
    viewer.send("keydown s");
    viewer.await("flying back", [](Studio& studio) { return studio.scene().camera.eye.z > 8.2f; });
    viewer.send("keyup s");
    const Image8 denoised = viewer.barePicture();

    viewer.send("key n");
    viewer.await("denoising off", [](Studio& studio) { return !studio.scene().settings.denoise; });
    CHECK(compare(viewer.barePicture(), denoised).worstError <= 1);
}

}  // namespace
}  // namespace raywalk::test
