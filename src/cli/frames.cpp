#include "cli/frames.h"

#include <fmt/core.h>

#include <fstream>

#include "cli/backend.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job_digest.h"
#include "cli/stats_file.h"
#include "cli/still.h"
#include "cli/video.h"
#include "core/error.h"
#include "core/hash.h"
#include "navigation/camera_path.h"

namespace raywalk {
namespace {

void checkFrameOutputs(Options options, const LoadedScene& loaded) {
    const BatchFlags& batch = options.batch;
    if (batch.writesPart || !batch.checkpoint.empty() || batch.resume || !options.sampleMap.empty()) {
        throw InputError(
            "frames cannot go with --part, --checkpoint, --resume or --sample-map; finished frames are skipped "
            "anyway, and --frames A-B shares an animation out");
    }
    checkWritable(batch.video, loaded.files);
    if (options.output.empty() && !batch.video.empty()) return;
    if (!options.output.empty()) options.output = frameFile(options.output, 0);
    if (namesPicture(options.output)) create_directories(absolute(options.output).parent_path());
    checkPictureOutputs(options, loaded.files);
    if (!batch.video.empty() && holdsLight(imageFormatFor(options.output))) {
        throw InputError({options.output}, "frames for --video must be .png, .jpg or .ppm");
    }
}

FrameRange framesToRender(const BatchFlags& batch, const CameraPath& path) {
    const int count = batch.turntableFrames.value_or(pathFrames(path));
    if (count == 0) throw InputError("the scene has no camera path; record one in the window, or add --turntable N");
    FrameRange range = batch.frames.value_or(FrameRange{});
    range.last = range.last.value_or(count - 1);
    if (*range.last >= count)
        throw InputError(fmt::format("--frames goes past the last frame, which is {}", count - 1));
    return range;
}

Camera frameCamera(const Scene& scene, const BatchFlags& batch, int frame) {
    if (batch.turntableFrames) return cameraOnTurntable(scene.camera, float(frame) / float(*batch.turntableFrames));
    return cameraOnPath(scene.cameraPath, scene.camera, float(frame) / scene.cameraPath.framesPerSecond);
}

// Each frame's header names the job that made it.
constexpr std::string_view kFrameMark = "raywalk frame ";

// Empty for a frame that was retouched, or that an early version wrote.
std::string digestInFrame(const std::filesystem::path& file) {
    std::string head(4096, '\0');
    std::ifstream(file, std::ios::binary).read(head.data(), std::streamsize(head.size()));
    const std::size_t mark = head.find(kFrameMark);
    return mark == std::string::npos ? "" : head.substr(mark + kFrameMark.size(), kDigestLength);
}

// Before any work, and without touching them: they may be all that there is of another render.
void checkOldFrames(const Options& options, const FrameRange& range,
                    const std::function<std::string(int)>& digestOfFrame) {
    std::size_t unmarked = 0;
    for (int frame = range.first; frame <= *range.last; ++frame) {
        const std::filesystem::path file = frameFile(options.output, frame);
        if (!std::filesystem::exists(file)) continue;
        const std::string digest = digestInFrame(file);
        if (digest.empty()) {
            ++unmarked;
        } else if (digest != digestOfFrame(frame)) {
            throw InputError({file},
                             "is from another render: the scene, its files, the camera or the options differ; "
                             "delete the old frames, or choose another name");
        }
    }
    if (unmarked > 0) {
        printProblem(fmt::format("warning: {} cannot be checked against this render, and will be kept",
                                 counted(unmarked, "old frame")));
    }
}

}  // namespace

bool wantsFrames(const Options& options) {
    return options.batch.frames || options.batch.turntableFrames || !options.batch.video.empty();
}

std::filesystem::path frameFile(const std::filesystem::path& pattern, int frame) {
    std::string name = pattern.stem().string();
    if (name.find('#') == std::string::npos) name += "-####";
    const std::size_t end = name.rfind('#') + 1;
    const std::size_t begin = name.find_last_not_of('#', end - 1) + 1;
    name.replace(begin, end - begin, fmt::format("{:0{}}", frame, end - begin));
    return pattern.parent_path() / (name + pattern.extension().string());
}

int renderFrames(const Options& options, const std::filesystem::path& sceneFile, const LoadedScene& loaded,
                 double loadSeconds) {
    const Scene& scene = loaded.scene;
    const FrameRange range = framesToRender(options.batch, scene.cameraPath);
    const Goal goal = goalOf(options, scene.settings, 0);
    checkFrameOutputs(options, loaded);
    const std::string job = options.output.empty() ? "" : animationDigest(loaded, sceneFile, options);
    const auto digestOfFrame = [&](int frame) { return frameDigest(job, frameCamera(scene, options.batch, frame)); };
    if (!options.output.empty()) checkOldFrames(options, range, digestOfFrame);
    const Backend backend(options);
    const auto renderer = backend.rendererFor(scene);
    catchInterrupts();
    std::optional<Video> video;
    if (!options.batch.video.empty()) video.emplace(options.batch.video, scene.cameraPath.framesPerSecond);

    FrameParams params = paramsOf(scene, options.layers);
    int samples = 0;
    for (int frame = range.first; frame <= *range.last && interruptSignal() == 0; ++frame) {
        const auto file = options.output.empty() ? options.output : frameFile(options.output, frame);
        const std::string label = fmt::format("frame {}", frame);
        if (std::filesystem::exists(file)) {
            printNote(fmt::format("{}: {} is already there", label, file.string()));
            if (video) video->add(readLevels(file), file);
            continue;
        }
        const Stopwatch clock;
        params.camera = frameCamera(scene, options.batch, frame);
        if (traceWithProgress(*renderer, params, goal, label) == Ending::Stopped) break;
        const Exposure exposure =
            finishedExposure(renderer->takeFilm(), params.settings, goal.coverage, goal.seconds.has_value());
        samples = std::max(samples, maxSamples(exposure.film));
        if (!file.empty()) writePicture(file, exposure, options, std::string(kFrameMark) + digestOfFrame(frame));
        if (video) video->add(file.empty() ? levelsOf(exposure, options.denoiser) : readLevels(file), file);
        printNote(fmt::format("{}: done in {}", label, durationText(clock.seconds())));
    }
    writeStats(options.stats, {renderer->statistics(), {}, params.camera, samples}, loadSeconds);
    warnOfBadSamples(renderer->statistics());
    if (interruptSignal() != 0) {
        printProblem("interrupted; the same command goes on from the first frame that has no file");
        return kExitSignalBase + interruptSignal();
    }
    if (video) video->finish();
    return kExitSuccess;
}

}  // namespace raywalk
