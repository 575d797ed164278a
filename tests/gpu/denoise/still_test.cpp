#include <random>

#include "core/error.h"
#include "render/denoise/denoise.h"
#include "render/denoise/open_image_denoise.h"
#include "stage.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr int kSide = 32;

struct Half {
    float light = 1;
    float albedo = 0.5f;
    vec4 normalDepth{0, 0, 1, 5};
};

// Four samples a pixel, whose mean is off by `noise` times the light.
Film filmOfHalves(const Half& left, const Half& right, float noise) {
    const Image<vec4> blank({kSide, kSide});
    Film film{.color = blank, .variance = blank, .visibleAlbedo = blank, .visibleNormalDepth = blank};
    std::mt19937 random(1);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const Half& half = x < kSide / 2 ? left : right;
            const float mean = half.light * half.albedo;
            const float error = (random() % 2 == 0 ? noise : -noise) * mean;
            film.color.at(x, y) = vec4(vec3(mean + error), 4);
            film.variance.at(x, y) = vec4(12 * error * error);
            film.visibleAlbedo.at(x, y) = vec4(vec3(half.albedo), 1);
            film.visibleNormalDepth.at(x, y) = half.normalDepth;
        }
    }
    return film;
}

double errorAfter(const Scene& scene, int samples, Denoiser denoiser, const Image8& truth) {
    const Film film = filmOnCpu(scene, samples, kDenoiserAovs);
    const Film denoised{.color = denoisedColor(film, denoiser)};
    return meanError(toneMapped(denoised, scene.settings), truth) / meanError(toneMapped(film, scene.settings), truth);
}

TEST_CASE("the still filter smooths each side of an edge, and keeps the edge") {
    const auto [edge, right, noise] = GENERATE(table<std::string, Half, float>({
        {"a texture's", {.albedo = 0.25f}, 0.3f},
        {"a crease", {.light = 0.5f, .normalDepth = {1, 0, 0, 5}}, 0.3f},
        {"an outline", {.light = 0.5f, .normalDepth = {0, 0, 1, 9}}, 0.3f},
        {"a shadow's, which only the variance tells from noise", {.light = 0.5f}, 0.05f},
    }));
    CAPTURE(edge);
    const Image<vec4> color = denoisedColor(filmOfHalves({}, right, noise), Denoiser::Builtin);
    for (const auto& [x, half] : {std::pair(kSide / 2 - 1, Half{}), std::pair(kSide / 2, right)}) {
        float error = 0;
        for (int y = 0; y < kSide; ++y) error += std::abs(color.at(x, y).y / (half.light * half.albedo) - 1) / kSide;
        CHECK(error < noise / 3);
    }
}

TEST_CASE("the still filter leaves alone what has no noise, no samples or too much light to square") {
    Film film = filmOfHalves({}, {.light = 0.9f}, 0);
    film.color.at(3, 3) = vec4(0);
    film.color.at(9, 9) = vec4(vec3(1e30f), 4);
    film.variance.at(9, 9) = vec4(kInfinity);
    const Image<vec4> color = denoisedColor(film, Denoiser::Builtin);
    int changed = 0;
    for (std::size_t i = 0; i < color.pixels.size(); ++i) {
        const vec4 before = film.color.pixels[i];
        if (!(std::abs(color.pixels[i].y - before.y) <= 1e-5f * before.y) || color.pixels[i].w != before.w) ++changed;
    }
    CHECK(changed == 0);
}

TEST_CASE("the still filter halves the error of a few samples, and does not add to that of many") {
    const Scene scene = roomScene();
    const Image8 truth = truthOf(scene);
    CHECK(errorAfter(scene, 1, Denoiser::Builtin, truth) < 0.5);
    CHECK(errorAfter(scene, 4, Denoiser::Builtin, truth) < 0.5);
    CHECK(errorAfter(scene, 64, Denoiser::Builtin, truth) < 1);
}

TEST_CASE("the still filter keeps hard shadows sharp with one sample") {
    Scene scene = roomScene();
    scene.settings.integrator = Integrator::Whitted;
    std::get<BallLight>(scene.lights.edit(0).source).radius = 0;
    const Film film = filmOnCpu(scene, 1, kDenoiserAovs);
    const Film denoised{.color = denoisedColor(film, Denoiser::Builtin)};
    CHECK(meanError(toneMapped(denoised, scene.settings), toneMapped(film, scene.settings)) < 1);
}

TEST_CASE("the still filter halves the error in a mirror too") {
    Scene scene = roomInMirrorScene();
    const Image8 truth = truthOf(scene);
    for (scene.settings.seed = 0; scene.settings.seed < 3; ++scene.settings.seed)
        CHECK(errorAfter(scene, 4, Denoiser::Builtin, truth) < 0.5);
}

TEST_CASE("Open Image Denoise is the default where it was built in, and is refused where not") {
    const Scene scene = roomScene();
    const Film film = filmOnCpu(scene, 4, kDenoiserAovs);
    const bool builtinByDefault = denoisedColor(film, Denoiser::Auto) == denoisedColor(film, Denoiser::Builtin);
    CHECK(builtinByDefault != hasOpenImageDenoise());
    if (hasOpenImageDenoise()) {
        CHECK(errorAfter(scene, 4, Denoiser::OpenImageDenoise, truthOf(scene)) < 0.7);
    } else {
        CHECK_THROWS_AS(denoisedColor(film, Denoiser::OpenImageDenoise), InputError);
    }
}

}  // namespace
}  // namespace raywalk::test
