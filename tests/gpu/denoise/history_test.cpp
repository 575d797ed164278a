#include "formats/models/animated_file.h"
#include "gpu/denoise/history_params.h"
#include "gpu/gpu_renderer.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/commands.h"
#include "image/compare.h"
#include "stage.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

constexpr float kStep = 0.03f;  // About half a pixel, at the ball.

// Drives a renderer as the window does.
class Flight {
public:
    explicit Flight(Scene flown) : scene(std::move(flown)) { renderer->setScene(scene); }

    void trace(const FrameParams& params, int samples) {
        renderer->startFrame(params);
        renderer->trace({0, 0, params.settings.size.width, params.settings.size.height}, samples);
    }

    // The last of that many frames, each a step to the right. They are traced at `traced`, and upscaled from there.
    Image8 fly(int frames, float step, std::optional<Size> traced = {}) {
        const std::optional<Size> upscaled = traced ? std::optional(scene.settings.size) : std::nullopt;
        DisplayImage picture;
        for (int i = 0; i < frames; ++i) {
            scene.camera = sidestepped(scene.camera, step);
            if (step == 0 && frames > 1) scene.settings.clipTime.seconds += secondsPerFrame;
            FrameParams params{.camera = scene.camera, .settings = scene.settings, .firstSample = ++frame};
            params.settings.size = traced.value_or(scene.settings.size);
            trace(movingParams(params, frame, upscaled), 1);
            picture = renderer->toneMapWithHistory(upscaled, kInfinity).value();
        }
        return download(picture);
    }

    // The last frame again, as if there had been none before it.
    Image8 afresh(std::optional<Size> traced = {}) {
        const auto used = std::exchange(renderer, makeGpuRenderer(device));
        renderer->setScene(scene);
        --frame;
        return fly(1, 0, traced);
    }

    Image8 download(const DisplayImage& picture) {
        Image8 result(picture.size);
        const auto bytes = std::as_writable_bytes(std::span(result.pixels));
        const Buffer staging(device, bytes.size(), 0, Memory::Readback, "a picture");
        const VkBufferImageCopy whole{
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {std::uint32_t(picture.size.width), std::uint32_t(picture.size.height), 1}};
        Commands(device).run([&](VkCommandBuffer commands) {
            vkCmdCopyImageToBuffer(commands, picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, staging.handle(), 1,
                                   &whole);
        });
        staging.download(bytes);
        return result;
    }

    ValidatedDevice device;
    std::unique_ptr<GpuRenderer> renderer = makeGpuRenderer(device);
    Scene scene;
    std::uint32_t frame = 0;
    float secondsPerFrame = 0;  // Of the scene's clip, while the camera stands.
};

Scene denoised(Scene scene) {
    scene.settings.denoise = true;
    return scene;
}

// Bilinear, as the window does it.
Image8 stretched(const Image8& small, Size size) {
    Image8 large(size);
    const vec2 from(small.size.width, small.size.height);
    const auto at = [&](vec2 place) {
        const ivec2 pixel = glm::clamp(place, vec2(0), from - 1.0f);
        return vec4(small.at(pixel.x, pixel.y));
    };
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const vec2 place = (vec2(x, y) + 0.5f) * from / vec2(size.width, size.height) - 0.5f;
            const vec2 corner = glm::floor(place);
            const vec2 fraction = place - corner;
            const auto row = [&](float down) {
                return glm::mix(at(corner + vec2(0, down)), at(corner + vec2(1, down)), fraction.x);
            };
            large.at(x, y) = Rgba8(glm::mix(row(0), row(1), fraction.y) + 0.5f);
        }
    }
    return large;
}

// What rays through the pixels' centres tend to. Without upscaling, frames in motion are not antialiased.
Image8 centeredTruth(Flight& flight) {
    flight.trace(movingParams({flight.scene.camera, flight.scene.settings}, 0, {}), 128);
    return flight.download(flight.renderer->toneMap());
}

TEST_CASE("in motion, the filter cuts the error, and history cuts it further") {
    Flight flight(denoised(roomScene()));
    if (GENERATE(false, true)) {
        flight.scene.camera.projection = Projection::Parallel;
        flight.scene.camera.parallelExtent = 4;
    }
    const Image8 withHistory = flight.fly(20, kStep);
    const Image8 raw = flight.download(flight.renderer->toneMap());
    const Image8 alone = flight.afresh();
    const Image8 truth = centeredTruth(flight);
    CHECK(meanError(alone, truth) < 0.5 * meanError(raw, truth));
    CHECK(meanError(withHistory, truth) < 0.7 * meanError(alone, truth));
}

TEST_CASE("a clip keeps its history, and leaves no ghost") {
    Scene scene = denoised(roomScene());
    if (GENERATE(false, true)) {
        AnimatedFile file;
        file.makeBendingSheet(8);
        scene.nodes.edit(0).shape = ModelUse{std::get<ModelUse>(file.load().scene.nodes[0].shape).model};
    } else {
        const Track path{.times = {0, 1}, .values = {-1, 0, 0, 1, 0, 0}};
        scene.clips.push_back({"roll", {makeChannel(Channel::Target::Node, scene.nodes.idAt(0), "translate", path)}});
    }
    scene.settings.clipTime.clip = 0;
    const std::optional<Size> traced = GENERATE(std::optional<Size>(), Size{64, 43});
    Flight flight(scene);
    flight.secondsPerFrame = 0.04f;
    const Image8 withHistory = flight.fly(20, 0, traced);
    const Image8 alone = flight.afresh(traced);
    const Image8 truth = traced ? truthOf(flight.scene) : centeredTruth(flight);
    CHECK(meanError(withHistory, truth) < 0.95 * meanError(alone, truth));
    CHECK(compare(withHistory, truth, {.outlierLevels = 48}).outlierPixels <=
          compare(alone, truth, {.outlierLevels = 48}).outlierPixels + 3);
}

TEST_CASE("history outlives a change of resolution") {
    Flight flight(denoised(roomScene()));
    const Size size = std::exchange(flight.scene.settings.size, {120, 80});
    flight.fly(20, kStep);
    flight.scene.settings.size = size;
    const Image8 withHistory = flight.fly(1, kStep);
    const Image8 alone = flight.afresh();
    const Image8 truth = centeredTruth(flight);
    CHECK(meanError(withHistory, truth) < 0.7 * meanError(alone, truth));
}

TEST_CASE("an edit leaves no ghost") {
    Flight flight(denoised(roomScene()));
    const Size traced{64, 43};
    flight.fly(8, kStep, traced);
    SECTION("of an object or its shadow") {
        flight.scene.nodes.edit(0).transform.translation.x += 1;
        flight.renderer->setScene(flight.scene);
    }
    SECTION("of other settings") {
        flight.scene.settings.depth = 1;
    }
    const Image8 edited = flight.fly(1, kStep, traced);
    CHECK(compare(edited, flight.afresh(traced)).worstError == 0);
}

TEST_CASE("a mirror shows no ghost of what slid across it") {
    Flight flight(mirrorScene());
    std::optional<Size> traced;
    SECTION("when denoised") {
        flight.scene.settings.denoise = true;
    }
    SECTION("when upscaled") {
        traced = Size{64, 43};
    }
    const Image8 withHistory = flight.fly(8, 5 * kStep, traced);
    const Image8 alone = flight.afresh(traced);
    // The mirror fills the upper half, but for the ball, which has left the middle by now.
    int differing = 0;
    for (int y = 0; y < 28; ++y) {
        for (int x = 44; x < 96; ++x) differing += std::abs(withHistory.at(x, y).y - alone.at(x, y).y) > 2 ? 1 : 0;
    }
    CHECK(differing == 0);
    CHECK((withHistory != alone));
}

TEST_CASE("the filter leaves the image in one of Whitted's mirrors sharp") {
    Flight flight(denoised(mirrorScene()));
    const Image8 filtered = flight.fly(4, 5 * kStep);
    CHECK(meanError(filtered, flight.download(flight.renderer->toneMap())) < 1);
}

TEST_CASE("what the ball uncovers does not keep its light") {
    Scene scene = denoised(roomScene());
    scene.settings.integrator = Integrator::Whitted;
    scene.rules.emittersLight = false;
    for (std::size_t index = 0; index < scene.materials.size(); ++index) {
        Material& material = scene.materials.edit(index);
        if (material.name == "ball") material.emission = vec3(0.9f, 0, 0);
    }
    Flight flight(scene);
    const Image8 withHistory = flight.fly(6, 8 * kStep);
    // All else is grey, so any red outside the ball is its trail.
    const Image8 raw = flight.download(flight.renderer->toneMap());
    int trail = 0;
    for (std::size_t i = 0; i < raw.pixels.size(); ++i) {
        if (raw.pixels[i].x == raw.pixels[i].y && withHistory.pixels[i].x > withHistory.pixels[i].y + 8) ++trail;
    }
    CHECK(trail == 0);
}

TEST_CASE("at rest the picture fades to the true accumulation") {
    Flight flight(denoised(roomScene()));
    flight.fly(8, kStep);
    const Image8 truth = truthOf(flight.scene);
    const RenderSettings& settings = flight.scene.settings;
    flight.renderer->startFrame(historyParams({flight.scene.camera, settings}));
    double distanceBefore = kInfinity;
    int samples = 0;
    for (const int wanted : {2, 8, 24, settings.samples}) {
        flight.renderer->trace({0, 0, settings.size.width, settings.size.height}, wanted - samples);
        samples = wanted;
        const Image8 shown = flight.download(flight.renderer->toneMapWithHistory(settings.size, kInfinity).value());
        const Image8 own = flight.download(flight.renderer->toneMap());
        CHECK(meanError(shown, truth) <= meanError(own, truth));
        CHECK(meanError(shown, own) < distanceBefore);
        distanceBefore = meanError(shown, own);
    }
    CHECK(distanceBefore == 0);
}

TEST_CASE("filtering in slices gives the same picture") {
    Flight flight(denoised(roomScene()));
    flight.trace(historyParams({flight.scene.camera, flight.scene.settings}), 1);
    std::optional<DisplayImage> picture;
    int calls = 0;
    for (; !picture && calls < 1000; ++calls) picture = flight.renderer->toneMapWithHistory({}, 0);
    CHECK(calls > 1);
    const Image8 sliced = flight.download(picture.value());
    CHECK((sliced == flight.download(flight.renderer->toneMapWithHistory({}, kInfinity).value())));
}

TEST_CASE("upscaling is closer to the full picture than stretching") {
    Scene scene = roomScene();
    std::get<BallLight>(scene.lights.edit(0).source).radius = 0;
    scene.settings.size = {192, 128};
    scene.settings.integrator = GENERATE(Integrator::Whitted, Integrator::Path);
    scene.settings.denoise = scene.settings.integrator == Integrator::Path;
    Flight flight(scene);
    const Image8 upscaled = flight.fly(20, kStep, Size{96, 64});
    const Image8 truth = truthOf(flight.scene);

    flight.scene = scene;
    flight.scene.settings.size = {96, 64};
    flight.renderer->setScene(scene);
    const Image8 plain = stretched(flight.fly(20, kStep), scene.settings.size);
    CHECK(meanError(upscaled, truth) < 0.75 * meanError(plain, truth));
}

TEST_CASE("the first move starts from the sharp picture at rest") {
    Flight flight(mirrorScene());
    flight.trace(historyParams({flight.scene.camera, flight.scene.settings}), 16);
    (void)flight.renderer->toneMapWithHistory(flight.scene.settings.size, kInfinity);
    const Size traced{48, 32};
    const Image8 moved = flight.fly(1, kStep / 4, traced);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(moved, truth) < 0.75 * meanError(flight.afresh(traced), truth));
}

TEST_CASE("measuring the upscaler leaves no trace in the picture") {
    Flight flight(denoised(roomScene()));
    CHECK(flight.renderer->upscalingSecondsPerPixel() > 0);
    const Image8 first = flight.fly(1, 0);
    CHECK((first == flight.afresh()));
}

TEST_CASE("frames are upscaled as far as the device can afford") {
    const Size full{1280, 720};
    CHECK(upscaledSize({640, 360}, full, 1e7) == full);
    CHECK(upscaledSize({320, 180}, full, 640 * 360) == Size{640, 360});
    CHECK(upscaledSize({160, 90}, full, 1e7) == Size{480, 270});
    CHECK(!upscaledSize({320, 180}, full, 340 * 190));
    CHECK(!upscaledSize({320, 180}, full, 0));
}

}  // namespace
}  // namespace raywalk::test
