#include "render/resident_film.h"

#include <random>

#include "gpu/gpu_renderer.h"
#include "image/srgb.h"
#include "render/cell_noise.h"
#include "render/denoise/still_filter.h"
#include "render/frame_record.h"
#include "stage.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

struct FilmOnDevice {
    FilmOnDevice() { renderer->setScene(roomScene()); }

    // Light over 24 stops, counts from 1 to 5 and a variance to match, in the pixels that the frame covers.
    Film putRandomFilm(const FrameParams& params) {
        Film film = emptyFilm(params);
        std::mt19937 random(7);
        const auto light = [&] { return std::exp2(float(random() % 2'400'000) * 1e-5f - 16); };
        for (const PixelId pixel : coveredPixels(params.settings, params.subset)) {
            const vec4 color = film.at(&Film::color, pixel) = {light(), light(), light(), float(1 + random() % 5)};
            if (params.aovs.variance) film.at(&Film::variance, pixel) = 0.1f * vec4(vec3(color), color.y * color.y);
        }
        put(params, film);
        return film;
    }

    void put(const FrameParams& params, const Film& film) {
        renderer->startFrame(params);
        renderer->writeFilm(film);
    }

    ValidatedDevice device;
    std::unique_ptr<Renderer> renderer = makeGpuRenderer(device);
    ResidentFilm& resident = *renderer->residentFilm();
};

TEST_CASE("each level of sRGB begins where the standard's curve rounds to it") {
    ImageF hdr({255, 2});
    for (int level = 0; level < 255; ++level) {
        hdr.at(level, 0) = vec3(linearFromSrgb((float(level) + 0.499f) / 255));
        hdr.at(level, 1) = vec3(linearFromSrgb((float(level) + 0.501f) / 255));
    }
    const Image8 ldr = toneMapped(hdr, {.toneMap = ToneMap::None});
    for (int level = 0; level < 255; ++level)
        CHECK(ivec2(ldr.at(level, 0).r, ldr.at(level, 1).r) == ivec2(level, level + 1));
}

TEST_CASE_METHOD(FilmOnDevice, "the device tone maps to the very levels that the host does") {
    RenderSettings settings{.size = {600, 500}, .exposureStops = 0.3f, .whiteBalanceKelvin = 3200};
    for (const auto& curve : kToneMaps) {
        settings.toneMap = curve.value;
        const Film film = putRandomFilm({.settings = settings});
        INFO(curve.key);
        CHECK((resident.readLdr() == toneMapped(film, settings)));
    }

    settings.transfer = Transfer::Linear;
    settings.sampling = Sampling::Corners;
    settings.rows = {20, 40};
    const FilmSubset crop{Rect{11, 13, 70, 50}};
    const Film corners = putRandomFilm({.settings = settings, .subset = crop});
    CHECK((resident.readLdr() == toneMapped(corners, croppedSettings(settings, crop))));

    settings = {.size = {40, 30}, .show = Show::SampleCount};
    const Film counts = putRandomFilm({.settings = settings});
    CHECK((resident.readLdr() == toneMapped(counts, settings)));
}

TEST_CASE_METHOD(FilmOnDevice, "the device denoises to the very numbers that the host does") {
    Scene scene = roomScene();
    scene.settings.denoise = true;
    const FrameParams params{scene.camera, scene.settings, kDenoiserAovs};
    for (const int samples : {1, 4}) {
        Film film = filmOnCpu(scene, samples, params.aovs);
        film.color.at(5, 5) = vec4(0);
        put(params, film);
        const Film denoised = resident.readHdr(true);
        CHECK((denoised.color != film.color));
        CHECK((denoised.color == stillFiltered(film)));
        CHECK((denoised.normalDepth == film.normalDepth));
    }
}

TEST_CASE_METHOD(FilmOnDevice, "the device estimates noise as the host does, in regions and parts too") {
    const RenderSettings settings{.size = {101, 75}, .adaptiveThreshold = 0.01f, .adaptiveLimit = 5};
    const Rect crop{11, 13, 70, 50};
    for (const FilmSubset& subset : {FilmSubset{}, FilmSubset{crop}, FilmSubset{crop, 2, 3}}) {
        const Film film = putRandomFilm({.settings = settings, .aovs = {.variance = true}, .subset = subset});
        CHECK((resident.unsettledPixels() == unsettledPixels(film, settings)));
        const Image<CellEstimate> expected = estimateCells(film, settings);
        const Image<CellEstimate> found = resident.estimateCells();
        REQUIRE(found.size == expected.size);
        std::size_t pixels = 0;
        for (std::size_t i = 0; i < found.pixels.size(); ++i) {
            pixels += std::size_t(found.pixels[i].pixels);
            CHECK(found.pixels[i].minSamples == expected.pixels[i].minSamples);
            CHECK(found.pixels[i].maxSamples == expected.pixels[i].maxSamples);
            CHECK(found.pixels[i].noise == Approx(expected.pixels[i].noise).margin(1e-5));
        }
        CHECK(pixels == coveredPixels(settings, subset).size());
    }
}

}  // namespace
}  // namespace raywalk::test
