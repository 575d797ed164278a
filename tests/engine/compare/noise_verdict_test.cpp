#include "engine/compare/noise_verdict.h"

#include <random>

#include "engine/compare/comparison.h"
#include "render/tone_mapping.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// Films of one grey, whose samples have Pareto's tail and no finite variance.
class FireflyFilms {
public:
    FireflyFilms(Size size, int samples, double partedFraction, unsigned seed) : random_(seed) {
        for (Film* film : {&first, &second}) film->color = film->variance = Image<vec4>(size);
        for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
            for (int sample = 0; sample < samples; ++sample) {
                const float shared = draw();
                add(first, pixel, shared);
                add(second, pixel, uniform() < partedFraction ? draw() : shared);
            }
        }
    }

    [[nodiscard]] JudgedDiff judged() const {
        const Image8 one = toneMapped(first, {});
        const Image8 other = toneMapped(second, {});
        return {compare(one, other), testAgainstNoise(one, other, noiseLevels(second, second, {}))};
    }

    Film first;
    Film second;

private:
    double uniform() { return (double(random_()) + 0.5) / 0x1p32; }
    float draw() { return float(0.03 * std::pow(uniform(), -0.8)); }

    static void add(Film& film, std::size_t pixel, float value) {
        vec4& mean = film.color.pixels[pixel];
        const float deviation = value - mean.x;
        mean = vec4(vec3(mean) + deviation / (mean.w + 1), mean.w + 1);
        film.variance.pixels[pixel] += deviation * (value - mean.x);
    }

    std::mt19937 random_;
};

TEST_CASE("fireflies raise no false alarm, at any size or count of samples") {
    const int side = GENERATE(2, 5, 16, 64);
    const int samples = GENERATE(1, 4, 16);
    const double partedFraction = GENERATE(0.01, 0.03, 0.1);
    for (unsigned seed = 0; seed < 8; ++seed) {
        const JudgedDiff diff = FireflyFilms({side, side}, samples, partedFraction, seed).judged();
        CAPTURE(side, samples, partedFraction, seed, noiseText(*diff.noise));
        CHECK(GivenLimits().allow(diff));
    }
}

TEST_CASE("faults show through noise that the plain limits cannot tell from them") {
    FireflyFilms films({96, 64}, 16, 0.02, 1);
    REQUIRE(GivenLimits().allow(films.judged()));
    REQUIRE_FALSE(DiffLimits().allow(films.judged()));
    const auto scale = [&](int x, int y, float factor) { films.first.color.at(x, y) *= vec4(vec3(factor), 1); };

    SECTION("2 % too dark") {
        for (int pixel = 0; pixel < 96 * 64; ++pixel) scale(pixel % 96, pixel / 96, 0.98f);
        const std::optional<Bias> bias = films.judged().noise->bias;
        REQUIRE(bias);
        CHECK(bias->levels == Approx(-0.9).margin(0.2));  // At level 90, 1 % of the light is 0.45 levels.
        CHECK(bias->region.width == 96);
    }
    SECTION("a patch that is a fifth too bright, and has no outlier") {
        for (int pixel = 0; pixel < 12 * 12; ++pixel) scale(50 + pixel % 12, 20 + pixel / 12, 1.2f);
        const std::optional<Bias> bias = films.judged().noise->bias;
        REQUIRE(bias);
        CHECK(bias->region.x == 48);
        CHECK(bias->region.y == 16);
    }
    SECTION("a patch of other paths, which is no brighter") {
        for (int pixel = 0; pixel < 5 * 5; ++pixel) scale(50 + pixel % 5, 20 + pixel / 5, pixel % 2 == 0 ? 0.3f : 2.0f);
        CHECK(films.judged().noise->hasTooManyOutliers);
    }
    SECTION("a missing wire") {
        for (int y = 0; y < 64; ++y) scale(40, y, 0);
        CHECK(films.judged().noise->hasTooManyOutliers);
    }
    CHECK_FALSE(GivenLimits().allow(films.judged()));
}

TEST_CASE("where samples have no variance, a fault without a bias fails as in any other picture") {
    const int levels = GENERATE(3, 40);
    const Image8 grey({32, 32}, {100, 100, 100, 255});
    Image8 checked = grey;
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 32; ++x)
            checked.at(x, y) = Rgba8(glm::ivec3((x + y) % 2 == 0 ? 100 + levels : 100 - levels), 255);
    }
    const NoiseVerdict verdict = testAgainstNoise(checked, grey, Image<float>(grey.size));
    CHECK_FALSE(verdict.bias);
    CHECK(verdict.hasTooMuchError);
    CHECK(verdict.outlierPixels == (levels > 16 ? 1024 : 0));
}

TEST_CASE("limits that are given hold for the plain figures") {
    const JudgedDiff noise{{.meanError = 2, .psnr = 30, .outlierFraction = 0.02}, NoiseVerdict{}};
    CHECK(GivenLimits().allow(noise));
    CHECK(GivenLimits{.maxMeanError = 2}.allow(noise));
    CHECK_FALSE(GivenLimits{.maxMeanError = 1}.allow(noise));
    CHECK_FALSE(GivenLimits{.maxOutlierFraction = 0.005}.allow(noise));
    CHECK_FALSE(GivenLimits{.minPsnr = 31}.allow(noise));
    CHECK_FALSE(GivenLimits{.outlierLevels = 16}.allow(noise));

    const JudgedDiff biased{{.meanError = 0.7, .psnr = 50}, NoiseVerdict{Bias{}}};
    CHECK_FALSE(GivenLimits().allow(biased));
    CHECK(GivenLimits{.maxMeanError = 1}.allow(biased));
    CHECK(GivenLimits{.maxOutlierFraction = 0.1}.allow(biased));
}

}  // namespace
}  // namespace raywalk::test
