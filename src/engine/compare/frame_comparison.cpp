#include "engine/compare/frame_comparison.h"

#include <algorithm>

#include "cpu/cpu_renderer.h"
#include "engine/tracing.h"

namespace raywalk {
namespace {

// Settings that show the film's own pixels, which are independent of each other.
RenderSettings settingsAsTraced(const RenderedFrame& frame) {
    RenderSettings settings = frame.settings;
    settings.size = frame.film.color.size;
    settings.sampling = Sampling::Sequence;
    settings.denoise = false;
    return settings;
}

// A render of its own, since a frame of one sample has no variance. A small picture can afford to find rarer fireflies.
Image<float> measuredNoise(const MadeFrame& made) {
    constexpr std::size_t kSamplesInAll = 1 << 16;
    const RenderSettings settings = settingsAsTraced(made.frame);
    Scene scene = made.scene;
    scene.settings = settings;
    scene.settings.samples = int(std::clamp<std::size_t>(kSamplesInAll / settings.size.area(), 4, 1024));
    scene.settings.adaptiveThreshold.reset();
    scene.settings.autoExposure = false;
    FrameParams params = frameParamsOf(scene, false);
    params.aovs.variance = true;
    params.purpose = Purpose::Plain;
    runSchedule(made.renderer, params);
    return noiseLevels(made.renderer.takeFilm(), made.frame.film, settings);
}

// What meets the plain limits as it is needs no noise to explain it.
NoiseVerdict verdictOn(const Image8& first, const Image8& second, const MadeFrame& made) {
    const bool isClose = DiffLimits().allow(compare(first, second));
    return testAgainstNoise(first, second, isClose ? Image<float>() : measuredNoise(made));
}

}  // namespace

ComparedPictures compareFrames(const RenderedFrame& first, const MadeFrame& second, const CompareOptions& options) {
    ComparedPictures pictures{ldrImageOf(first), ldrImageOf(second.frame)};
    pictures.diff = {compare(pictures.first, pictures.second, options)};
    if (!isNoisy(first.settings)) return pictures;
    pictures.diff.noise = verdictOn(toneMapped(first.film, settingsAsTraced(first)),
                                    toneMapped(second.frame.film, settingsAsTraced(second.frame)), second);
    if (!first.settings.denoise) return pictures;
    // The denoiser's guides are of the first hit, and so free of parted paths: they must give the same picture.
    RenderedFrame guidedByFirst = second.frame;
    guidedByFirst.film.albedo = first.film.albedo;
    guidedByFirst.film.normalDepth = first.film.normalDepth;
    if (!DiffLimits().allow(compare(ldrImageOf(guidedByFirst), pictures.second))) pictures.diff.noise.reset();
    return pictures;
}

ComparedPictures compareWithStored(const MadeFrame& first, Image8 stored, const CompareOptions& options) {
    const RenderSettings& settings = first.frame.settings;
    ComparedPictures pictures{ldrImageOf(first.frame), std::move(stored)};
    pictures.diff = {compare(pictures.first, pictures.second, options)};
    if (!isNoisy(settings)) return pictures;
    if (!settings.denoise && settings.sampling != Sampling::Corners) {
        pictures.diff.noise = verdictOn(pictures.first, pictures.second, first);
        return pictures;
    }
    // The stored picture's pixels are not independent, so the test needs its film. If the CPU made it, it can again.
    if (DiffLimits().allow(pictures.diff)) return pictures;
    const auto cpu = makeCpuRenderer();
    if (cpu->statistics().backend == first.renderer.statistics().backend) return pictures;
    cpu->setScene(first.scene);
    const ComparedPictures both = compareFrames(first.frame, {*cpu, first.scene, render(*cpu, first.scene)});
    if (compare(both.second, pictures.second).worstError <= 1) pictures.diff.noise = both.diff.noise;
    return pictures;
}

}  // namespace raywalk
