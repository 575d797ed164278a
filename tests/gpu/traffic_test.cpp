// What the host asks of the device, counted.
#include "gpu/vulkan/traffic.h"

#include <numeric>

#include "core/files.h"
#include "engine/batch/animation.h"
#include "engine/batch/merge.h"
#include "engine/batch/still.h"
#include "engine/engine.h"
#include "engine/live/tracer.h"
#include "engine/render.h"
#include "engine/scene.h"
#include "gpu/display_download.h"
#include "gpu/vulkan/storage_image.h"
#include "render/resident_film.h"
#include "support/folders.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

struct CountedClient {
    [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder.path() / name; }

    template <typename Work>
    Traffic trafficOf(const Work& work) {
        renderer->setScene(opened.scene);
        const Traffic before = trafficSince();
        work();
        return trafficSince(before);
    }

    ScratchFolder folder;
    OpenedScene opened = openScene(folder.write("ball.json", R"({"raywalk": 1,
        "camera": {"eye": [0, 1, 5], "look_at": [0, 0, 0]},
        "render": {"size": [96, 64], "samples": 2, "depth": 1, "tonemap": "aces"},
        "lights": [{"type": "ball", "position": [-2, 2, 2], "radius": 1.5, "intensity": 20}],
        "objects": [{"type": "sphere", "center": [0.5, 0, 0], "radius": 1}]})"));
    RenderSettings& settings = opened.scene.settings;
    ValidatedDevice device;
    std::unique_ptr<Renderer> renderer = makeGpuRenderer(device, {.countRays = false});
};

TEST_CASE("an engine that chooses its own device makes one instance") {
    const Traffic before = trafficSince();
    const Engine engine({.traversal = Traversal::Compute});
    CHECK(engine.backend() == Backend::Vulkan);
    CHECK(trafficSince(before).instances == 1);
}

TEST_CASE("a software device that presents has its instance to itself") {
    const Device showing({.instanceExtensions = {VK_KHR_SURFACE_EXTENSION_NAME},
                          .canPresent = [](VkInstance, VkPhysicalDevice, std::uint32_t) { return true; }});
    const Device first, second;
    CHECK((first.instance() != showing.instance()) == showing.isSoftware());
    CHECK(second.instance() == first.instance());
}

TEST_CASE("a large transfer goes in pieces, through staging that lasts") {
    ValidatedDevice device;
    Image<std::uint32_t> numbers({2500, 2000});
    std::iota(numbers.pixels.begin(), numbers.pixels.end(), 0u);
    StorageImage image(device, numbers.size, VK_FORMAT_R32_UINT, "numbers");
    for (const std::uint64_t allocations : {2, 0}) {
        const Traffic before = trafficSince();
        image.upload(std::as_bytes(std::span(numbers.pixels)), {0, 0, 2500, 2000});
        CHECK((image.download<std::uint32_t>(numbers.size) == numbers));
        CHECK(trafficSince(before).allocations == allocations);
    }
}

TEST_CASE_METHOD(CountedClient, "a noise goal reads back less than one layer of the film") {
    StillResult result;
    const Traffic traffic = trafficOf([&] {
        result = StillRender(opened, {.criteria = {.noise = 0.004f, .sampleLimit = 128}, .output = {file("a.png")}})
                     .run(*renderer);
    });
    CHECK(result.samples == 128);
    CHECK(traffic.readBackBytes < 16 * settings.size.area());
}

TEST_CASE_METHOD(CountedClient, "parts that the host merges equal the picture that the device finishes") {
    const std::string name = GENERATE("whole.png", "whole.exr");
    settings.denoise = true;
    const std::vector parts{file("1.part"), file("2.part")};
    StillOptions options{{{Rect{3, 5, 80, 50}}, std::nullopt, 0.01f, 48},
                         {.file = file(name), .denoiser = Denoiser::Builtin}};
    const Traffic traffic = trafficOf([&] { StillRender(opened, options).run(*renderer); });
    CHECK(traffic.readBackBytes < 32 * 80 * 50);
    options.writesShard = true;
    options.criteria.subset.shardCount = 2;
    for (const int part : {1, 2}) {
        options.criteria.subset.shard = part;
        options.output.file = parts[part - 1];
        StillRender(opened, options).run(*renderer);
    }
    mergeShards(parts, {.file = file("merged-" + name)});
    CHECK((readFile(file("merged-" + name)) == readFile(file(name))));
}

TEST_CASE_METHOD(CountedClient, "an animation keeps the device busy, and reads back only its pictures") {
    constexpr int kFrames = 64;
    renderer->setScene(opened.scene);
    const AnimationOptions options{.output = {.file = file("#.png")}, .motion = {kFrames}};
    const auto renderSome = [&](const char* name, FrameRange frames) {
        AnimationOptions some = options;
        some.output.file = file(name);
        some.frames = frames;
        AnimationRender(opened, some).run(*renderer);
    };
    renderSome("warm#.png", {0, 1});
    std::vector<int> order;
    const AnimationProgress progress{.onFrame = [&](const FrameReport& report) { order.push_back(report.frame); }};
    const Traffic before = trafficSince();
    CHECK(AnimationRender(opened, options).run(*renderer, progress).samples == 2);
    const Traffic traffic = trafficSince(before);
    CHECK(order.size() == kFrames);
    CHECK(std::ranges::is_sorted(order));
    CHECK(traffic.allocations == 0);
    CHECK(traffic.drains <= kFrames / 4);
    CHECK(double(traffic.readBackBytes) < 4.5 * kFrames * double(settings.size.area()));

    // Alone, a frame is not queued.
    renderSome("alone#.png", {7, 7});
    CHECK((readLdrImage(file("alone7.png")) == readLdrImage(file("7.png"))));
}

TEST_CASE_METHOD(CountedClient, "a frame that takes more work than was recorded for it is traced again") {
    // Half a turn on, the eye is inside the mirror ball, where a sample takes hundreds of rays.
    opened = openScene(folder.write("trap.json", R"({"raywalk": 1,
        "camera": {"eye": [0, 0, 5], "look_at": [0, 0, 0], "fov": 5},
        "render": {"size": [24, 16], "samples": 1, "depth": 60, "min_weight": 0}, "lights": [],
        "materials": {"trap": {"color": 0.001, "mirror": 0.99, "emission": 0.01}},
        "objects": [{"type": "sphere", "center": [0, 0.9, -5], "radius": 1, "material": "trap"}]})"));
    for (int i = 0; i < 8; ++i) opened.scene.lights.push_back({.position = {0.1f * float(i), 0.9f, -5}});
    FrameParams outside{opened.scene.camera, settings};
    FrameParams inside = outside;
    inside.camera.eye.z = -5;
    const Rect whole{0, 0, 24, 16};
    const Scheduler scheduler = GENERATE(Scheduler::Megakernel, Scheduler::Wavefront);
    const auto afterEasyFrame = [&] {
        auto gpu = makeGpuRenderer(device, {.scheduler = scheduler});
        gpu->setScene(opened.scene);
        runSchedule(*gpu, outside);
        return gpu;
    };
    const auto settled = afterEasyFrame();
    runSchedule(*settled, inside);
    const Image8 expected = toneMapped(settled->readFilm(), settings);

    CHECK_FALSE(afterEasyFrame()->residentFilm()->queueFrame(inside, whole, 1, {})().has_value());

    const auto live = afterEasyFrame();
    live->startFrame(inside);
    live->queueTrace(whole, 1);
    CHECK((downloadPicture(device, live->toneMap()) == expected));

    std::vector<int> order;
    AnimationRender(opened, {.output = {file("#.png")}, .motion = {4}})
        .run(*afterEasyFrame(), {.onFrame = [&](const FrameReport& report) { order.push_back(report.frame); }});
    CHECK(order == std::vector{0, 1, 2, 3});
    CHECK((readLdrImage(file("2.png")) == expected));
    CHECK((readLdrImage(file("3.png")) != expected));
}

TEST_CASE_METHOD(CountedClient, "the window's jobs are timed by the device alone") {
    Tracer tracer(device, {}, false);
    const Size size = settings.size;
    const TraceResult result =
        tracer.run({.scene = std::make_shared<Scene>(opened.scene),
                    .params = {opened.scene.camera, settings},
                    .plan = {FrameKind::Moving, true, size, {0, 0, size.width, size.height}, 1, true},
                    .toneMaps = true});
    CHECK(result.traceSeconds > 0);
    CHECK(result.toneMapSeconds > 0);
    CHECK(result.traceSeconds + result.toneMapSeconds == Approx(result.statistics.deviceSeconds));
}

}  // namespace
}  // namespace raywalk::test
