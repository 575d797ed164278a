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

std::string RenderJob::renderStill(const RenderOrder& order, const EngineOptions& engine) {
    const OpenedScene opened = openOrdered(order);
    const StillRender still(opened, {.output = {order.outputFile()}}, collecting(warnings_));
    const Engine device(engine);
    const StillResult result = still.run(*device.rendererFor(opened.scene), {[this](double done) { progress_ = done; },
                                                                             [this] { return cancelled_.load(); }});
    return result.ending == Ending::Stopped ? "Cancelled; " + result.file.string() + " holds the picture so far"
                                            : "Wrote " + result.file.string();
}

std::string RenderJob::renderFrames(const RenderOrder& order, const EngineOptions& engine) {
    const OpenedScene opened = openOrdered(order);
    AnimationOptions options;
    (order.makesVideo() ? options.video : options.output.file) = order.outputFile();
    // The limit is the command line's, so that `render` can go on with the same frames.
    options.criteria.sampleLimit = opened.overrides.settings.find(&RenderSettings::samples);
    if (order.kind == RenderKind::Turntable) options.turntableFrames = order.turntableFrames;
    const AnimationRender animation(opened, options, collecting(warnings_));
    const Engine device(engine);
    const auto onStep = [&](int frame, double done) { progress_ = (frame + done) / animation.frameCount(); };
    const AnimationResult result =
        animation.run(*device.rendererFor(opened.scene), {onStep, {}, [this] { return cancelled_.load(); }});
    if (result.stopped) return "Cancelled";
    return "Wrote " +
           (order.makesVideo() ? order.output : frameFile(order.output, 0).string() + " and the frames after it");
}

void RenderJob::start(Studio& studio) {
    RenderOrder& order = studio.renderOrder;
    order.makesVideo() ? checkVideoFormat(order.output) : (void)imageFormatFor(order.output);
    Scene scene = studio.scene();
    scene.settings.clipTime = studio.clips().clipTime();
    if (order.kind != RenderKind::Still && studio.clips().playing()) scene.settings.clipTime.seconds = 0;
    if (order.quality == Quality::Window) scene.settings.samples = restingSamples(scene.settings);
    if (order.size && *order.size != scene.settings.size) {
        scene.settings.size = *order.size;
        scene.settings.rows.reset();
    }
    // The path decides the view, and flying about between two runs must not make their frames two jobs'.
    if (order.kind == RenderKind::Path) scene.camera = cameraOnPath(scene.cameraPath, scene.camera, 0);
    const std::vector<std::filesystem::path> inputs = studio.document.files();
    order.chooseSceneFile(inputs);
    if (order.kind == RenderKind::Still || order.makesVideo()) checkWritable(order.outputFile(), inputs);
    if (isPrivateFile(studio.document.file())) makePrivateFile(order.sceneFile);
    order.storeScene(nativeText(scene, order.sceneFile.parent_path()));

    EngineOptions engine = studio.view.onCpu ? EngineOptions{.backend = Backend::Cpu} : engine_;
    if (!studio.view.onCpu) engine.backend = Backend::Vulkan;
    cancelled_ = false;
    progress_ = 0;
    outcome_ = std::async(std::launch::async,
                          order.kind == RenderKind::Still ? &RenderJob::renderStill : &RenderJob::renderFrames, this,
                          order, engine);
}

bool RenderJob::update(Studio& studio) {
    Status& status = studio.status;
    if (std::exchange(studio.requests.cancelRender, false)) cancelled_ = true;
    const bool starts = std::exchange(studio.requests.startRender, false) && !outcome_.valid();
    if (!starts && !outcome_.valid()) return false;
    try {
        if (starts) start(studio);
        if (outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            status.renderOutcome.clear();
            return std::exchange(status.renderProgress, progress_.load()) != status.renderProgress;
        }
        status.renderOutcome = outcome_.get();
    } catch (const std::exception& error) {
        status.renderOutcome = error.what();
    }
    status.renderProgress.reset();
    studio.notices.say(status.renderOutcome);
    std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(studio.notices.warnings));
    return true;
}

}  // namespace raywalk
