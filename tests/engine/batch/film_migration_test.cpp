#include "engine/batch/film_migration.h"

#include <fmt/core.h>

#include "core/files.h"
#include "core/hash.h"
#include "engine/batch/merge.h"
#include "engine/batch/still.h"
#include "engine/engine.h"
#include "render/frame_record.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

constexpr const char* kLitBall = R"({"raywalk": 1,
  "camera": {"eye": [0, 1, 5], "look_at": [0, 1, 0]},
  "render": {"size": [48, 32], "integrator": "path", "samples": 64},
  "sky": {"type": "color", "color": 0.5},
  "lights": [{"type": "ball", "position": [3, 5, 2], "radius": 1, "intensity": 40}],
  "materials": {"chalk": {"color": 0.7}, "paint": {"color": [0.7, 0.1, 0.1]}},
  "objects": [{"type": "plane", "material": "chalk"},
              {"type": "sphere", "center": [0, 1, 0], "radius": 0.7, "material": "paint"}]})";

// Files of that scene with the headers that releases 0.1 and 0.2 gave them.
struct OldRelease {
    [[nodiscard]] Film filmAfter(int samples, const SceneOverrides& overrides = {}) const {
        const Scene scene = openScene(sceneFile, overrides).scene;
        const auto renderer = engine.rendererFor(scene);
        renderer->startFrame({.camera = scene.camera, .settings = scene.settings});
        renderer->trace(Rect{0, 0, 48, 32}, samples);
        return renderer->takeFilm();
    }

    std::filesystem::path write(int format, const std::string& kind, const Film& film, FilmSubset subset = {}) const {
        std::string bytes = fmt::format(
            R"(raywalk film {}
{{"backend": "cpu", "guides": false, "job": "0123456789abcdef", "kind": "{}", "part": {}, "parts": {}, "spread": false, {}
"scene": "{{\"raywalk\": 1, \"camera\": {{\"eye\": [0, 1, 5], \"look_at\": [0, 1, 0]}}, \"render\": {{\"size\": [48, 32], )"
            R"(\"integrator\": \"path\", \"samples\": 64}}, \"lights\": [], \"materials\": {{}}, \"objects\": []}}"}})",
            format, kind, subset.shard, subset.shardCount,
            format == 1 ? "" : R"("camera": true, "denoiser": "auto", "layers": false, "residual": false,)");
        bytes += '\0';
        for (const PixelId pixel : coveredPixels({.size = {48, 32}}, subset))
            bytes.append(reinterpret_cast<const char*>(&film.at(&Film::color, pixel)), sizeof(vec4));
        FormatOneChecksum formatOne;
        formatOne.add(bytes);
        return folder.write(kind + std::to_string(subset.shard),
                            bytes + (format == 1 ? formatOne.digest() : digestOf(bytes)));
    }

    StillResult resume(const std::filesystem::path& checkpoint, const SceneOverrides& overrides = {}) const {
        const OpenedScene opened = openScene(sceneFile, overrides);
        return StillRender(opened, {.output = {picture}, .checkpoint = {.file = checkpoint, .resume = true}})
            .run(*engine.rendererFor(opened.scene));
    }

    ScratchFolder folder;
    std::filesystem::path sceneFile = folder.write("ball.json", kLitBall);
    std::filesystem::path picture = folder.path() / "out.hdr";
    Engine engine{{.backend = Backend::Cpu}};
};

TEST_CASE("an older film's grey transparency becomes one for each channel") {
    Film film =
        emptyFilm({.settings = {.size = {1, 1}, .background = Background::Transparent}, .aovs = {.surface = true}});
    film.transparency.pixels[0] = {0.25f, 0.75f, 0, 3};
    migrateTransparency(film, std::array{pixelId(0, 0)});
    CHECK(film.transparency.pixels[0] == vec4(0.25f, 0.25f, 0.25f, 3));
    CHECK(film.openness.pixels[0].x == 0.75f);
}

TEST_CASE("the checksum of format 1 is FNV-1a") {
    FormatOneChecksum checksum;
    checksum.add("foo");
    checksum.add("bar");
    CHECK(checksum.digest() == "85944171f73967e8");  // From its authors' test vectors.
}

TEST_CASE_METHOD(OldRelease, "an old checkpoint resumes to the picture of one run, and old parts merge into it") {
    const int format = GENERATE(1, 2);
    CHECK(resume(folder.path() / "none").samples == 64);
    const std::string whole = readFile(picture);
    CHECK(resume(write(format, "checkpoint", filmAfter(GENERATE(1, 20)))).samples == 64);
    CHECK((readFile(picture) == whole));

    const Film film = filmAfter(64);
    const std::array parts{write(format, "part", film, {.shard = 1, .shardCount = 2}),
                           write(3 - format, "part", film, {.shard = 2, .shardCount = 2})};
    mergeShards(parts, {.file = folder.path() / "merged.hdr"});
    CHECK((readFile(folder.path() / "merged.hdr") == whole));
}

TEST_CASE_METHOD(OldRelease, "an old checkpoint resumes although its noise and some of its pixels were otherwise") {
    Film film = filmAfter(GENERATE(1, 4, 32), {GivenSettings().set(&RenderSettings::seed, 7)});
    for (std::size_t index = 0; index < film.color.pixels.size(); ++index) {
        const float gain = index % 200 == 0 ? 0.3f : index % 10 == 0 ? 1.08f : 1;
        film.color.pixels[index] *= vec4(vec3(gain), 1);
    }
    CHECK(resume(write(2, "checkpoint", film), {GivenSettings().set(&RenderSettings::toneMap, ToneMap::Agx)}).samples ==
          64);
}

TEST_CASE_METHOD(OldRelease, "an old checkpoint of glass is finished as it was begun, also after a second stop") {
    const SceneOverrides glass{
        .assignments = {R"(materials.paint={"type": "pbr", "color": 1, "transmission": 1, "roughness": 0})"}};
    SceneOverrides older = glass;
    older.settings.set(&RenderSettings::caustics, false);
    resume(folder.path() / "none", older);
    const std::string whole = readFile(picture);
    const std::filesystem::path checkpoint = write(2, "checkpoint", filmAfter(20, older));
    const OpenedScene opened = openScene(sceneFile, glass);
    StillRender(opened, {.output = {picture}, .checkpoint = {.file = checkpoint, .resume = true}})
        .run(*engine.rendererFor(opened.scene), {.shouldStop = [] { return true; }});
    CHECK(resume(checkpoint, glass).samples == 64);
    CHECK((readFile(picture) == whole));
}

TEST_CASE_METHOD(OldRelease, "an old checkpoint of another scene is refused, and still gives its own picture") {
    const std::string change = GENERATE("materials.paint.color=[0.1,0.1,0.7]", "objects.1.radius=0.5", "sky.color=0.45",
                                        "lights.0.intensity=50", "camera.fov=30", "objects.1.center=[0.2,1,0]",
                                        "render.seed=1", "render.depth=2");
    CAPTURE(change);
    const int samples = GENERATE(1, 32);
    const Film film = filmAfter(samples);
    const std::filesystem::path checkpoint = write(GENERATE(1, 2), "checkpoint", film);
    const std::string before = readFile(checkpoint);
    CHECK(refusalOf([&] { resume(checkpoint, {.assignments = {change}}); }) == Holding{"is from another render"});
    CHECK((readFile(checkpoint) == before));
    CHECK_FALSE(exists(picture));

    CHECK(mergeShards({&checkpoint, 1}, {.file = picture}).samples == samples);
    CHECK(std::get<ImageF>(readImage(picture)).at(0, 0).x == Approx(0.5).epsilon(0.01));  // The sky.
}

}  // namespace
}  // namespace raywalk::test
