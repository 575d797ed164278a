// The engine as the front ends see it.
#include "engine/engine.h"
#include "engine/batch/animation.h"
#include "engine/batch/merge.h"
#include "engine/batch/still.h"
#include "engine/render.h"
#include "engine/scene.h"

#if defined(VULKAN_CORE_H_) || defined(RTC_VERSION)
#error "the public headers must show no Vulkan or Embree type"
#endif

#include "core/files.h"
#include "core/hash.h"
#include "engine/batch/job_digest.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk {
namespace {

// A ball that emits 0.25, under a sky of 0.5.
constexpr const char* kBall = R"({
  "raywalk": 1,
  "camera": {"eye": [0, 0, 5], "look_at": [0, 0, 0]},
  "render": {"size": [48, 32], "samples": 8},
  "sky": {"type": "color", "color": 0.5},
  "materials": {"lamp": {"color": 0, "emission": 0.25}},
  "objects": [{"type": "sphere", "center": [0.2, 0, 0], "radius": 1, "material": "lamp"}]
})";

struct Client {
    [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder.path() / name; }

    test::ScratchFolder folder;
    OpenedScene opened = openScene(folder.write("ball.json", kBall));
    Engine engine{{.backend = Backend::Cpu}};
    std::unique_ptr<Renderer> renderer = engine.rendererFor(opened.scene);
    Image8 whole = ldrImageOf(render(*renderer, opened.scene));
};

Log warningsInto(std::vector<std::string>& warnings) {
    return {.onWarning = [&warnings](const std::string& text) { warnings.push_back(text); }};
}

template <typename Action>
Hint hintOf(Action action) {
    try {
        (void)action();
    } catch (const InputError& error) {
        CHECK(std::string_view(error.what()).find("--") == std::string_view::npos);
        return error.hint;
    }
    FAIL("nothing was refused");
    return Hint::None;
}

TEST_CASE("both back ends render a file, with overrides, AOVs and progress", "[vulkan]") {
    const test::ScratchFolder folder;
    const OpenedScene opened = openScene(
        folder.write("ball.json", kBall),
        {.settings = GivenSettings().set(&RenderSettings::size, {30, 20}), .assignments = {"sky.color=0.75"}});
    const Engine engine({.backend = GENERATE(Backend::Cpu, Backend::Vulkan)});
    const auto renderer = engine.rendererFor(opened.scene);
    std::vector<double> steps;
    const RenderedFrame frame =
        render(*renderer, opened.scene, {.aovs = true}, {.onStep = [&](double done) { steps.push_back(done); }});
    CHECK(renderer->statistics().backend == rowOf(kBackends, engine.backend()).key);
    CHECK(std::ranges::is_sorted(steps));
    CHECK(steps.back() == 1);
    const ImageF hdr = hdrImageOf(frame);
    REQUIRE(hdr.size == Size{30, 20});
    CHECK(hdr.at(0, 0).x == Approx(0.75));
    CHECK(hdr.at(15, 10).x == Approx(0.25));
    CHECK(frame.film.normalDepth.at(15, 10).w == Approx(4).margin(0.05));
}

TEST_CASE_METHOD(Client, "parts merge into the picture of one render") {
    const std::vector parts{file("1.part"), file("2.part")};
    for (const int part : {1, 2}) {
        const StopCriteria criteria{.subset = {.shard = part, .shardCount = 2}};
        StillRender(opened, {.criteria = criteria, .output = {parts[part - 1]}, .writesShard = true}).run(*renderer);
    }
    mergeShards(parts, {.file = file("merged.png")});
    CHECK((readLdrImage(file("merged.png")) == whole));
    CHECK(hintOf([&] { mergeShards(parts, {.file = file("merged.exr"), .layers = true}); }) == Hint::RenderWithLayers);
}

TEST_CASE_METHOD(Client, "a stopped still resumes from its checkpoint to the same picture") {
    StillOptions options{.output = {file("out.png")}, .checkpoint = {file("saved")}};
    const StillResult stopped = StillRender(opened, options).run(*renderer, {.shouldStop = [] { return true; }});
    CHECK((stopped.ending == Ending::Stopped && stopped.resumable && stopped.samples < 8));
    CHECK(hintOf([&] { return StillRender(opened, options); }) == Hint::Resume);

    options.checkpoint.resume = true;
    CHECK(StillRender(opened, options).run(*renderer).samples == 8);
    CHECK((readLdrImage(file("out.png")) == whole));
    CHECK_FALSE(exists(file("saved")));
}

TEST_CASE_METHOD(Client, "a stopped still replaces an unfinished picture, but never a finished one") {
    const std::string extension = GENERATE(".png", ".jpg", ".ppm", ".exr", ".hdr");
    const std::filesystem::path out = file("out" + extension);
    const StillRender still(opened, {.output = {out}});
    const auto stop = [&] { return still.run(*renderer, {.shouldStop = [] { return true; }}).file; };
    for (int run = 0; run < 2; ++run) CHECK(stop() == out);
    CHECK(still.run(*renderer).file == out);
    const std::string finished = readFile(out);
    for (int run = 0; run < 2; ++run) CHECK(stop() == file("out-unfinished" + extension));
    folder.write("out-unfinished" + extension, "the user's own");
    CHECK(stop() == file("out-unfinished-2" + extension));
    CHECK((readFile(out) == finished));
}

// Stored checkpoints stop resuming if this changes.
TEST_CASE_METHOD(Client, "a job's digest is of its files' bytes and its options alone") {
    const std::string facts = "10:scene file=16:" + digestOf(kBall) + ",\n4:size=2:30,2:20,\n";
    OpenedScene job = openScene(
        opened.file,
        {.settings = GivenSettings().set(&RenderSettings::size, {30, 20}).set(&RenderSettings::exposureStops, 2),
         .assignments = {"render.tonemap=agx"}});
    job.scene = {};
    CHECK(jobDigest(job, {}, {}) == digestOf(facts));
}

TEST_CASE_METHOD(Client, "an animation stops between frames, and keeps them in the next run") {
    const AnimationOptions options{.output = {file("f#.png")}, .motion = {3}};
    std::vector<bool> kept;
    AnimationProgress progress{.onFrame = [&](const FrameReport& report) { kept.push_back(report.kept); }};
    progress.shouldStop = [&] { return kept.size() == 1; };
    CHECK(AnimationRender(opened, options).run(*renderer, progress).stopped);
    progress.shouldStop = {};
    CHECK_FALSE(AnimationRender(opened, options).run(*renderer, progress).stopped);
    CHECK(kept == std::vector{false, true, false, false});
    CHECK((readLdrImage(file("f0.png")) == whole));
    CHECK((readLdrImage(file("f1.png")) != whole));
}

TEST_CASE_METHOD(Client, "renders, stills and animations each warn of their own non-finite samples") {
    opened.scene.materials.edit(0).color = opened.scene.ambient = vec3(1e30f);  // Their product overflows.
    renderer->setScene(opened.scene);
    std::vector<std::string> warnings;
    const Log log = warningsInto(warnings);
    (void)render(*renderer, opened.scene, {}, {}, log);
    StillRender(opened, {.output = {file("out.png")}}, log).run(*renderer);
    AnimationRender(opened, {.output = {file("f.png")}, .motion = {1}}, log).run(*renderer);
    REQUIRE(warnings.size() == 3);
    CHECK(warnings[0].ends_with("samples were not finite, and count as black"));
    CHECK(std::ranges::count(warnings, warnings[0]) == 3);
}

TEST_CASE_METHOD(Client, "refusals name no flag, and carry a hint for the front end") {
    const StopCriteria outside{.subset = {Rect{-1, 0, 8, 8}}};
    CHECK(hintOf([&] { return render(*renderer, opened.scene, {outside}); }) == Hint::CheckRegion);
    CHECK(hintOf([&] { return AnimationRender(opened, {.output = {file("f.png")}}); }) == Hint::UseTurntable);
    CHECK(hintOf([&] { checkPictureOutput({.file = file("out.png"), .layers = true}); }) == Hint::DropLayers);
    CHECK(hintOf([&] { return openScene(opened.file, {.assignments = {"skye=1"}}); }) == Hint::CheckAssignment);
    const SceneOverrides atTarget{.cameraValues = Given<Camera>().set(&Camera::eye, vec3(0))};
    CHECK(hintOf([&] { return openScene(opened.file, atTarget); }) == Hint::CheckCamera);
    CHECK(hintOf([] { return resolveBackend({.backend = Backend::Cpu, .traversal = Traversal::Hardware}); }) ==
          Hint::CheckTraversal);
}

}  // namespace
}  // namespace raywalk
