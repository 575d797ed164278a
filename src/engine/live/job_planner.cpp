#include "engine/live/job_planner.h"

#include <utility>

namespace raywalk {
namespace {

constexpr std::uint32_t kNoisePatterns = 4096;
// A moving frame that has time to spare at full size takes up to this many samples, if it is noisy.
constexpr int kMaxMovingSamples = 8;
// At rest, tracing gets at least this many times as long as filtering does.
constexpr double kTracingPerToneMapping = 3;

bool completesPass(const FramePlan& plan) {
    return plan.showable && plan.region.y + plan.region.height == plan.size.height;
}

// Each frame brings its own camera, and its own settings for sampling and display.
bool stagesAlike(Scene scene, const Scene& other) {
    scene.camera = other.camera;
    scene.settings = withSettingsOf(other.settings, scene.settings, Invalidates::Staging);
    return scene == other;
}

}  // namespace

JobPlanner::Change JobPlanner::changeIn(const ViewRequest& request, bool editsScene) const {
    const RenderSettings& settings = request.params.settings;
    if (editsScene || request.reloadsShaders ||
        settings != withSettingsOf(job_.params.settings, settings, Invalidates::Display)) {
        return Change::Content;
    }
    if (request.params.camera != job_.params.camera || request.backends != job_.backends ||
        request.history.denoises != job_.history.denoises || request.history.antialiases != job_.history.antialiases)
        return Change::View;
    // A picture at rest always begins with sample 0, so that the same scene and camera give the same pixels.
    if (job_.plan.size == request.params.settings.size && job_.params.isMoving()) return Change::Restart;
    if (request.inspected && request.inspected != inspected_ && replayEndsFrame(request)) return Change::Restart;
    return settings != job_.params.settings || request.scene != requestedScene_ ? Change::Display : Change::None;
}

// Replaying a sample of any frame but the one in progress starts that other frame.
bool JobPlanner::replayEndsFrame(const ViewRequest& request) const {
    return job_.plan.size != request.params.settings.size ||
           inspectedParams(*request.inspected, request.params.settings) != request.params;
}

std::optional<PrewarmSet> JobPlanner::shadersToPrepare(const ViewRequest& request, const FramePlan& plan) {
    // Never in motion, as taking up a shader can hold a software device for a second.
    if (plan.kind == FrameKind::Moving || request.backends == Backends::Cpu) {
        prepared_.reset();
        preparing_ = false;
        return std::nullopt;
    }
    if (request.editing || (prepared_ == request.prewarm && !(preparing_ && request.shaderIsPrepared)))
        return std::nullopt;
    return prepared_ = request.prewarm;
}

// Samples that differ from frame to frame average out; in a clean picture with no history they would make edges crawl.
std::uint32_t JobPlanner::firstSampleOf(const TraceJob& job, Change change) {
    const RenderSettings& settings = job.params.settings;
    const bool varies = job.history.any() || settings.occlusion > 0 || rowOf(kIntegrators, settings.integrator).noisy;
    if (change < Change::View || !varies) return 0;
    return 1 + std::exchange(movingSamples_, movingSamples_ + std::uint32_t(job.plan.samples)) % kNoisePatterns;
}

// A slow device would spend most of its time at rest on filtering pictures that hardly differ.
bool JobPlanner::isWorthShowing(const TraceJob& job) const {
    return !job.history.any() || job.samples <= 2 || job.samples >= job.params.settings.samples ||
           job.plan.kind == FrameKind::Moving ||
           tracedSinceShown_ + lastTracing_ >= kTracingPerToneMapping * toneMapping_;
}

const TraceJob* JobPlanner::next(const ViewRequest& request) {
    const bool editsScene =
        request.scene != requestedScene_ && !(job_.scene && stagesAlike(*request.scene, *job_.scene));
    const Change change = changeIn(request, editsScene);
    if (state_ == State::Failed && change < Change::View) return nullptr;

    requestedScene_ = request.scene;
    TraceJob job{.scene = editsScene ? request.scene : job_.scene,
                 .backends = request.backends,
                 .params = request.params,
                 .history = request.history,
                 .reloadsShaders = request.reloadsShaders};
    if (change == Change::Content || request.inspected != inspected_) job.inspects = request.inspected;
    inspected_ = request.inspected;

    pacer_.setTargetFps(request.targetFps);
    if (state_ == State::ToneMapping && change <= Change::Display) {
        job.plan = {.size = job_.plan.size};
        job.samples = job_.samples;
        job.toneMaps = true;
    } else {
        const bool gainsBySamples = change >= Change::View && wasNoisy_;
        job.plan = pacer_.plan(job.params.settings, change > Change::Display, gainsBySamples ? kMaxMovingSamples : 1);
        job.samples = pacer_.samplesAtAnySize();
        job.toneMaps = (completesPass(job.plan) && isWorthShowing(job)) ||
                       (change == Change::Display && (job.plan.showable || job.plan.kind == FrameKind::Idle));
    }
    job.prepares = shadersToPrepare(request, job.plan);
    if (job.plan.kind == FrameKind::Idle && !job.toneMaps && !job.inspects && !job.prepares) return nullptr;

    job.params.firstSample = job.plan.startsFrame ? firstSampleOf(job, change) : job_.params.firstSample;
    if (job.params.firstSample != 0)
        job.params.purpose = request.reusesLight ? Purpose::MovingWithReuse : Purpose::Moving;
    if (job.plan.kind != FrameKind::Moving) job.toneMappingSeconds = pacer_.targetSeconds();
    const RenderSettings& before = job_.params.settings;
    moved_ = job_.scene && job.params.settings.size == before.size &&
             (job.params.camera != job_.params.camera || job.params.settings.clipTime != before.clipTime);
    job_ = std::move(job);
    return &job_;
}

void JobPlanner::finished(const TraceResult& result) {
    wasNoisy_ = result.isNoisy;
    if (job_.plan.kind != FrameKind::Idle) lastTracing_ = result.traceSeconds;
    if (job_.toneMaps && state_ != State::ToneMapping) tracedSinceShown_ = toneMapping_ = 0;
    toneMapping_ += result.toneMapSeconds;
    if (!job_.toneMaps) tracedSinceShown_ += result.traceSeconds;
    state_ = result.unmapped ? State::ToneMapping : State::Tracing;
    if (result.inspection) inspected_ = result.inspection->of;  // A search has settled on a sample.
    if (job_.prepares) {
        preparing_ = result.preparing;
    } else if (preparing_) {
        prepared_.reset();  // The job may have needed that shader, and taken it up itself.
    }
}

void JobPlanner::failed() {
    state_ = State::Failed;
    preparing_ = false;
}

void JobPlanner::shown(const TraceResult& result, double otherSeconds) {
    if (job_.plan.kind == FrameKind::Idle || result.timedPixels == 0.0) return;
    // In motion, tone mapping shrinks with the picture. At rest it comes once a pass, whatever the slice.
    const double growing = result.traceSeconds + (job_.plan.kind == FrameKind::Moving ? result.toneMapSeconds : 0);
    pacer_.finish(growing, result.traceSeconds + result.toneMapSeconds + result.overheadSeconds + otherSeconds,
                  result.timedPixels);
}

}  // namespace raywalk
