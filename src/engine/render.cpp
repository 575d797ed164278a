#include "raywalk/render.h"

#include <fmt/core.h>

#include "core/error.h"
#include "engine/finishing.h"
#include "engine/tracing.h"

namespace raywalk {
namespace {

// Tone mapping and writing the picture come out of the time limit too. Measured on two slow cores.
constexpr double kWritingSecondsPerPixel = 0.4e-6;
constexpr double kDenoisingSecondsPerPixel = 2e-6;

}  // namespace

FrameParams frameParamsOf(const Scene& scene, bool wantsAovs) {
    const bool denoise = scene.settings.denoise;
    return {scene.camera, scene.settings, {.variance = denoise, .aovs = denoise || wantsAovs}};
}

Goal tracingGoal(Goal goal, const RenderSettings& settings, double spentSeconds) {
    const Size size = settings.size;
    const Rect region = goal.coverage.region.value_or(Rect{0, 0, size.width, size.height});
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 || region.width > size.width - region.x ||
        region.height > size.height - region.y) {
        throw InputError(fmt::format("the region reaches outside the picture, which is {}x{}", size.width, size.height),
                         Hint::CheckRegion);
    }
    if (goal.seconds) {
        const double perPixel = kWritingSecondsPerPixel + (settings.denoise ? kDenoisingSecondsPerPixel : 0);
        const double left = *goal.seconds - spentSeconds;
        goal.seconds = std::max({left - perPixel * region.width * region.height, left / 4, 1e-6});
    }
    return goal;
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
    if (options.goal.coverage.parts > 1) throw InputError("a part is no picture, and can only be written for merging");
    const Goal goal = tracingGoal(options.goal, scene.settings);
    const Statistics before = renderer.statistics();
    runSchedule(renderer, frameParamsOf(scene, options.aovs), goal, stepHookFor(progress));
    warnOfBadSamples(renderer, before, log);
    return finishedFrame(renderer.takeFilm(), scene.settings, goal.coverage, goal.seconds.has_value());
}

}  // namespace raywalk
