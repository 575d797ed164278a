#include <fmt/core.h>

#include "cli/backend.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/film_file.h"
#include "cli/frames.h"
#include "cli/job_digest.h"
#include "cli/open_scene.h"
#include "cli/stats_file.h"
#include "cli/still.h"
#include "core/error.h"
#include "core/platform_process.h"
#include "core/platform_replacement.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

void checkStillOutputs(const Options& options, std::span<const std::filesystem::path> inputs) {
    const BatchFlags& batch = options.batch;
    if (batch.resume && batch.checkpoint.empty()) throw InputError("--resume needs --checkpoint FILE");
    if (!isWriteProtected(batch.checkpoint)) checkWritable(batch.checkpoint, inputs);
    if (!batch.writesPart) return checkPictureOutputs(options, inputs);
    if (options.output.empty() || namesPicture(options.output)) {
        throw InputError("--part writes a file for merge, not a picture; give it a name such as -o 1.part");
    }
    if (!options.sampleMap.empty()) throw InputError("a part has no --sample-map; give that option to merge");
    checkWritable(options.output, inputs);
}

std::optional<Film> resumedFilm(const BatchFlags& batch, const FrameParams& params,
                                const std::function<std::string(int)>& jobInFormat) {
    if (batch.checkpoint.empty() || !std::filesystem::exists(batch.checkpoint)) return std::nullopt;
    if (!batch.resume) throw InputError({batch.checkpoint}, "exists; add --resume to go on from it, or delete it");
    const FilmFile checkpoint(batch.checkpoint, FilmKind::Checkpoint);
    const FilmHeader& saved = checkpoint.header();
    if (saved.job != jobInFormat(saved.format) || saved.coverage != params.coverage ||
        saved.layers.variance != params.layers.variance || saved.layers.aovs != params.layers.aovs ||
        filmSize(saved.settings) != filmSize(params.settings)) {
        throw InputError({batch.checkpoint}, "is from another render: the scene, its files or the options differ");
    }
    Film film = emptyFilm(params);
    checkpoint.copyInto(film);
    printNote("resuming from " + batch.checkpoint.string());
    return film;
}

// Returns the most samples that a pixel took.
int renderStill(const Options& options, Renderer& renderer, const FrameParams& params, const Goal& goal,
                FilmHeader header, const std::optional<Film>& resumed) {
    const BatchFlags& batch = options.batch;
    const bool onlyRead = isWriteProtected(batch.checkpoint);
    if (onlyRead)
        printProblem("warning: " +
                     located({batch.checkpoint}, "is write-protected, so no further work is saved in it"));
    const bool checkpoints = !batch.checkpoint.empty() && !onlyRead;
    Stopwatch sinceSaved;
    const auto saveIfDue = [&] {
        if (!checkpoints || sinceSaved.seconds() < batch.checkpointSeconds) return;
        writeFilmFile(batch.checkpoint, header, renderer.readFilm());
        sinceSaved = {};
    };
    const Ending ending =
        traceWithProgress(renderer, params, goal, "rendering", saveIfDue, resumed ? &*resumed : nullptr);
    Film film = renderer.takeFilm();
    const int samples = maxSamples(film);
    // Even a finished film is saved, so that it outlives a failure to write the picture.
    if (checkpoints) writeFilmFile(batch.checkpoint, header, film);

    if (!batch.writesPart) {
        writeSampleMap(options.sampleMap, film, params.settings, goal.coverage);
        const bool timed = goal.seconds.has_value();
        writePicture(options.output, finishedExposure(std::move(film), params.settings, goal.coverage, timed), options);
    } else if (ending != Ending::Stopped) {
        header.kind = FilmKind::Part;
        header.layers.residual = false;
        writeFilmFile(options.output, header, film);
    }
    if (ending == Ending::Stopped) {
        printProblem(fmt::format(
            "interrupted; {}{}",
            batch.writesPart ? "the part is not written" : options.output.string() + " holds the picture so far",
            checkpoints ? ", and --resume goes on from here" : ""));
    }
    if (checkpoints && ending == Ending::Done) std::filesystem::remove(batch.checkpoint);
    return samples;
}

}  // namespace

int renderCommand(const Options& options) {
    const Stopwatch clock;
    checkOutputsDiffer(options);
    const std::filesystem::path file = chosenScene(options);
    const LoadedScene loaded = openScene(file, options.scene);
    const double loadSeconds = clock.seconds();
    checkWritable(options.stats, loaded.files);
    if (wantsFrames(options)) return renderFrames(options, file, loaded, loadSeconds);

    checkStillOutputs(options, loaded.files);
    const FrameParams params =
        paramsFor(paramsOf(loaded.scene, options.layers), goalOf(options, loaded.scene.settings, 0));
    FilmHeader header{FilmKind::Checkpoint, "", "", params.coverage, params.layers, params.settings, options.layers,
                      options.denoiser};
    if (options.batch.writesPart || !options.batch.checkpoint.empty())
        header.job = jobDigest(loaded, file, options, kFilmFormat);
    const std::optional<Film> resumed = resumedFilm(options.batch, params, [&](int format) {
        if (format == kFilmFormat) return header.job;
        // The digest of format 1 has the rounding of groups that were applied as the files were read.
        LoadedScene flat = loadScene(file, {.course = options.scene.course, .flattens = true});
        applyFlags(flat, options.scene);
        return jobDigest(flat, file, options, format);
    });

    const Backend backend(options);
    const auto renderer = backend.rendererFor(loaded.scene);
    header.backend = renderer->statistics().backend;
    catchInterrupts();
    const Goal goal = goalOf(options, params.settings, clock.seconds());
    const int samples = renderStill(options, *renderer, params, goal, header, resumed);

    const Statistics statistics = renderer->statistics();
    writeStats(options.stats, {statistics, {}, params.camera, samples}, loadSeconds);
    warnOfBadSamples(statistics);
    if (interruptSignal() != 0) return kExitSignalBase + interruptSignal();
    printNote(fmt::format("wrote {} in {}, with {}{} per pixel", options.output.string(), durationText(clock.seconds()),
                          needsVariance(params.settings, goal) ? "up to " : "", counted(samples, "sample")));
    return kExitSuccess;
}

}  // namespace raywalk
