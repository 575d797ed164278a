#include "viewer/studio/render_job.h"

#include <utility>

#include "core/error.h"
#include "core/files.h"
#include "core/platform_private.h"
#include "engine/batch/animation.h"
#include "engine/batch/still.h"
#include "engine/batch/video.h"
#include "formats/native/write.h"
#include "scene/animation/camera_path.h"

namespace raywalk {
namespace {

constexpr double kMinPictureSeconds = 0.3;
constexpr Size kLargestShownRender{1440, 1080};

OpenedScene openOrdered(const RenderOrder& order) {
    const int samples = rowOf(kQualities, order.quality).pathSamples;
    using S = RenderSettings;
    SceneOverrides flags;
    if (samples > 0)
        flags.settings.set(&S::samples, samples).set(&S::integrator, Integrator::Path).set(&S::denoise, true);
    return openScene(order.sceneFile, flags);
}

Log collecting(std::vector<std::string>& warnings) {
    return {.onWarning = [&warnings](const std::string& text) { warnings.push_back(text); }};
}

}  // namespace

Scene orderedScene(Studio& studio) {
    const RenderOrder& order = studio.renderOrder;
    Scene scene = studio.scene();
    ClipTime& clipTime = scene.settings.clipTime = studio.clips().clipTime();
    if (order.kind != RenderKind::Still && studio.clips().playing()) clipTime.seconds = 0;
    if (order.kind == RenderKind::Animation) {
        clipTime = {clipTime.clip.value_or(0)};
        scene.cameraPath.keys.clear();
    }
    if (order.kind != RenderKind::Still) scene.cameraPath.framesPerSecond = order.framesPerSecond;
    if (order.quality == Quality::Window) scene.settings.samples = restingSamples(scene.settings);
    if (order.size && *order.size != scene.settings.size) {
        scene.settings.size = *order.size;
        scene.settings.rows.reset();
    }
    // The path decides the view, and flying about between two runs must not make their frames two jobs'.
    if (order.kind == RenderKind::Path) scene.camera = cameraOnPath(scene.cameraPath, scene.camera, 0);
    return scene;
}

int wholeFrameCount(Studio& studio) {
    const Scene scene = orderedScene(studio);
    const auto [clip, seconds] = scene.settings.clipTime;
    const std::vector<ClipInfo>& clips = studio.clips().clips();
    if (!clip || seconds != 0 || *clip >= std::ssize(clips)) return pathFrames(scene.cameraPath);
    const RenderOrder& order = studio.renderOrder;
    return std::max(pathFrames(scene.cameraPath),
                    framesOfClip(clips[std::size_t(*clip)].seconds, order.framesPerSecond, order.motion().repeats));
}

void RenderJob::offerPicture(const std::function<Image8()>& make, bool isLast) {
    if (!isLast && sincePicture_.seconds() < std::max(kMinPictureSeconds, 10 * pictureSeconds_)) return;
    const Stopwatch making;
    auto picture = std::make_shared<const Image8>(shrunkToFit(make(), kLargestShownRender));
    pictureSeconds_ = making.seconds();
    sincePicture_ = {};
    const std::lock_guard lock(pictureMutex_);
    picture_ = std::move(picture);
}

RenderJob::Outcome RenderJob::renderStill(const RenderOrder& order, const EngineOptions& engine) {
    const OpenedScene opened = openOrdered(order);
    const StillRender still(opened, {.output = {order.outputFile()}}, collecting(warnings_));
    const Engine device(engine);
    const std::unique_ptr<Renderer> renderer = device.rendererFor(opened.scene);
    const bool readsBack = !isHdr(imageFormatFor(order.output));
    const auto onStep = [&](double done) {
        progress_ = done;
        offerPicture([&] { return toneMapped(renderer->readFilm(), still.settings()); }, done >= 1 && !readsBack);
    };
    const StillResult result = still.run(*renderer, {onStep, [this] { return cancelled_.load(); }});
    if (readsBack) offerPicture([&] { return readLdrImage(result.file); }, true);
    return {result.ending == Ending::Stopped ? "Cancelled; " + result.file.string() + " holds the picture so far"
                                             : "Wrote " + result.file.string(),
            result.file};
}

RenderJob::Outcome RenderJob::renderFrames(const RenderOrder& order, const EngineOptions& engine) {
    const OpenedScene opened = openOrdered(order);
    AnimationOptions options{.motion = order.motion()};
    (order.makesVideo() ? options.video : options.output.file) = order.outputFile();
    if (order.kind != RenderKind::Turntable) options.frames = order.frames.value_or(FrameRange{});
    // The limit is the command line's, so that `render` can go on with the same frames.
    options.criteria.sampleLimit = opened.overrides.settings.find(&RenderSettings::samples);
    const AnimationRender animation(opened, options, collecting(warnings_));
    const Engine device(engine);
    const int first = options.frames.first;
    const auto onStep = [&](int frame, double done) {
        progress_ = std::max(progress_.load(), (frame - first + done) / (animation.frameCount() - first));
    };
    const auto onPicture = [&](const TakenPicture& picture) {
        offerPicture([&] { return ldrImageOf(picture, Denoiser::Auto); });
    };
    const AnimationResult result =
        animation.run(*device.rendererFor(opened.scene), {onStep, {}, [this] { return cancelled_.load(); }, onPicture});
    if (result.stopped) return {"Cancelled"};
    if (order.makesVideo()) return {"Wrote " + order.output, order.outputFile()};
    return {"Wrote " + frameFile(order.output, first).string() + " and the frames after it",
            frameFile(order.outputFile(), first)};
}

void RenderJob::start(Studio& studio) {
    RenderOrder& order = studio.renderOrder;
    order.makesVideo() ? checkVideoFormat(order.output) : (void)imageFormatFor(order.output);
    const Scene scene = orderedScene(studio);
    const std::vector<std::filesystem::path> inputs = studio.document.files();
    order.chooseSceneFile(inputs);
    if (order.kind == RenderKind::Still || order.makesVideo()) checkWritable(order.outputFile(), inputs);
    if (isPrivateFile(studio.document.file())) makePrivateFile(order.sceneFile);
    order.storeScene(nativeText(scene, order.sceneFile.parent_path()));

    EngineOptions engine = studio.view.onCpu ? EngineOptions{.backend = Backend::Cpu} : engine_;
    if (!studio.view.onCpu) engine.backend = Backend::Vulkan;
    cancelled_ = false;
    progress_ = pictureSeconds_ = 0;
    firstStep_.reset();
    picture_.reset();
    studio.status.renderedFile.clear();
    outcome_ = std::async(std::launch::async,
                          order.kind == RenderKind::Still ? &RenderJob::renderStill : &RenderJob::renderFrames, this,
                          order, engine);
}

void RenderJob::showProgress(Status& status) {
    const double done = progress_;
    status.renderProgress = done;
    if (!firstStep_ && done > 0) firstStep_.emplace(done, Stopwatch());
    const bool canTell = firstStep_ && firstStep_->second.seconds() > 1 && done > firstStep_->first;
    status.renderSecondsLeft.reset();
    if (canTell) status.renderSecondsLeft = firstStep_->second.seconds() * (1 - done) / (done - firstStep_->first);
    const std::lock_guard lock(pictureMutex_);
    status.renderPicture = picture_;
}

bool RenderJob::update(Studio& studio) {
    Status& status = studio.status;
    if (std::exchange(studio.requests.cancelRender, false)) cancelled_ = true;
    const bool starts = std::exchange(studio.requests.startRender, false) && !outcome_.valid();
    if (!starts && !outcome_.valid()) return false;
    try {
        if (starts) start(studio);
        const bool ended = outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        const std::optional<double> before = status.renderProgress;
        showProgress(status);
        status.renderOutcome.clear();
        if (!ended) return status.renderProgress != before;
        const Outcome outcome = outcome_.get();
        status.renderOutcome = outcome.message;
        status.renderedFile = outcome.file;
    } catch (const std::exception& error) {
        status.renderOutcome = error.what();
    }
    status.renderProgress.reset();
    studio.notices.say(status.renderOutcome);
    std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(studio.notices.warnings));
    return true;
}

}  // namespace raywalk
