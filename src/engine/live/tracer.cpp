#include "engine/live/tracer.h"

#include <algorithm>
#include <utility>

#include "core/stopwatch.h"
#include "cpu/cpu_renderer.h"
#include "engine/output/picture.h"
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

Renderer& Tracer::ready(Slot& slot, const std::shared_ptr<const Scene>& scene) {
    if (&slot == &cpu_ && !cpuRenderer_) cpuRenderer_ = makeCpuRenderer();
    Renderer& renderer = &slot == &cpu_ ? *cpuRenderer_ : gpu();
    if (slot.scene != scene) {
        slot.params.reset();
        renderer.setScene(*scene);
        slot.scene = scene;
    }
    return renderer;
}

RayTree Tracer::replay(Slot& slot, const TraceJob& job, int sample) {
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
    ready(vulkan_, job.scene);
    GpuRenderer& renderer = gpu();
    const FramePlan& plan = job.plan;
    if (plan.startsFrame) vulkan_.params.reset();
    const FrameParams params =
        plan.startsFrame ? history_.startFrame(renderer, job.params, plan, job.upscalingSeconds) : job.params;

    const Statistics before = renderer.statistics();
    const DeviceTimes timesBefore = renderer.times();
    const Stopwatch clock;
    if (plan.startsFrame) renderer.startFrame(atPlannedSize(params, plan));
    if (plan.kind != FrameKind::Idle) renderer.queueTrace(plan.region, plan.samples);
    if (plan.startsFrame) vulkan_.params = atPlannedSize(job.params, plan);
    renderer.setDisplay(job.params.settings);
    if (job.toneMaps) result.image = history_.toneMap(renderer, job.toneMappingSeconds);
    renderer.finish();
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
    Renderer& renderer = ready(cpu_, job.scene);
    const Statistics before = renderer.statistics();
    const Stopwatch tracing;
    if (job.plan.startsFrame) cpu_.params.reset();
    FrameParams params = job.params;
    params.aovs.variance = params.aovs.surface = params.settings.denoise;
    const bool testsNoise = job.backends == Backends::Both && isNoisy(params.settings);
    params.aovs.variance |= testsNoise;
    traceFrame(renderer, params, job.plan);
    if (job.plan.startsFrame) cpu_.params = atPlannedSize(job.params, job.plan);
    const Statistics after = renderer.statistics();
    result.traceSeconds += tracing.seconds() - (setupSeconds(after) - setupSeconds(before));
    result.rays += after.rays.traced() - before.rays.traced();
    if (!job.toneMaps) return;

    const Stopwatch toneMapping;
    const RenderedFrame frame{renderer.readFilm(), cpu_.params->settings};
    (job.backends == Backends::Cpu ? result.picture : result.reference) =
        params.settings.denoise ? ldrImageOf(frame, Denoiser::Builtin) : toneMapped(frame.film, frame.settings);
    if (job.backends == Backends::Both) result.diff = {compare(result.picture, result.reference)};
    // A reduced picture is gone too soon to be judged.
    if (testsNoise && frame.settings.size == job.params.settings.size) {
        const bool needsNoise = !DiffLimits().allow(result.diff) && !frame.film.variance.empty();
        result.diff.noise =
            testAgainstNoise(result.picture, result.reference,
                             needsNoise ? noiseLevels(frame.film, frame.film, frame.settings) : Image<float>());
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
    result.warnings = std::exchange(warnings_, {});
    result.statistics = job.backends == Backends::Cpu ? cpuRenderer_->statistics() : gpuRenderer_->statistics();
    return result;
}

}  // namespace raywalk
