#include "flight.h"
#include "formats/models/animated_file.h"
#include "gpu/display_download.h"
#include "image/compare.h"
#include "stage.h"

namespace raywalk::test {
namespace {

constexpr float kStep = 0.03f;  // About half a pixel, at the ball.

// The passes are the same code on both, so only tests that bring a further pass into play use this.
Backends eachBackend() {
    return GENERATE(Backends::Cpu, Backends::Vulkan);
}

// One frame with no history and no filter.
Image8 rawFrame(const Scene& scene, std::optional<Size> traced = {}) {
    Flight flight(scene, Backends::Cpu);
    flight.history = {};
    return flight.frame(traced);
}

// The fraction of the pixels that lie over 24 levels from the median of their 3 x 3.
double speckle(const Image8& picture) {
    int count = 0;
    for (int y = 1; y + 1 < picture.size.height; ++y) {
        for (int x = 1; x + 1 < picture.size.width; ++x) {
            std::array<int, 9> levels{};
            for (int tap = 0; tap < 9; ++tap) levels.at(tap) = picture.at(x + tap % 3 - 1, y + tap / 3 - 1).y;
            std::ranges::nth_element(levels, levels.begin() + 4);
            count += std::abs(picture.at(x, y).y - levels[4]) > 24 ? 1 : 0;
        }
    }
    return count / double(picture.size.area());
}

TEST_CASE("in motion, the filter cuts the error, and history cuts it further") {
    Flight flight(roomScene(), eachBackend());
    if (GENERATE(false, true)) {
        flight.scene.camera.projection = Projection::Parallel;
        flight.scene.camera.parallelExtent = 4;
    }
    const Image8 withHistory = flight.fly(20, kStep);
    const Image8 alone = flight.forget().frame();
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(alone, truth) < 0.5 * meanError(rawFrame(flight.scene), truth));
    CHECK(meanError(withHistory, truth) < 0.7 * meanError(alone, truth));
}

TEST_CASE("both back ends and both schedulers make the same flight") {
    Scene scene = roomScene();
    scene.materials.edit(0) = {.kind = MaterialKind::Pbr, .pbr = {.roughness = 0, .transmission = 1}};
    scene.materials.edit(1) = {.kind = MaterialKind::Pbr, .color = vec3(0.7f), .pbr = {.roughness = 0.25f}};
    scene.settings.integrator = GENERATE(Integrator::Whitted, Integrator::Path);
    const Image8 onCpu = Flight(scene, Backends::Cpu).fly(4, kStep);
    for (const Scheduler scheduler : {Scheduler::Megakernel, Scheduler::Wavefront})
        CHECK(meanError(Flight(scene, Backends::Vulkan, scheduler).fly(4, kStep), onCpu) < 0.5);
}

TEST_CASE("what a mirror shows is as clean and as sharp as what is seen directly") {
    Flight mirrored(roomInMirrorScene(), Backends::Cpu);
    Flight direct(roomScene(), Backends::Cpu);
    const Image8 inMirror = mirrored.fly(20, kStep);
    const Image8 seen = direct.fly(20, kStep);
    CHECK(meanError(inMirror, truthOf(mirrored.scene)) < 1.3 * meanError(seen, truthOf(direct.scene)));
}

TEST_CASE("history follows what a glass ball shows upside down") {
    Scene scene = roomScene();
    scene.materials.edit(0) = {.kind = MaterialKind::Pbr, .color = vec3(1), .pbr = {.roughness = 0, .transmission = 1}};
    scene.camera.fovDegrees = 9;  // The ball fills the picture.
    Flight flight(scene, Backends::Cpu);
    const Image8 withHistory = flight.fly(16, kStep / 3);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(withHistory, truth) < 0.9 * meanError(flight.forget().frame(), truth));
}

TEST_CASE("ambient occlusion and the floor's shadow show no speckle, even in the first frame") {
    Scene scene = roomScene();
    scene.nodes.erase(2);
    scene.nodes.erase(1);
    scene.ambient = vec3(0.5f);
    scene.settings.integrator = Integrator::Whitted;
    scene.settings.occlusion = 1;
    scene.camera.fovDegrees = 25;
    scene.settings.floor = true;
    scene.settings.background = GENERATE(Background::Sky, Background::Color);
    const double converged = speckle(truthOf(scene));
    REQUIRE(speckle(rawFrame(scene)) > converged + 0.01);
    CHECK(speckle(Flight(scene, Backends::Cpu).frame()) < converged + 0.002);
}

TEST_CASE("light that has no noise is left as it is") {
    Scene scene = mirrorScene();
    scene.settings.occlusion = 1e-6f;  // It gives the filter a signal, in which nothing is ever blocked.
    Flight flight(scene, Backends::Cpu);
    flight.history.antialiases = false;
    const Image8 filtered = flight.rest(1);
    flight.history.denoises = false;
    flight.frame();
    CHECK(compare(filtered, flight.rest(1)).worstError <= 1);
}

TEST_CASE("a clip keeps its history, and leaves no ghost") {
    Scene scene = roomScene();
    if (GENERATE(false, true)) {
        AnimatedFile file;
        file.makeBendingSheet(8);
        scene.nodes.edit(0).shape = ModelUse{std::get<ModelUse>(file.load().scene.nodes[0].shape).model};
    } else {
        const Track path{.times = {0, 1}, .values = {-1, 0, 0, 1, 0, 0}};
        scene.clips.push_back({"roll", {makeChannel(Channel::Target::Node, scene.nodes.idAt(0), "translate", path)}});
    }
    scene.settings.clipTime.clip = 0;
    Flight flight(scene, eachBackend());
    Image8 withHistory;
    for (int frame = 0; frame < 20; ++frame) {
        flight.scene.settings.clipTime.seconds += 0.04f;
        withHistory = flight.frame();
    }
    const Image8 alone = flight.forget().frame();
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(withHistory, truth) < 0.95 * meanError(alone, truth));
    CHECK(compare(withHistory, truth, {.outlierLevels = 48}).outlierPixels <=
          compare(alone, truth, {.outlierLevels = 48}).outlierPixels);
}

TEST_CASE("history outlives a drag") {
    Flight flight(roomScene(), Backends::Cpu);
    const bool dragsLamp = GENERATE(false, true);
    const Image8 flown = flight.fly(16, kStep);
    const double errorInFlight = meanError(flown, truthOf(flight.scene));
    Image8 dragged;
    for (int frame = 0; frame < 12; ++frame) {
        (dragsLamp ? flight.scene.lights.edit(0).position : flight.scene.nodes.edit(0).transform.translation).x -=
            0.08f;
        dragged = flight.frame();
    }
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(dragged, truth) < 1.5 * errorInFlight);
    CHECK(meanError(dragged, truth) < meanError(flight.forget().frame(), truth));
}

TEST_CASE("a sudden change of the light leaves no ghost") {
    Flight flight(roomScene(), eachBackend());
    flight.fly(16, kStep);
    SECTION("when the lamp dims") {
        flight.scene.lights.edit(0).intensity /= 10;
    }
    SECTION("when the ball and its shadow jump") {
        flight.scene.nodes.edit(0).transform.translation.x += 1.5f;
    }
    SECTION("when the settings change") {
        flight.scene.settings.depth = 1;
    }
    const Image8 changed = flight.frame();
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(changed, truth) < 1.1 * meanError(flight.forget().frame(), truth));
}

TEST_CASE("history outlives a change of resolution, and one of the exposure") {
    Flight flight(roomScene(), Backends::Cpu);
    flight.fly(20, kStep, Size{80, 53});
    flight.history.antialiases = false;
    flight.scene.settings.exposureStops = -1;
    const Image8 withHistory = flight.fly(1, kStep);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(withHistory, truth) < 0.9 * meanError(flight.forget().frame(), truth));
}

TEST_CASE("what the ball uncovers does not keep its light") {
    Scene scene = roomScene();
    scene.settings.integrator = Integrator::Whitted;
    scene.rules.emittersLight = false;
    scene.materials.edit(0).emission = vec3(0.9f, 0, 0);
    Flight flight(scene, Backends::Cpu);
    const Image8 withHistory = flight.fly(6, 8 * kStep);
    // All else is grey, so any red that is not beside the ball is its trail.
    const Image8 truth = truthOf(flight.scene);
    int trail = 0;
    for (int y = 2; y + 2 < truth.size.height; ++y) {
        for (int x = 2; x + 2 < truth.size.width; ++x) {
            bool isBeside = false;
            for (int tap = 0; tap < 25; ++tap) {
                const Rgba8 near = truth.at(x + tap % 5 - 2, y + tap / 5 - 2);
                isBeside = isBeside || near.x != near.y;
            }
            trail += !isBeside && withHistory.at(x, y).x > withHistory.at(x, y).y + 8 ? 1 : 0;
        }
    }
    CHECK(trail == 0);
}

TEST_CASE("at rest the picture does not jump, and fades to the unfiltered one") {
    Flight flight(roomScene(), eachBackend());
    const Image8 moving = flight.fly(20, kStep);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(flight.rest(1), truth) < 1.1 * meanError(moving, truth));

    Flight plain(flight.scene, Backends::Cpu);
    plain.history = {};
    double distanceBefore = kInfinity;
    for (const int samples : {2, 8, 24, flight.scene.settings.samples}) {
        const Image8 shown = flight.rest(samples);
        const Image8 own = plain.rest(samples);
        CHECK(meanError(shown, truth) <= meanError(own, truth) + 0.05);
        CHECK(meanError(shown, own) < distanceBefore);
        distanceBefore = meanError(shown, own);
    }
    CHECK(distanceBefore < 0.05);  // The back ends round differently.
}

TEST_CASE("edges are antialiased in motion, at full size and when upscaled") {
    Scene scene = mirrorScene();
    scene.settings.size = {192, 128};
    const std::optional<Size> traced = GENERATE(std::optional<Size>(), Size{96, 64});
    Flight flight(scene, eachBackend());
    const Image8 withHistory = flight.fly(20, kStep, traced);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(withHistory, truth) < 0.75 * meanError(flight.forget().frame(traced), truth));
    if (!traced) CHECK(meanError(withHistory, truth) < 0.75 * meanError(rawFrame(flight.scene), truth));
}

TEST_CASE("the first move starts from the sharp picture at rest") {
    Flight flight(mirrorScene(), Backends::Cpu);
    flight.rest(16);
    const Size traced{48, 32};
    const Image8 moved = flight.fly(1, kStep / 4, traced);
    const Image8 truth = truthOf(flight.scene);
    CHECK(meanError(moved, truth) < 0.75 * meanError(flight.forget().frame(traced), truth));
}

TEST_CASE("filtering in slices gives the same picture") {
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device);
    const Scene scene = roomScene();
    const FrameParams params{scene.camera, scene.settings, {.points = true, .signals = true}};
    renderer->setScene(scene);
    renderer->startFrame(params);
    renderer->trace({0, 0, 96, 64}, 1);
    FrameHistory history;
    history.startFrame(params, noisySignals(renderer->packedScene(), scene.settings), {}, false);
    const PicturePasses passes = history.picturePasses(scene.settings, 1);
    std::optional<DisplayImage> picture;
    int calls = 0;
    for (; !picture && calls < 1000; ++calls) picture = renderer->runPasses(passes, 0);
    CHECK(calls > 1);
    const Image8 sliced = downloadPicture(device, picture.value());
    CHECK((sliced == downloadPicture(device, renderer->runPasses(passes, kInfinity).value())));
}

TEST_CASE("frames are upscaled as far as the device can afford") {
    const Size full{1280, 720};
    CHECK(upscaledSize({640, 360}, full, 1e7) == full);
    CHECK(upscaledSize({320, 180}, full, 640 * 360) == Size{640, 360});
    CHECK(upscaledSize({160, 90}, full, 1e7) == Size{480, 270});
    CHECK(upscaledSize({320, 180}, full, 340 * 190) == Size{320, 180});
    CHECK(upscaledSize(full, full, 0) == full);
}

}  // namespace
}  // namespace raywalk::test
