#include "engine/batch/still.h"

#include "core/files.h"
#include "core/platform_replacement.h"
#include "core/stopwatch.h"
#include "engine/batch/film_file.h"
#include "engine/batch/film_migration.h"
#include "engine/batch/job_digest.h"
#include "engine/batch/picture_marks.h"
#include "engine/batch/time_reserve.h"
#include "engine/output/finishing.h"
#include "engine/tracing.h"
#include "render/frame_record.h"

// One picture, from its checks to its file. All that can fail without a device is tried in the constructor. run()
// renders the ground truth, sets aside the time that finishing will take, and runs the schedule, saving checkpoints
// between its steps. The checkpoint is removed only once the picture or the shard is written.
namespace raywalk {
namespace {

void checkStillOutputs(const StillOptions& options, std::span<const std::filesystem::path> inputs) {
    if (!isWriteProtected(options.checkpoint.file)) checkWritable(options.checkpoint.file, inputs);
    if (options.writesShard) return checkWritable(options.output.file, inputs);
    if (options.criteria.subset.shardCount > 1)
        throw InputError("a part is no picture, and can only be written for merging");
    checkPictureOutput(options.output, inputs);
}

}  // namespace

StillRender::StillRender(const OpenedScene& opened, StillOptions options, Log log)
    : options_(std::move(options)), log_(std::move(log)), scene_(opened.scene) {
    checkStillOutputs(options_, opened.files);
    checkRegion(options_.criteria.subset, opened.scene.settings.size);
    params_ = paramsFor(frameParamsOf(opened.scene, options_.output.layers), options_.criteria);
    if (!options_.writesShard) warnIfAlphaIsLost(params_.settings, options_.output.file, log_);
    const std::filesystem::path& checkpoint = options_.checkpoint.file;
    if (options_.writesShard || !checkpoint.empty()) job_ = jobDigest(opened, options_.criteria, options_.output);
    if (!checkpoint.empty() && std::filesystem::exists(checkpoint)) resume();
}

void StillRender::resume() {
    const std::filesystem::path& file = options_.checkpoint.file;
    if (!options_.checkpoint.resume) throw InputError({file}, "exists", Hint::Resume);
    FilmFile checkpoint(file);
    const FilmHeader& saved = checkpoint.header();
    if (saved.kind != FilmKind::Checkpoint) throw InputError({file}, "is a part; expected a checkpoint");
    resumesOldFormat_ = saved.format != kFilmFormat;
    resumesOldDrawing_ = saved.settings.caustics != params_.settings.caustics;
    const bool sameJob = resumesOldFormat_ ? oldHeaderFits(saved, params_) : saved.job == job_;
    if (!sameJob || saved.subset != params_.subset || saved.aovs.variance != params_.aovs.variance ||
        saved.aovs.surface != params_.aovs.surface || saved.aovs.transparency != params_.aovs.transparency ||
        filmSize(saved.settings) != filmSize(params_.settings)) {
        throw InputError({file}, "is from another render: the scene, its files or the options differ");
    }
    checkpoint.copyInto(resumed_.emplace(emptyFilm(params_)));
}

void StillRender::matchResumedFilm(Renderer& renderer, FrameParams& params) const {
    const std::filesystem::path& file = options_.checkpoint.file;
    if (!resumesOldFormat_ && !resumesOldDrawing_) return;
    const Scene older = asOlderReleasesDrewIt(scene_);
    params.settings.caustics = older.settings.caustics;
    renderer.setScene(older);
    if (resumesOldFormat_ && !replayAgrees(renderer, params, *resumed_)) {
        throw InputError({file},
                         "is from another render: the scene, its files or the options differ, or an older raywalk drew "
                         "them differently; merging it gives the picture that it holds");
    }
    log_.note(located({file}, "was begun by an older raywalk, and is finished as that drew it: with no caustics"));
}

StillResult StillRender::run(Renderer& renderer, const Progress& progress, double spentSeconds) const {
    const Stopwatch clock;
    const CheckpointOptions& checkpoint = options_.checkpoint;
    FrameParams params = params_;
    if (resumed_) matchResumedFilm(renderer, params);
    if (resumed_) log_.note("resuming from " + checkpoint.file.string());
    PictureOutput output = options_.output;
    const bool onlyRead = isWriteProtected(checkpoint.file);
    if (onlyRead) log_.warn(located({checkpoint.file}, "is write-protected, so no further work is saved in it"));
    const bool checkpoints = !checkpoint.file.empty() && !onlyRead;

    if (writesExr(output) || options_.writesShard)
        output.exr = groundTruth(renderer, scene_, params, {output.aovs, frameBefore(scene_)});
    const Statistics before = renderer.statistics();
    FilmHeader header{FilmKind::Checkpoint, job_,          before.backend,  params.subset, params.aovs,
                      params.settings,      output.layers, output.denoiser, params.camera};
    Stopwatch sinceSaved;
    const auto onStep = [&, report = stepHookFor(progress)](double done) {
        if (checkpoints && sinceSaved.seconds() >= checkpoint.everySeconds) {
            writeFilmFile(checkpoint.file, header, renderer.readFilm());
            sinceSaved = {};
        }
        return report(done);
    };
    const bool needsFilm = checkpoints || options_.writesShard || !output.sampleMap.empty();
    const double reserve = finishingSeconds(
        renderer, params, options_.criteria, [&](const RenderSettings& settings, const StopCriteria& criteria) {
            if (needsFilm) (void)renderer.readFilm();
            if (!options_.writesShard)
                (void)encodePicture(options_.output,
                                    takePicture(renderer, settings, criteria, Ending::Done, output, {}));
        });
    const StopCriteria criteria = withTimeReserve(options_.criteria, reserve, spentSeconds + clock.seconds());
    const Ending ending = runSchedule(renderer, params, criteria, onStep, resumed_ ? &*resumed_ : nullptr);
    StillResult result{.ending = ending,
                       .adaptive = needsVariance(params.settings, criteria),
                       .resumable = checkpoints && ending != Ending::Done,
                       .file = output.file};

    std::optional<Film> film;
    if (needsFilm) film = renderer.residentFilm() ? renderer.readFilm() : renderer.takeFilm();
    // Even a finished film is saved, so that it outlives a failure to write the picture.
    if (checkpoints) writeFilmFile(checkpoint.file, header, *film);
    if (options_.writesShard) {
        result.samples = maxSamples(*film);
        header.kind = FilmKind::Shard;
        header.aovs.residual = false;
        for (const auto& [name, channel] : output.exr.channels) header.truthChannels.push_back(name);
        if (ending != Ending::Stopped) writeFilmFile(output.file, header, *film, output.exr);
    } else {
        const bool stopped = ending == Ending::Stopped;
        if (stopped) result.file = placeForUnfinished(output.file);
        if (stopped && result.file != output.file)
            output.sampleMap.clear();  // An older one goes with the older picture.
        if (film) writeSampleMap(output.sampleMap, *film, params.settings, criteria.subset);
        std::optional<TakenPicture> picture = takeFromDevice(renderer, params.settings, criteria, ending, output, log_);
        if (!picture) picture = takeFromFilm(film ? std::move(*film) : renderer.takeFilm(), params.settings, criteria);
        result.samples = picture->samples;
        writeFile(result.file, encodePicture(output, *picture, stopped ? kUnfinishedMark : ""));
    }
    if (checkpoints && ending == Ending::Done) std::filesystem::remove(checkpoint.file);
    warnOfBadSamples(renderer, before, log_);
    return result;
}

}  // namespace raywalk
