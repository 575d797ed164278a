#include "engine/render.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/stopwatch.h"
#include "engine/batch/time_reserve.h"
#include "engine/output/exposure_meter.h"
#include "engine/output/finishing.h"
#include "engine/tracing.h"
#include "scene/animation/posing.h"

namespace raywalk {

FrameParams frameParamsOf(const Scene& scene, bool wantsAovs) {
    const bool denoise = scene.settings.denoise;
    const ClipTime clipTime = scene.settings.clipTime;
    const auto cameraAfter = [&](float seconds) {
        return posedCamera(scene, {clipTime.clip, clipTime.seconds + seconds}, scene.camera);
    };
    FrameParams params{cameraAfter(0), scene.settings, denoise ? kDenoiserAovs : AovSet{.surface = wantsAovs}};
    checkDistortion(params.camera, scene.settings.size);
    const float open = scene.settings.shutter / scene.cameraPath.framesPerSecond;
    if (open > 0 && clipTime.clip) params.shutter = {open, cameraAfter(-open / 2), cameraAfter(open / 2)};
    params.purpose = Purpose::Still;
    params.settings.exposureStops += ExposureMeter().stopsFor(scene, params);
    return params;
}

EarlierFrame frameBefore(const Scene& scene) {
    ClipTime clipTime = scene.settings.clipTime;
    if (clipTime.clip) clipTime.seconds -= 1 / scene.cameraPath.framesPerSecond;
    return {posedCamera(scene, clipTime, scene.camera), clipTime};
}

void checkRegion(const FilmSubset& subset, Size size) {
    const Rect region = subset.region.value_or(Rect{0, 0, size.width, size.height});
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 || region.width > size.width - region.x ||
        region.height > size.height - region.y) {
        throw InputError(fmt::format("the region reaches outside the picture, which is {}x{}", size.width, size.height),
                         Hint::CheckRegion);
    }
}

StepHook stepHookFor(const Progress& progress) {
    return [progress](double done) {
        if (progress.onStep) progress.onStep(done);
        return !progress.stopped();
    };
}

void warnOfBadSamples(const Renderer& renderer, const Statistics& before, const Log& log) {
    const std::uint64_t count = renderer.statistics().badSamples - before.badSamples;
    if (count > 0) log.warn(fmt::format("{} samples were not finite, and count as black", count));
}

RenderedFrame render(Renderer& renderer, const Scene& scene, const RenderOptions& options, const Progress& progress,
                     const Log& log) {
    if (options.criteria.subset.shardCount > 1)
        throw InputError("a part is no picture, and can only be written for merging");
    checkRegion(options.criteria.subset, scene.settings.size);
    const Stopwatch clock;
    const FrameParams params = frameParamsOf(scene, options.aovs);
    const double reserve =
        finishingSeconds(renderer, params, options.criteria, [&](const RenderSettings& settings, const StopCriteria&) {
            (void)ldrImageOf(RenderedFrame{renderer.takeFilm(), settings});
        });
    const StopCriteria criteria = withTimeReserve(options.criteria, reserve, clock.seconds());
    const Statistics before = renderer.statistics();
    runSchedule(renderer, params, criteria, stepHookFor(progress));
    warnOfBadSamples(renderer, before, log);
    return finishedFrame(renderer.takeFilm(), params.settings, criteria.subset, criteria.seconds.has_value());
}

RenderedFrame renderBlurred(Renderer& renderer, const Scene& scene, const std::function<Scene(float)>& sceneAt,
                            const Progress& progress, const Log& log) {
    constexpr int kMaxInstants = 256;
    FrameParams params = frameParamsOf(scene, false);
    params.shutter.reset();
    params.purpose = Purpose::Plain;
    const RenderSettings settings = params.settings;
    const Statistics before = renderer.statistics();
    const int instants = std::min(settings.samples, kMaxInstants);
    std::optional<Film> film;
    for (int instant = 0; instant < instants && !(film && progress.stopped()); ++instant) {
        const Scene moment = sceneAt(settings.shutter * ((float(instant) + 0.5f) / float(instants) - 0.5f));
        params.settings.clipTime = moment.settings.clipTime;
        params.camera = posedCamera(moment, moment.settings.clipTime, moment.camera);
        renderer.setScene(moment);
        renderer.startFrame(params);
        if (film) renderer.writeFilm(*film);
        renderer.trace(FilmLayout(settings, {}).bounds(), (settings.samples + instant) / instants);
        film = renderer.takeFilm();
    }
    warnOfBadSamples(renderer, before, log);
    return finishedFrame(std::move(*film), settings, {}, false);
}

}  // namespace raywalk
