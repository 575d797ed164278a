#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "core/platform.h"
#include "core/stopwatch.h"
#include "formats/load.h"
#include "gpu/vulkan/instance.h"
#include "gpu/vulkan/result.h"
#include "support/catch.h"
#include "viewer/driven_viewer.h"

namespace raywalk::test {

TEST_CASE("on Wayland the window flies, goes on while it is hidden, and rescues edits when the compositor goes",
          "[unix]") {
    if (std::string_view(glfwGetVersionString()).find("Wayland") == std::string_view::npos) {
        WARN("TEST SKIPPED: this GLFW has no Wayland back end");
        return;
    }
    if (!listsExtension(
            vulkanList<VkExtensionProperties>("list its extensions", vkEnumerateInstanceExtensionProperties, nullptr),
            "VK_KHR_wayland_surface")) {
        WARN("TEST SKIPPED: this Vulkan driver was built without Wayland");
        return;
    }
    const NoValidationMessages validated;
    const bool needsSeat = std::string_view(glfwGetVersionString()).starts_with("3.4");
    std::optional<VirtualScreen> screen(needsSeat ? Protocol::WaylandWithSeat : Protocol::Wayland);
    setEnvironmentVariable("RAYWALK_VALIDATE", "1");
    const ScratchFolder folder;
    ViewerOptions options = viewing(folder.write("ball.json", R"({"raywalk": 1, "objects": [{"type": "sphere"}]})"));
    options.presentLikeGpu = GENERATE(false, true);
    options.unsavedEditsFolders = {folder.path() / "unsaved"};
    std::optional<Stopwatch> sinceShown;
    int hiddenFrames = 0;
    options.observer = [&](Studio& studio) {
        if (!sinceShown && studio.status.samples > 0) sinceShown.emplace();
        if (!sinceShown) return;
        studio.document.camera().eye.x += 0.001f;
        // The compositor has slept by then.
        if (sinceShown->seconds() > 3 && ++hiddenFrames == 20) studio.requests.close = true;
    };
    CHECK(runViewer(options).frames.count() > 0);
    CHECK(hiddenFrames == 20);

    options.observer = [&](Studio& studio) {
        if (!screen || studio.status.samples == 0) return;
        studio.document.edit("Ambient").ambient = vec3(0.25f);
        screen.reset();
    };
    CHECK_THROWS_AS(runViewer(options), DeviceError);
    const std::vector<UnsavedCopy> left = claimLeftCopies(options.unsavedEditsFolders);
    REQUIRE(left.size() == 1);
    CHECK(loadScene(left[0].file).scene.ambient == vec3(0.25f));
}

}  // namespace raywalk::test
