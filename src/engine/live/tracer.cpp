#include "engine/live/tracer.h"

#include <algorithm>
#include <utility>

#include "core/stopwatch.h"
#include "cpu/cpu_renderer.h"
#include "gpu/display_download.h"
#include "gpu/vulkan/device.h"
#include "render/tone_mapping.h"

namespace raywalk {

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

double Tracer::setupSeconds() const {
    double seconds = 0;
    for (const Renderer* renderer : std::array<const Renderer*, 2>{gpuRenderer_.get(), cpuRenderer_.get()}) {
        if (!renderer) continue;
        const Statistics statistics = renderer->statistics();
        seconds += statistics.buildSeconds + statistics.compileSeconds;
    }
    return seconds;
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

void Tracer::trace(Slot& slot, const TraceJob& job, TraceResult& result) {
    Renderer& renderer = ready(slot, job.scene);
    const bool startsOnVulkan = &slot == &vulkan_ && job.plan.startsFrame;
    const FrameParams params =
        startsOnVulkan ? history_.startFrame(gpu(), job.params, job.plan, job.upscalingSeconds) : job.params;
    const double setupBefore = setupSeconds();
    const std::uint64_t raysBefore = renderer.statistics().rays.traced();
    const Stopwatch clock;
    if (job.plan.startsFrame) slot.params.reset();
    traceFrame(renderer, params, job.plan);
    if (job.plan.startsFrame) {
        slot.params = job.params;
        slot.params->settings.size = job.plan.size;
    }
    result.traceSeconds += clock.seconds() - (setupSeconds() - setupBefore);
    result.rays += renderer.statistics().rays.traced() - raysBefore;
}

void Tracer::toneMap(const TraceJob& job, TraceResult& result) {
    const double setupBefore = setupSeconds();
    const Stopwatch clock;
    if (job.backends != Backends::Cpu) {
        const std::optional<DisplayImage> image = history_.toneMap(gpu(), job.toneMappingSeconds);
        result.unmapped = !image;
        if (job.backends == Backends::Vulkan && !picturesOnHost_) {
            result.image = image;
        } else if (image) {
            result.picture = downloadPicture(device_, *image, staging_);
        }
    }
    if (job.backends != Backends::Vulkan) {
        const RenderSettings& settings = cpu_.params->settings;
        (job.backends == Backends::Cpu ? result.picture : result.reference) =
            toneMapped(cpuRenderer_->readFilm(), settings);
    }
    if (job.backends == Backends::Both) result.diff = compare(result.picture, result.reference);
    result.toneMapSeconds = clock.seconds() - (setupSeconds() - setupBefore);
}

TraceResult Tracer::run(const TraceJob& job) {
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
    if (job.plan.kind != FrameKind::Idle) {
        if (job.backends != Backends::Cpu) trace(vulkan_, job, result);
        if (job.backends != Backends::Vulkan) trace(cpu_, job, result);
    }
    if (job.toneMaps) toneMap(job, result);
    if (job.prepares) result.preparing = gpu().prepare(*job.prepares);
    result.warnings = std::exchange(warnings_, {});
    result.statistics = job.backends == Backends::Cpu ? cpuRenderer_->statistics() : gpuRenderer_->statistics();
    return result;
}

}  // namespace raywalk
