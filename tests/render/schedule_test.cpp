#include "render/schedule.h"

#include <algorithm>
#include <set>

#include "pack/packed_scene.h"
#include "render/film_edits.h"
#include "render/frame_record.h"
#include "support/catch.h"

namespace raywalk {
namespace {

constexpr int kNoisyFromX = 24;

// Its left half is a flat grey of 0.5. On the right, samples take turns to be 0.25 and 0.75: a deviation of 0.25.
class PatternRenderer : public Renderer {
public:
    void setScene(const Scene& /*scene*/) override {}
    void startFrame(const FrameParams& params) override {
        FrameParams withVariance = params;
        withVariance.aovs.variance = true;
        film_ = emptyFilm(withVariance);
    }
    void trace(Rect region, int samples) override {
        for (int y = 0; y < region.height; ++y) {
            for (int x = 0; x < region.width; ++x) add(pixelId(region.x + x, region.y + y), samples);
        }
    }
    void trace(std::span<const PixelId> pixels, int samples) override {
        REQUIRE(std::set(pixels.begin(), pixels.end()).size() == pixels.size());
        for (const PixelId pixel : pixels) add(pixel, samples);
    }
    Film readFilm() override { return film_; }
    void writeFilm(const Film& film) override { film_ = film; }
    RayTree traceTree(ivec2 /*pixel*/, int /*sample*/) override { return {}; }
    [[nodiscard]] const PackedScene& packedScene() const override {
        static const PackedScene none;
        return none;
    }
    [[nodiscard]] Statistics statistics() const override { return {}; }

private:
    void add(PixelId pixel, int samples) {
        vec4& color = film_.at(&Film::color, pixel);
        for (int sample = 0; sample < samples; ++sample) {
            const float value = pixelPosition(pixel).x < kNoisyFromX ? 0.5f : int(color.w) % 2 == 0 ? 0.25f : 0.75f;
            const float mean = color.x + (value - color.x) / (color.w + 1);
            const float after = value - mean;
            film_.at(&Film::variance, pixel) += vec4(vec3(after * after), after * (value - color.x));
            color = {vec3(mean), color.w + 1};
        }
    }

    Film film_;
};

const RenderSettings kPlain{.size = {45, 35}, .samples = 7, .transfer = Transfer::Linear};

RenderSettings adaptiveSettings() {
    RenderSettings settings = kPlain;
    settings.adaptiveThreshold = 0.01f;
    settings.adaptiveLimit = 30;
    return settings;
}

Film scheduled(const RenderSettings& settings, const StopCriteria& criteria = {}) {
    PatternRenderer renderer;
    runSchedule(renderer, {{}, settings}, criteria);
    return renderer.readFilm();
}

std::size_t pixelsWith(const Film& film, int samples) {
    return std::ranges::count(film.color.pixels, float(samples), &vec4::w);
}

TEST_CASE("every pixel gets its samples, while the progress rises to 1") {
    PatternRenderer renderer;
    std::vector<double> progress;
    const auto record = [&](double done) {
        progress.push_back(done);
        return true;
    };
    CHECK(runSchedule(renderer, {{}, kPlain}, {}, record) == Ending::Done);
    CHECK(pixelsWith(renderer.readFilm(), 7) == 45 * 35);
    CHECK(std::ranges::is_sorted(progress));
    CHECK(progress.back() == 1);
}

TEST_CASE("a region and a strip of rows trace what they share, and corners one more each way") {
    RenderSettings settings = kPlain;
    settings.rows = {10, 400};
    const StopCriteria criteria{{Rect{3, 5, 20, 9}}};
    CHECK(pixelsWith(scheduled(settings, criteria), 7) == 20 * 4);
    settings.sampling = Sampling::Corners;
    CHECK(pixelsWith(scheduled(settings, criteria), 1) == 21 * 5);
    settings.rows = {20, 30};
    CHECK(pixelsWith(scheduled(settings, criteria), 0) == 21 * 10);
}

TEST_CASE("adaptive sampling gives whole batches to noisy pixels until they pass the limit") {
    const Film film = scheduled(adaptiveSettings());
    CHECK(pixelsWith(film, 7) == kNoisyFromX * 35);
    CHECK(pixelsWith(film, 35) == (45 - kNoisyFromX) * 35);
}

TEST_CASE("a noise goal stops at the first count whose standard error meets it") {
    // 0.25 / sqrt(n - 1) <= 0.02 from n = 158, and the counts go 16, 24, 32, 48, 64, 96, 128, 192.
    const Film film = scheduled(kPlain, {.noise = 0.02f});
    CHECK(pixelsWith(film, 16) == kNoisyFromX * 35);
    CHECK(pixelsWith(film, 192) == (45 - kNoisyFromX) * 35);
    CHECK(scheduled(kPlain, {.noise = 0.02f, .sampleLimit = 50}).color.at(30, 0).w == 50);
}

TEST_CASE("under a time limit, the noisy half gets the samples") {
    PatternRenderer renderer;
    const auto untilBusy = [&](double) { return renderer.readFilm().color.at(30, 0).w < 200; };
    CHECK(runSchedule(renderer, {{}, kPlain}, {.seconds = 1e6}, untilBusy) == Ending::Stopped);
    const Film film = renderer.readFilm();
    CHECK(film.color.at(0, 0).w >= 2);  // What looks clean is still checked now and then.
    CHECK(film.color.at(0, 0).w <= 16);
}

TEST_CASE("with no time at all, a sparse pass is filled in to a whole picture") {
    PatternRenderer renderer;
    RenderSettings settings = kPlain;
    settings.size = {300, 200};
    CHECK(runSchedule(renderer, {{}, settings}, {.seconds = 0}) == Ending::OutOfTime);
    Film film = renderer.readFilm();
    CHECK(pixelsWith(film, 1) < 4096);
    CHECK(film.color.at(296, 192).w == 1);  // The last of a grid 8 pixels apart.
    fillHoles(film, {0, 0, 300, 200});
    CHECK(pixelsWith(film, 1) == 300 * 200);
    CHECK(film.color.at(2, 190).x == 0.5f);
    CHECK(film.color.at(290, 190).x == 0.25f);
}

TEST_CASE("a render that is stopped after every step or two still ends as one run does") {
    const int kind = GENERATE(0, 1, 2);
    const RenderSettings settings = kind == 1 ? adaptiveSettings() : kPlain;
    const StopCriteria criteria{.noise = kind == 2 ? std::optional(0.04f) : std::nullopt};
    std::optional<Film> saved;
    int runs = 0;
    for (Ending ending = Ending::Stopped; ending == Ending::Stopped; ++runs) {
        PatternRenderer renderer;
        int steps = runs % 2;
        ending = runSchedule(
            renderer, {{}, settings}, criteria, [&](double) { return steps-- > 0; }, saved ? &*saved : nullptr);
        saved = renderer.readFilm();
    }
    CHECK(runs > 2);
    CHECK((*saved == scheduled(settings, criteria)));
}

TEST_CASE("parts add up to the whole, pixel for pixel") {
    const int parts = GENERATE(2, 5, 40);
    StopCriteria criteria{{Rect{3, 2, 40, 30}}, std::nullopt, 0.04f};
    const Film whole = scheduled(kPlain, criteria);
    Film sum = whole;
    std::ranges::fill(sum.color.pixels, vec4(0));
    for (criteria.subset.shardCount = parts; criteria.subset.shard <= parts; ++criteria.subset.shard) {
        const Film part = scheduled(kPlain, criteria);
        for (const PixelId pixel : coveredPixels(kPlain, criteria.subset))
            sum.at(&Film::color, pixel) += part.at(&Film::color, pixel);
    }
    CHECK((sum.color == whole.color));
}

TEST_CASE("a region or a part allocates only its own pixels") {
    const RenderSettings large{.size = {8192, 8192}};
    CHECK(emptyFilm({.settings = large, .subset = {Rect{4000, 5000, 30, 20}}}).color.size == Size{30, 20});
    CHECK(emptyFilm({.settings = large, .subset = {{}, 7, 256}}).color.pixels.size() == large.size.area() / 256);
}

TEST_CASE("each part has its share of any stripe of the picture") {
    const RenderSettings settings{.size = {1024, 1024}};
    for (int part = 1; part <= 8; ++part) {
        const std::vector<PixelId> pixels = coveredPixels(settings, {{}, part, 8});
        CHECK(pixels.size() == 1024 * 1024 / 8);
        const auto inColumns = std::ranges::count_if(pixels, [](PixelId pixel) { return pixelPosition(pixel).x < 64; });
        CHECK(double(inColumns) == Approx(64 * 1024 / 8.0).epsilon(0.35));
    }
}

}  // namespace
}  // namespace raywalk
