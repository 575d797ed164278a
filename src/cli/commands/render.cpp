#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/engine_options.h"
#include "cli/hints.h"
#include "cli/outputs.h"
#include "cli/shipped_scenes.h"
#include "core/files.h"
#include "core/platform_process.h"
#include "engine/output/report.h"

namespace raywalk {
namespace {

StillOptions stillOptionsOf(const Options& options) {
    const BatchFlags& batch = options.batch;
    if (batch.checkpoint.resume && batch.checkpoint.file.empty()) throw InputError("--resume needs --checkpoint FILE");
    if (batch.writesShard && (options.output.empty() || hasImageExtension(options.output))) {
        throw InputError("--part writes a file for merge, not a picture; give it a name such as -o 1.part");
    }
    if (batch.writesShard && !options.sampleMap.empty())
        throw InputError("a part has no --sample-map; give that option to merge");
    requireOutput(options);
    return {criteriaOf(options), pictureOutputOf(options), batch.writesShard, batch.checkpoint};
}

// `pattern` is -o as it was typed.
AnimationOptions animationOptionsOf(const Options& options, const std::filesystem::path& pattern) {
    const BatchFlags& batch = options.batch;
    if (batch.writesShard || !batch.checkpoint.file.empty() || batch.checkpoint.resume || !options.sampleMap.empty()) {
        throw InputError(
            "frames cannot go with --part, --checkpoint, --resume or --sample-map; finished frames are skipped "
            "anyway, and --frames A-B shares an animation out");
    }
    if (batch.video.empty()) requireOutput(options);
    PictureOutput output = pictureOutputOf(options);
    output.file = pattern;
    return {criteriaOf(options), std::move(output), batch.frames.value_or(FrameRange{}),
            batch.motion,        batch.video,       options.sceneName};
}

// Starts the device for the first scene that gets so far, and keeps it and its shaders for the rest.
class SharedRenderer {
public:
    [[nodiscard]] Renderer& withScene(const Options& options, const Scene& scene) {
        if (!engine_) engine_.emplace(engineOptionsOf(options), consoleLog());
        // Statistics are a renderer's totals.
        if (renderer_ && options.stats.empty() && scene.settings.show == show_) {
            renderer_->setScene(scene);
        } else {
            renderer_.reset();
            renderer_ = engine_->rendererFor(scene);
        }
        show_ = scene.settings.show;
        return *renderer_;
    }

    void discard() { renderer_.reset(); }

private:
    std::optional<Engine> engine_;
    std::unique_ptr<Renderer> renderer_;
    Show show_ = Show::Color;
};

int renderStill(const Options& options, const OpenedScene& opened, SharedRenderer& shared, const Stopwatch& clock,
                double loadSeconds) {
    const StillRender still(opened, stillOptionsOf(options), consoleLog());
    Renderer& renderer = shared.withScene(options, opened.scene);
    catchInterrupts();
    const StillResult result = still.run(renderer, ProgressBar("rendering").progress(), clock.seconds());
    writeStats(options.stats, {renderer.statistics(), {}, opened.scene.camera, result.samples}, loadSeconds);
    if (result.ending == Ending::Stopped) {
        printProblem(fmt::format(
            "interrupted; {}{}",
            options.batch.writesShard ? "the part is not written" : result.file.string() + " holds the picture so far",
            result.resumable ? ", and --resume goes on from here" : ""));
    }
    if (interruptSignal() != 0) return kExitSignalBase + interruptSignal();
    printNote(fmt::format("wrote {} in {}, with {}{} per pixel", options.output.string(), durationText(clock.seconds()),
                          result.adaptive ? "up to " : "", counted(result.samples, "sample")));
    return kExitSuccess;
}

int renderAnimation(const Options& options, const std::filesystem::path& pattern, const OpenedScene& opened,
                    SharedRenderer& shared, double loadSeconds) {
    const AnimationRender animation(opened, animationOptionsOf(options, pattern), consoleLog());
    Renderer& renderer = shared.withScene(options, opened.scene);
    catchInterrupts();

    std::optional<ProgressBar> bar;
    const auto onStep = [&](int frame, double done) {
        if (!bar) bar.emplace(fmt::format("frame {}", frame));
        bar->show(done);
    };
    const auto onFrame = [&](const FrameReport& report) {
        bar.reset();
        printNote(report.kept ? fmt::format("frame {}: {} is already there", report.frame, report.file.string())
                              : fmt::format("frame {}: done in {}", report.frame, durationText(report.seconds)));
    };
    const AnimationResult result = animation.run(renderer, {onStep, onFrame, [] { return interruptSignal() != 0; }});
    writeStats(options.stats, {renderer.statistics(), {}, result.lastCamera, result.samples}, loadSeconds);
    if (result.stopped) {
        printProblem(options.output.empty()
                         ? "interrupted; no video is written, and without -o 'frames/####.png' no frame is kept"
                         : "interrupted; the same command goes on from the first frame that has no file");
        return kExitSignalBase + interruptSignal();
    }
    if (!options.batch.video.empty()) printNote("wrote " + options.batch.video.string());
    return kExitSuccess;
}

int renderScene(const Options& options, const std::filesystem::path& pattern, SharedRenderer& shared) {
    const Stopwatch clock;
    checkOutputsDiffer(options);
    const OpenedScene opened = openScene(chosenScene(options), options.scene, consoleLog());
    const double loadSeconds = clock.seconds();
    for (const std::filesystem::path& folder : options.newFolders) create_directories(folder);
    checkWritable(options.stats, opened.files);
    const BatchFlags& batch = options.batch;
    if (batch.frames || batch.motion != FilmMotion{} || !batch.video.empty())
        return renderAnimation(options, pattern, opened, shared, loadSeconds);
    return renderStill(options, opened, shared, clock, loadSeconds);
}

}  // namespace

int renderCommand(const Options& options) {
    if (options.batch.motion.turn == Turn::Model && !options.batch.motion.turntableFrames)
        throw InputError("--turn says what a turntable turns; add --turntable N");
    SharedRenderer shared;
    const std::vector<Options> scenes = optionsOfEachScene(options);
    if (scenes.size() == 1) return renderScene(scenes.front(), options.output, shared);
    if (options.batch.video.empty()) requireOutput(options);
    checkNoInputIsReplaced(scenes);
    int status = kExitSuccess;
    std::size_t failures = 0;
    const auto fail = [&](const Options& scene, const std::string& cause, int ownStatus) {
        const std::string& name = scene.inputs.front();
        printProblem(cause.starts_with(name) ? cause : located({name}, cause));
        status = std::max(status, ownStatus);
        ++failures;
    };
    for (const Options& scene : scenes) {
        try {
            if (interruptSignal() != 0 || renderScene(scene, options.output, shared) != kExitSuccess)
                return kExitSignalBase + interruptSignal();
        } catch (const InputError& error) {
            fail(scene, explained(error), kExitBadInput);
        } catch (const std::filesystem::filesystem_error& error) {
            fail(scene, located({error.path1()}, error.code().message()), kExitBadInput);
        } catch (const DeviceMemoryError& error) {
            shared.discard();
            fail(scene, explained(error), kExitDeviceFailed);
        }
    }
    if (failures > 0) printProblem(fmt::format("{} of {} scenes failed", failures, scenes.size()));
    return status;
}

}  // namespace raywalk
