#include <fmt/core.h>

#include "cpu/cpu_renderer.h"
#include "engine/batch/animation.h"
#include "gpu/gpu_renderer.h"
#include "image/image_file.h"
#include "stage.h"
#include "support/folders.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

constexpr int kVideoFrames = 8;

struct DenoisedVideo {
    DenoisedVideo() {
        opened.file = folder.path() / "room.json";
        opened.scene.settings.samples = 4;
        opened.scene.settings.denoise = true;
        const Track path{.times = {0, 1}, .values = {0, 0, 0, 1, 0, 0}};
        opened.scene.clips.push_back(
            {"roll", {makeChannel(Channel::Target::Node, opened.scene.nodes.idAt(0), "translate", path)}});
        opened.scene.settings.clipTime.clip = 0;
    }

    void render(Renderer& renderer, const std::string& name, FrameRange frames) const {
        renderer.setScene(opened.scene);
        const PictureOutput output{.file = folder.path() / (name + "#.png"), .denoiser = Denoiser::Builtin};
        AnimationRender(opened, {.output = output, .frames = frames, .motion = {turntableFrames}}).run(renderer);
    }

    [[nodiscard]] Image8 frame(const std::string& name, int number) const {
        return readLdrImage(folder.path() / fmt::format("{}{}.png", name, number));
    }

    ScratchFolder folder;
    std::optional<int> turntableFrames;
    OpenedScene opened{{.scene = roomScene()}};
};

// The mean change of a pixel's error from one picture to the next.
double flicker(const std::array<Image8, 2>& pictures, const std::array<Image8, 2>& truths) {
    double sum = 0;
    for (std::size_t index = 0; index < pictures[0].pixels.size(); ++index) {
        const auto error = [&](std::size_t which) {
            return pictures.at(which).pixels[index].y - truths.at(which).pixels[index].y;
        };
        sum += std::abs(error(1) - error(0));
    }
    return sum / double(pictures[0].pixels.size());
}

TEST_CASE_METHOD(DenoisedVideo, "a denoised video flickers less than stills do, and has less error") {
    render(*makeCpuRenderer(), "video", {4, 5});
    std::array<Image8, 2> stills;
    std::array<Image8, 2> truths;
    for (const int index : {0, 1}) {
        Scene scene = opened.scene;
        scene.settings.clipTime.seconds = float(4 + index) / scene.cameraPath.framesPerSecond;
        truths.at(index) = truthOf(scene);
        scene.settings.seed = index;
        stills.at(index) = ldrImageOf({filmOnCpu(scene, 4, kDenoiserAovs), scene.settings}, Denoiser::Builtin);
    }
    CHECK(flicker({frame("video", 4), frame("video", 5)}, truths) < 0.5 * flicker(stills, truths));
    CHECK(meanError(frame("video", 4), truths[0]) < 0.9 * meanError(stills[0], truths[0]));
}

TEST_CASE_METHOD(DenoisedVideo, "a denoised video follows the camera where nothing else moves") {
    opened.scene.clips = {};
    opened.scene.settings.clipTime = {};
    turntableFrames = 1000;
    const auto renderer = makeCpuRenderer();
    render(*renderer, "blended", {4, 4});
    opened.scene.settings.denoise = false;
    render(*renderer, "raw", {4, 4});
    opened.scene.settings.samples = 256;
    render(*renderer, "truth", {4, 4});
    const Image8 truth = frame("truth", 4);
    CHECK(meanError(frame("blended", 4), truth) < 0.5 * meanError(frame("raw", 4), truth));
}

TEST_CASE_METHOD(DenoisedVideo, "a range of a denoised video's frames equals those of the whole") {
    ValidatedDevice device;
    const std::unique_ptr<Renderer> renderer = GENERATE(false, true) ? makeGpuRenderer(device) : makeCpuRenderer();
    render(*renderer, "whole", {0, kVideoFrames - 1});
    render(*renderer, "range", {5, 6});
    CHECK((frame("range", 5) == frame("whole", 5)));
    CHECK((frame("range", 6) == frame("whole", 6)));
}

}  // namespace
}  // namespace raywalk::test
