#include "viewer/tracing/live_picture.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr double kPatienceSeconds = 0.15;    // The longest that the interface waits for a job.
constexpr double kStallSeconds = 0.4;        // A job that takes longer is announced.
constexpr double kUpscalingFraction = 0.15;  // Of a frame.

Image8 wiped(Image8 left, const Image8& right, float fraction) {
    const int split = std::clamp(int(std::lround(fraction * float(left.size.width))), 0, left.size.width);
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

ViewRequest LivePicture::viewRequest(Size size) const {
    const ViewOptions& view = studio_.view;
    ViewRequest request{.scene = studio_.document.snapshot(),
                        .targetFps = view.targetFps,
                        .reloadsShaders = studio_.requests.reloadShaders,
                        .inspected = studio_.inspected,
                        .editing = studio_.document.isEditing(),
                        .shaderIsPrepared = hasPreparedShader()};
    request.backends = view.comparison != Comparison::Off ? Backends::Both
                       : view.onCpu                       ? Backends::Cpu
                                                          : Backends::Vulkan;
    if (view.show == Show::TraversalCost) request.backends = Backends::Vulkan;  // Embree does not tell its own.
    request.params.camera = studio_.shownCamera(size);
    RenderSettings& settings = request.params.settings = request.scene->settings;
    settings.size = size;
    settings.samples = restingSamples(settings);
    if (studio_.status.renderProgress) settings.samples = std::min(settings.samples, 4);  // The render needs the time.
    settings.sampling = Sampling::Sequence;
    settings.adaptiveThreshold.reset();
    settings.rows.reset();
    settings.show = view.show;
    if (settings.background == Background::Transparent) settings.background = Background::Checker;
    settings.clipTime = studio_.clips().clipTime();
    settings.denoise = false;  // That is the filter for stills.
    const bool usesHistory = request.backends != Backends::Both && view.show == Show::Color;
    request.reusesLight = usesHistory && view.reusesLight;
    request.history.denoises = usesHistory && view.denoises;
    request.history.antialiases = usesHistory && view.upscales && request.params.camera.isProjective();
    // The first picture does not wait for the upscaler to be timed.
    if (request.history.antialiases && studio_.status.pictures > 0)
        request.history.upscalingSeconds = kUpscalingFraction / view.targetFps;
    // A software device compiles on the cores that trace, so it waits for a sign that the user means to edit.
    const bool edits = preparesUnasked_ || studio_.selection || view.tab;
    request.prewarm = {.editing = edits && view.show == Show::Color, .rayTrees = view.tool == Tool::Rays};
    return request;
}

bool LivePicture::hasPreparedShader() const {
    return planner_.preparing() && !worker_.busy() && !studio_.document.isEditing() && tracer_.hasPreparedShader();
}

bool LivePicture::startJob(Size size) {
    const TraceJob* job = planner_.next(viewRequest(size));
    studio_.requests.reloadShaders = false;
    if (!job) return false;
    sinceStart_ = {};
    worker_.start([this, job] { result_ = tracer_.run(*job); });
    return true;
}

bool LivePicture::advance(Size size) {
    const bool started = !worker_.busy() && startJob(size);
    bool changed = false;
    try {
        if (worker_.busy() && worker_.finish(started ? kPatienceSeconds : 0)) changed = takeResult();
    } catch (const InputError& error) {
        planner_.failed();
        studio_.notices.shaderError = error.what();
    }
    idle_ = !started && !worker_.busy() && !unpaced_;
    studio_.status.idle = idle_;
    studio_.status.preparing = planner_.preparing();
    studio_.status.stalled = worker_.busy() && sinceStart_.seconds() > kStallSeconds;
    return composeComparison() || changed;
}

bool LivePicture::takeResult() {
    Status& status = studio_.status;
    const TraceJob& job = planner_.job();
    if (planner_.state() == JobPlanner::State::Failed || job.reloadsShaders)
        studio_.notices.shaderError = result_.shaderError.value_or("");
    planner_.finished(result_);
    if (result_.inspection && studio_.inspected) {
        // A search has settled on a sample.
        if (studio_.inspected == job.inspects) studio_.inspected = result_.inspection->of;
        studio_.inspection = std::move(result_.inspection);
    }
    std::ranges::move(result_.warnings, std::back_inserter(studio_.notices.warnings));
    status.statistics = result_.statistics;
    status.raysPerSecond.add(double(result_.rays), result_.traceSeconds);
    unpaced_ = true;
    const bool mapped = job.toneMaps && !result_.unmapped;
    if (mapped) showPicture();
    return mapped;
}

void LivePicture::showPicture() {
    Status& status = studio_.status;
    const TraceJob& job = planner_.job();
    status.pictureSize = job.plan.size;
    status.samples = planner_.samples();
    status.wantedSamples = job.params.settings.samples;
    ++status.pictures;
    if (planner_.requestedScene() == studio_.document.snapshot() && status.samples > 0) studio_.document.markShown();
    status.diff.reset();
    compared_[0] = compared_[1] = {};
    composed_.reset();
    if (job.backends == Backends::Both) {
        status.diff = result_.diff;
        compared_[0] = std::move(result_.picture);
        compared_[1] = std::move(result_.reference);
    } else if (result_.image) {
        presenter_.setPicture(*result_.image);
    } else {
        presenter_.setPicture(std::move(result_.picture));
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
    if (std::exchange(unpaced_, false)) planner_.shown(result_, otherSeconds);
}

}  // namespace raywalk
