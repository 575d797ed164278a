#include "engine/live/job_planner.h"

namespace raywalk {
namespace {

constexpr std::uint32_t kNoisePatterns = 4096;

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
    if (request.params.camera != job_.params.camera || request.backends != job_.backends) return Change::View;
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

// Noise that differs from frame to frame averages out; in a clean picture it would only make edges crawl.
std::uint32_t JobPlanner::firstSampleAfter(Change change, const RenderSettings& settings) {
    const bool noisy = settings.denoise || settings.occlusion > 0 || rowOf(kIntegrators, settings.integrator).noisy;
    return change >= Change::View && noisy ? 1 + noisyFrames_++ % kNoisePatterns : 0;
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
                 .upscalingSeconds = request.upscalingSeconds,
                 .reloadsShaders = request.reloadsShaders};
    if (change == Change::Content || request.inspected != inspected_) job.inspects = request.inspected;
    inspected_ = request.inspected;

    pacer_.setTargetFps(request.targetFps);
    if (state_ == State::ToneMapping && change <= Change::Display) {
        job.plan = {.size = job_.plan.size};
        job.toneMaps = true;
    } else {
        job.plan = pacer_.plan(job.params.settings, change > Change::Display);
        job.toneMaps = completesPass(job.plan) ||
                       (change == Change::Display && (job.plan.showable || job.plan.kind == FrameKind::Idle));
    }
    job.prepares = shadersToPrepare(request, job.plan);
    if (job.plan.kind == FrameKind::Idle && !job.toneMaps && !job.inspects && !job.prepares) return nullptr;

    job.params.firstSample =
        job.plan.startsFrame ? firstSampleAfter(change, job.params.settings) : job_.params.firstSample;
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
    if (job_.plan.kind == FrameKind::Idle) return;
    // In motion, tone mapping shrinks with the picture. At rest it comes once a pass, whatever the slice.
    const double growing = result.traceSeconds + (job_.plan.kind == FrameKind::Moving ? result.toneMapSeconds : 0);
    pacer_.finish(growing, result.traceSeconds + result.toneMapSeconds + result.overheadSeconds + otherSeconds);
}

}  // namespace raywalk
