#include "viewer/tracing/live_picture.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr double kPatienceSeconds = 0.15;
constexpr double kStallSeconds = 0.4;     // A job that takes longer is announced.
constexpr double kUpscalingShare = 0.15;  // Of a frame.

Image8 wiped(Image8 left, const Image8& right, float share) {
    const int split = std::clamp(int(std::lround(share * float(left.size.width))), 0, left.size.width);
    for (int y = 0; y < left.size.height; ++y) {
        std::copy_n(&right.at(0, y) + split, left.size.width - split, &left.at(0, y) + split);
    }
    return left;
}

// Where the two agree the picture shows in dim grey, so that one can still find one's way.
Image8 heatOverPicture(const Image8& first, const Image8& second) {
    Image8 heat = heatMap(first, second);
    for (std::size_t i = 0; i < heat.pixels.size(); ++i) {
        const Rgba8 pixel = first.pixels[i];
        const int grey = (pixel.r + 2 * pixel.g + pixel.b) / 20;
        if (pixel == second.pixels[i]) heat.pixels[i] = Rgba8(grey, grey, grey, 255);
    }
    return heat;
}

}  // namespace

LivePicture::LivePicture(Studio& studio, Presenter& presenter, Device& device, const GpuOptions& options,
                         bool picturesOnHost)
    : studio_(studio),
      presenter_(presenter),
      preparesUnasked_(!device.isSoftware()),
      tracer_(device, options, picturesOnHost),
      worker_(WindowSystem::wake) {}

TraceJob LivePicture::wantedJob(Size size) const {
    const ViewOptions& view = studio_.view;
    TraceJob job{.scene = studio_.document.snapshot()};
    job.backends = view.comparison != Comparison::Off ? Backends::Both : view.onCpu ? Backends::Cpu : Backends::Vulkan;
    if (view.show == Show::TraversalCost) job.backends = Backends::Vulkan;  // Embree does not tell its own.
    job.params.camera = studio_.shownCamera(size);
    RenderSettings& settings = job.params.settings = job.scene->settings;
    settings.size = size;
    settings.samples = restingSamples(settings);
    settings.sampling = Sampling::Sequence;
    settings.adaptiveThreshold.reset();
    settings.rows.reset();
    settings.show = view.show;
    const bool usesHistory = job.backends == Backends::Vulkan && view.show == Show::Color;
    settings.denoise = settings.denoise && usesHistory;
    // The first picture does not wait for the upscaler's shader.
    if (view.upscales && usesHistory && studio_.status.pictures > 0)
        job.upscalingSeconds = kUpscalingShare / view.targetFps;
    return job;
}

// A software device compiles on the cores that trace, so it waits for a sign that the user means to edit.
Readiness LivePicture::wantedReadiness() const {
    const bool edits = preparesUnasked_ || studio_.selection || studio_.view.tab;
    return {.editing = edits && studio_.view.show == Show::Color, .rayTrees = studio_.view.tool == Tool::Rays};
}

bool LivePicture::hasPreparedShader() const {
    return studio_.status.preparing && !worker_.busy() && !studio_.document.isEditing() && tracer_.hasPreparedShader();
}

bool LivePicture::startJob(Size size) {
    TraceJob next = wantedJob(size);
    next.reloadsShaders = std::exchange(studio_.requests.reloadShaders, false);
    job_.params.firstSample = 0;
    const bool contentChanged =
        next.scene != job_.scene || next.params.settings != job_.params.settings || next.reloadsShaders;
    const bool moved = next.params.camera != job_.params.camera;
    const bool changed = contentChanged || moved || next.backends != job_.backends;
    if (failed_ && !changed) return false;

    // Each of these empties the film too.
    bool restarts = false;
    const bool atFullSize = job_.plan.size == size;
    if (studio_.inspected && (contentChanged || studio_.inspected != inspected_)) {
        next.inspects = studio_.inspected;
        restarts =
            !atFullSize || firstSample_ != 0 || inspectedParams(*next.inspects, next.params.settings) != next.params;
    }
    inspected_ = studio_.inspected;
    // A picture at rest always begins with sample 0, so that the same scene and camera give the same pixels.
    if (atFullSize && firstSample_ != 0) restarts = true;

    pacer_.setTargetFps(studio_.view.targetFps);
    // A slow device takes several frames to filter a picture at rest, and traces nothing meanwhile.
    const bool goesOnToneMapping = result_.unmapped && !changed && !restarts;
    next.plan =
        goesOnToneMapping ? FramePlan{.size = job_.plan.size} : pacer_.plan(next.params.settings, changed || restarts);
    // Never in motion, as taking up a shader can hold a software device for a second.
    if (next.plan.kind == FrameKind::Moving || next.backends == Backends::Cpu) {
        prepared_.reset();
        studio_.status.preparing = false;
    } else if (!studio_.document.isEditing() && (prepared_ != wantedReadiness() || hasPreparedShader())) {
        next.prepares = prepared_ = wantedReadiness();
    }
    if (next.plan.kind == FrameKind::Idle && !next.inspects && !goesOnToneMapping && !next.prepares) return false;
    if (next.plan.startsFrame) {
        // Noise that differs from frame to frame averages out; in a clean picture it would only make edges crawl.
        const bool noisy = next.params.settings.denoise || next.params.settings.integrator == Integrator::Path;
        firstSample_ = changed && noisy ? 1 + frameCount_++ % 4096 : 0;
    }
    next.params.firstSample = firstSample_;
    next.toneMaps = goesOnToneMapping ||
                    (next.plan.showable && next.plan.region.y + next.plan.region.height == next.plan.size.height);
    if (next.plan.kind != FrameKind::Moving) next.toneMappingSeconds = pacer_.targetSeconds();

    cameraMoved_ = moved && job_.scene && next.params.settings.size == job_.params.settings.size;
    job_ = std::move(next);
    sinceStart_ = {};
    worker_.start([this] { result_ = tracer_.run(job_); });
    return true;
}

bool LivePicture::advance(Size size) {
    const bool started = !worker_.busy() && startJob(size);
    bool changed = false;
    try {
        if (worker_.busy() && worker_.finish(started ? kPatienceSeconds : 0)) changed = takeResult();
    } catch (const InputError& error) {
        failed_ = true;
        studio_.status.preparing = false;
        studio_.notices.shaderError = error.what();
    }
    idle_ = !started && !worker_.busy() && !unpaced_;
    studio_.status.idle = idle_;
    studio_.status.stalled = worker_.busy() && sinceStart_.seconds() > kStallSeconds;
    return composeComparison() || changed;
}

bool LivePicture::takeResult() {
    Status& status = studio_.status;
    if (std::exchange(failed_, false) || job_.reloadsShaders)
        studio_.notices.shaderError = result_.shaderError.value_or("");
    if (result_.inspection && studio_.inspected) {
        // A search has settled on a sample.
        if (studio_.inspected == job_.inspects) studio_.inspected = inspected_ = result_.inspection->of;
        studio_.inspection = std::move(result_.inspection);
    }
    if (job_.prepares) {
        status.preparing = result_.preparing;
    } else if (status.preparing) {
        prepared_.reset();  // The job may have needed that shader, and taken it up itself.
    }
    std::ranges::move(result_.warnings, std::back_inserter(studio_.notices.warnings));
    status.statistics = result_.statistics;
    status.raysPerSecond.add(double(result_.rays), result_.traceSeconds);
    unpaced_ = true;
    const bool mapped = job_.toneMaps && !result_.unmapped;
    if (mapped) showPicture();
    return mapped;
}

void LivePicture::showPicture() {
    Status& status = studio_.status;
    status.pictureSize = job_.plan.size;
    status.samples = pacer_.samples();
    status.wantedSamples = job_.params.settings.samples;
    ++status.pictures;
    if (job_.scene == studio_.document.snapshot() && status.samples > 0) studio_.document.markShown();
    status.diff.reset();
    compared_[0] = compared_[1] = {};
    composed_.reset();
    if (job_.backends == Backends::Both) {
        status.diff = result_.diff;
        compared_[0] = std::move(result_.levels);
        compared_[1] = std::move(result_.reference);
    } else if (result_.image) {
        presenter_.setPicture(*result_.image);
    } else {
        presenter_.setPicture(std::move(result_.levels));
    }
}

bool LivePicture::composeComparison() {
    const std::pair wanted(studio_.view.comparison, studio_.view.wipe);
    if (compared_[0].empty() || wanted.first == Comparison::Off || composed_ == wanted) return false;
    composed_ = wanted;
    presenter_.setPicture(wanted.first == Comparison::Wipe ? wiped(compared_[0], compared_[1], wanted.second)
                                                           : heatOverPicture(compared_[0], compared_[1]));
    return true;
}

void LivePicture::finishFrame(double otherSeconds) {
    if (!std::exchange(unpaced_, false) || job_.plan.kind == FrameKind::Idle) return;
    // In motion, tone mapping shrinks with the picture. At rest it comes once a pass, whatever the slice.
    const double growing = result_.traceSeconds + (job_.plan.kind == FrameKind::Moving ? result_.toneMapSeconds : 0);
    pacer_.finish(growing, result_.traceSeconds + result_.toneMapSeconds + otherSeconds);
}

}  // namespace raywalk
