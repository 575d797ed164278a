#include "cli/still.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "core/error.h"
#include "core/platform_process.h"
#include "render/film_edits.h"

namespace raywalk {
namespace {

// Developing and writing the picture come out of the time limit too. Measured on two slow cores.
constexpr double kWritingSecondsPerPixel = 0.4e-6;
constexpr double kDenoisingSecondsPerPixel = 2e-6;

}  // namespace

Goal goalOf(const Options& options, const RenderSettings& settings, double spentSeconds) {
    const BatchFlags& batch = options.batch;
    const Size size = settings.size;
    const Rect region = batch.coverage.region.value_or(Rect{0, 0, size.width, size.height});
    if (region.x + region.width > size.width || region.y + region.height > size.height) {
        throw InputError(fmt::format("--region reaches outside the picture, which is {}x{}", size.width, size.height));
    }
    Goal goal{batch.coverage, std::nullopt, batch.noise, options.scene.samples};
    if (batch.seconds) {
        const double perPixel = kWritingSecondsPerPixel + (settings.denoise ? kDenoisingSecondsPerPixel : 0);
        const double left = *batch.seconds - spentSeconds;
        goal.seconds = std::max({left - perPixel * region.width * region.height, left / 4, 1e-6});
    }
    return goal;
}

Ending traceWithProgress(Renderer& renderer, const FrameParams& params, const Goal& goal, std::string_view label,
                         const std::function<void()>& onStep, const Film* resumed) {
    ProgressBar bar(label);
    const auto hook = [&](double done) {
        bar.show(done);
        if (onStep) onStep();
        return interruptSignal() == 0;
    };
    return runSchedule(renderer, params, goal, hook, resumed);
}

void warnOfBadSamples(const Statistics& statistics) {
    if (statistics.badSamples == 0) return;
    printProblem(fmt::format("warning: {} samples were not finite, and count as black", statistics.badSamples));
}

Exposure finishedExposure(Film film, const RenderSettings& settings, const Coverage& coverage, bool timed) {
    if (timed) fillHoles(film, coveredRect(settings, coverage));
    Exposure exposure{std::move(film), settings};
    if (const auto region = coverage.region) {
        exposure.settings.size = {region->width, region->height};
        if (settings.rows) exposure.settings.rows = {settings.rows->first - region->y, settings.rows->last - region->y};
    }
    return exposure;
}

}  // namespace raywalk
