#include "engine/live/tracer.h"

#include <algorithm>
#include <utility>

#include "core/stopwatch.h"
#include "cpu/cpu_renderer.h"
#include "gpu/display_download.h"
#include "gpu/vulkan/device.h"
#include "render/tone_mapping.h"

namespace raywalk {

namespace {

double setupSeconds(const Statistics& statistics) {
    return statistics.buildSeconds + statistics.compileSeconds;
}

FrameParams atPlannedSize(FrameParams params, const FramePlan& plan) {
    params.settings.size = plan.size;
    return params;
}

}  // namespace

FrameParams inspectedParams(const InspectedSample& inspected, RenderSettings settings) {
    settings.size = inspected.size;
    settings.show = Show::Color;
    return {.camera = inspected.camera, .settings = settings};
}

Tracer::Tracer(Device& device, GpuOptions options, bool picturesOnHost)
    : device_(device),
      options_(std::move(options)),
      askedTraversal_(options_.traversal),
      picturesOnHost_(picturesOnHost) {
    options_.interactive = true;
    options_.overlapsFrames = !picturesOnHost;
    options_.onWarning = [this, also = options_.onWarning](const std::string& text) {
        warnings_.push_back(text);
        if (also) also(text);
    };
}

GpuRenderer& Tracer::gpu() {
    if (!gpuRenderer_) gpuRenderer_ = makeGpuRenderer(device_, options_);
    return *gpuRenderer_;
}

void Tracer::chooseTraversal(Show show) {
    if (!device_.info().rayQuery) return;
    const Traversal wanted = traversalFor(show, askedTraversal_);
    if (std::exchange(options_.traversal, wanted) == wanted) return;
    gpuRenderer_.reset();
    vulkan_ = {};
}

bool Tracer::hasPreparedShader() const {
    return gpuRenderer_ && gpuRenderer_->hasPreparedShader();
}

Renderer& Tracer::rendererOf(const Slot& slot) {
    if (&slot == &cpu_ && !cpuRenderer_) cpuRenderer_ = makeCpuRenderer();
    return &slot == &cpu_ ? *cpuRenderer_ : gpu();
}

Renderer& Tracer::ready(Slot& slot, const std::shared_ptr<const Scene>& scene) {
    Renderer& renderer = rendererOf(slot);
    if (slot.scene != scene) {
        slot.params.reset();
        renderer.setScene(*scene);
        slot.scene = scene;
    }
    return renderer;
}

Renderer& Tracer::prepareFrame(Slot& slot, const TraceJob& job, const FrameParams& params, double affordablePixels) {
    if (!job.plan.startsFrame) return ready(slot, job.scene);
    Renderer& renderer = rendererOf(slot);
    const HistoryUse::PassRunner run = [&](std::span<const Pass> passes) {
        &slot == &cpu_ ? hostPasses_.run(passes, *renderer.hostFilm()) : gpu().runPasses(passes);
    };
    slot.params.reset();
    if (slot.scene && slot.scene->nodes != job.scene->nodes) slot.history.expectMoves();
    const bool plays = std::exchange(slot.clipTime, params.settings.clipTime) != params.settings.clipTime;
    if (slot.scene != job.scene || plays) slot.history.beforeChange(renderer, params, job.plan, run);
    slot.history.startFrame(ready(slot, job.scene), params, job.plan, job.history, affordablePixels, run);
    return renderer;
}

RayTree Tracer::replay(Slot& slot, const TraceJob& job, int sample) {
    // The replay hands over an edited scene before any probe has seen the old one.
    if (slot.scene != job.scene) slot.history.forget();
    Renderer& renderer = ready(slot, job.scene);
    const FrameParams params = inspectedParams(*job.inspects, job.params.settings);
    if (slot.params != params) {
        slot.params.reset();
        renderer.startFrame(params);
        slot.params = params;
    }
    return renderer.traceTree(job.inspects->pixel, sample);
}

Inspection Tracer::inspect(const TraceJob& job) {
    Inspection worst{*job.inspects, job.scene};
    const int searched = std::exchange(worst.of.searchedSamples, 0);
    const int first = searched > 0 ? 0 : worst.of.sample;
    float largestGap = 0;
    for (int sample = first; sample < first + std::max(searched, 1); ++sample) {
        RayTree vulkan = replay(vulkan_, job, sample);
        RayTree cpu = replay(cpu_, job, sample);
        const float gap = glm::distance(vulkan.color, cpu.color);
        if (sample != first && !(gap > largestGap)) continue;
        largestGap = gap;
        worst.of.sample = sample;
        worst.vulkan = std::move(vulkan);
        worst.cpu = std::move(cpu);
    }
    worst.parting = firstParting(worst.vulkan, worst.cpu);
    return worst;
}

void Tracer::runOnVulkan(const TraceJob& job, TraceResult& result) {
    GpuRenderer& renderer = gpu();
    const FramePlan& plan = job.plan;
    const double affordablePixels =
        job.history.upscalingSeconds > 0 ? job.history.upscalingSeconds / renderer.upscalingSecondsPerPixel() : 0;
    const bool overlaps = plan.kind == FrameKind::Moving && renderer.overlaps(job.params);
    if (!overlaps) renderer.finish();
    const Statistics before = renderer.statistics();
    const DeviceTimes timesBefore = renderer.times();
    const Stopwatch clock;
    prepareFrame(vulkan_, job, job.params, affordablePixels);
    if (plan.kind != FrameKind::Idle) renderer.queueTrace(plan.region, plan.samples);
    if (plan.startsFrame) vulkan_.params = atPlannedSize(job.params, plan);
    renderer.setDisplay(job.params.settings);
    if (HistoryUse& history = vulkan_.history; job.toneMaps && history.isUsed()) {
        result.image = renderer.runPasses(history.passes(job.params.settings, job.samples), job.toneMappingSeconds);
        if (result.image) history.finish();
    } else if (job.toneMaps) {
        result.image = renderer.toneMap();
    }
    if (!overlaps) renderer.finish();
    const double pixels = double(plan.size.area()) * plan.samples;
    const double earlierPixels = std::exchange(pixelsInFlight_, overlaps ? pixels : 0);
    if (overlaps) result.timedPixels = earlierPixels;
    result.unmapped = job.toneMaps && !result.image;

    const Statistics after = renderer.statistics();
    const DeviceTimes times = renderer.times();
    result.rays = after.rays.traced() - before.rays.traced();
    result.traceSeconds = times.tracing - timesBefore.tracing;
    result.toneMapSeconds = times.postProcessing - timesBefore.postProcessing;
    // A device that also shows the window may hold its queue until the screen's refresh.
    const double awaited =
        picturesOnHost_ ? result.traceSeconds + result.toneMapSeconds : times.waiting - timesBefore.waiting;
    result.overheadSeconds = std::max(clock.seconds() - awaited - (setupSeconds(after) - setupSeconds(before)), 0.0);

    if (!result.image || (job.backends == Backends::Vulkan && !picturesOnHost_)) return;
    const Stopwatch downloading;
    result.picture = downloadPicture(device_, *std::exchange(result.image, std::nullopt));
    result.toneMapSeconds += downloading.seconds();
}

void Tracer::runOnCpu(const TraceJob& job, TraceResult& result) {
    const Statistics before = rendererOf(cpu_).statistics();
    const double affordablePixels =
        job.history.upscalingSeconds > 0 ? job.history.upscalingSeconds / hostPasses_.upscalingSecondsPerPixel() : 0;
    const Stopwatch tracing;
    FrameParams params = job.params;
    const bool testsNoise = job.backends == Backends::Both && isNoisy(params.settings);
    params.aovs.variance = testsNoise;
    Renderer& renderer = prepareFrame(cpu_, job, params, affordablePixels);
    if (job.plan.kind != FrameKind::Idle) renderer.trace(job.plan.region, job.plan.samples);
    if (job.plan.startsFrame) cpu_.params = atPlannedSize(job.params, job.plan);
    const Statistics after = renderer.statistics();
    result.traceSeconds += tracing.seconds() - (setupSeconds(after) - setupSeconds(before));
    result.rays += after.rays.traced() - before.rays.traced();
    if (!job.toneMaps) return;

    const Stopwatch toneMapping;
    const Film& film = *renderer.hostFilm();
    const RenderSettings& settings = cpu_.params->settings;
    if (cpu_.history.isUsed()) {
        result.picture = hostPasses_.run(cpu_.history.passes(settings, job.samples), film);
        cpu_.history.finish();
    } else {
        (job.backends == Backends::Cpu ? result.picture : result.reference) = toneMapped(film, settings);
    }
    if (job.backends == Backends::Both) result.diff = {compare(result.picture, result.reference)};
    // A reduced picture is gone too soon to be judged.
    if (testsNoise && settings.size == job.params.settings.size) {
        const bool needsNoise = !DiffLimits().allow(result.diff) && !film.variance.empty();
        result.diff.noise = testAgainstNoise(result.picture, result.reference,
                                             needsNoise ? noiseLevels(film, film, settings) : Image<float>());
    }
    result.toneMapSeconds += toneMapping.seconds();
}

// In motion the exposure glides after the meter, and at rest it is that of a rendered picture.
void Tracer::expose(TraceJob& job) {
    constexpr double kMeteringSeconds = 0.3;
    constexpr float kGlide = 0.15f;
    if (!job.params.settings.autoExposure) return meteredStops_.reset();
    if (job.plan.startsFrame || !meteredStops_) {
        const bool glides = meteredStops_ && (job.params.isMoving() || job.plan.size != job.params.settings.size);
        if (!glides || sinceMetered_.seconds() > kMeteringSeconds) {
            meteredStops_ = meter_.stopsFor(*job.scene, job.params);
            sinceMetered_ = {};
        }
        shownStops_ = glm::mix(shownStops_, *meteredStops_, glides ? kGlide : 1);
    }
    job.params.settings.exposureStops += shownStops_;
}

TraceResult Tracer::run(TraceJob job) {
    expose(job);
    for (Slot* slot : {&vulkan_, &cpu_}) {
        if (slot->params)
            slot->params->settings = withSettingsOf(slot->params->settings, job.params.settings, Invalidates::Display);
    }
    TraceResult result;
    chooseTraversal(job.params.settings.show);
    if (job.reloadsShaders && gpuRenderer_) {
        try {
            gpu().reloadShaders();
            vulkan_.params.reset();
            vulkan_.history.forget();
        } catch (const InputError& error) {
            result.shaderError = error.what();
        }
    }
    if (job.inspects) result.inspection = inspect(job);
    if (job.plan.kind != FrameKind::Idle || job.toneMaps) {
        if (job.backends != Backends::Cpu) runOnVulkan(job, result);
        if (job.backends != Backends::Vulkan) runOnCpu(job, result);
    }
    if (job.prepares) result.preparing = gpu().prepare(*job.prepares);
    result.isNoisy = (job.backends == Backends::Cpu ? cpu_ : vulkan_).history.filters();
    result.warnings = std::exchange(warnings_, {});
    result.statistics = job.backends == Backends::Cpu ? cpuRenderer_->statistics() : gpuRenderer_->statistics();
    return result;
}

}  // namespace raywalk
