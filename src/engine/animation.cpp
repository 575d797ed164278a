#include "raywalk/animation.h"

#include <fstream>

#include <fmt/core.h>
#include <utility>

#include "core/files.h"
#include "core/hash.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "engine/finishing.h"
#include "engine/job_digest.h"
#include "engine/tracing.h"
#include "engine/video.h"
#include "scene/camera_path.h"

namespace raywalk {
namespace {

// Each frame's header names the job that made it.
constexpr std::string_view kFrameMark = "raywalk frame ";

PictureOutput outputOfFrame(PictureOutput output, int frame) {
    if (!output.file.empty()) output.file = frameFile(output.file, frame);
    return output;
}

void checkAnimationOutputs(const AnimationOptions& options, std::span<const std::filesystem::path> inputs) {
    if (options.goal.coverage.parts > 1 || !options.output.sampleMap.empty()) {
        throw InputError("an animation has neither parts nor a sample map");
    }
    checkWritable(options.video, inputs);
    if (options.output.file.empty() && !options.video.empty()) return;
    const PictureOutput first = outputOfFrame(options.output, 0);
    if (hasImageExtension(first.file)) create_directories(absolute(first.file).parent_path());
    checkPictureOutput(first, inputs);
    if (!options.video.empty() && isHdr(imageFormatFor(first.file))) {
        throw InputError({first.file}, "frames for a video must be .png, .jpg or .ppm");
    }
}

int lastFrameOf(const AnimationOptions& options, const CameraPath& path) {
    const int count = options.turntableFrames.value_or(pathFrames(path));
    if (count <= 0) throw InputError("the scene has no camera path", Hint::UseTurntable);
    const int last = options.frames.last.value_or(count - 1);
    if (last >= count)
        throw InputError(fmt::format("the range goes past the last frame, which is {}", count - 1), Hint::CheckFrames);
    return last;
}

// Empty for a frame that was retouched, or that an early version wrote.
std::string digestInFrame(const std::filesystem::path& file) {
    std::string head(4096, '\0');
    std::ifstream(file, std::ios::binary).read(head.data(), std::streamsize(head.size()));
    const std::size_t mark = head.find(kFrameMark);
    return mark == std::string::npos ? "" : head.substr(mark + kFrameMark.size(), kDigestLength);
}

}  // namespace

std::filesystem::path frameFile(const std::filesystem::path& pattern, int frame) {
    std::string name = pattern.stem().string();
    if (name.find('#') == std::string::npos) name += "-####";
    const std::size_t end = name.rfind('#') + 1;
    const std::size_t begin = name.find_last_not_of('#', end - 1) + 1;
    name.replace(begin, end - begin, fmt::format("{:0{}}", frame, end - begin));
    return pattern.parent_path() / (name + pattern.extension().string());
}

AnimationRender::AnimationRender(const OpenedScene& opened, AnimationOptions options, Log log)
    : scene_(opened.scene), options_(std::move(options)), log_(std::move(log)) {
    options_.frames.last = lastFrameOf(options_, scene_.cameraPath);
    const Goal asked = std::exchange(options_.goal, tracingGoal(options_.goal, scene_.settings));
    checkAnimationOutputs(options_, opened.files);
    if (options_.output.file.empty()) return;
    job_ = animationDigest(opened, asked, options_.output);
    checkOldFrames();
}

Camera AnimationRender::cameraOf(int frame) const {
    if (options_.turntableFrames)
        return cameraOnTurntable(scene_.camera, float(frame) / float(*options_.turntableFrames));
    return cameraOnPath(scene_.cameraPath, scene_.camera, float(frame) / scene_.cameraPath.framesPerSecond);
}

// Before any work, and without touching them: they may be all that there is of another render.
void AnimationRender::checkOldFrames() const {
    std::size_t unmarked = 0;
    for (int frame = options_.frames.first; frame <= *options_.frames.last; ++frame) {
        const std::filesystem::path file = frameFile(options_.output.file, frame);
        if (!std::filesystem::exists(file)) continue;
        const std::string digest = digestInFrame(file);
        if (digest.empty()) {
            ++unmarked;
        } else if (digest != frameDigest(job_, cameraOf(frame))) {
            throw InputError({file},
                             "is from another render: the scene, its files, the camera or the options differ; "
                             "delete the old frames, or choose another name");
        }
    }
    if (unmarked > 0)
        log_.warn(counted(unmarked, "old frame") + " cannot be checked against this render, and will be kept");
}

AnimationResult AnimationRender::run(Renderer& renderer, const AnimationProgress& progress) const {
    std::optional<Video> video;
    if (!options_.video.empty()) video.emplace(options_.video, scene_.cameraPath.framesPerSecond);

    const Goal& goal = options_.goal;
    const Statistics before = renderer.statistics();
    FrameParams params = frameParamsOf(scene_, options_.output.layers);
    AnimationResult result;
    int frame = options_.frames.first;
    Progress ofFrame{.shouldStop = progress.shouldStop};
    if (progress.onStep) ofFrame.onStep = [&](double done) { progress.onStep(frame, done); };

    for (; frame <= *options_.frames.last && !ofFrame.stopped(); ++frame) {
        const Stopwatch clock;
        const PictureOutput output = outputOfFrame(options_.output, frame);
        const bool kept = std::filesystem::exists(output.file);
        if (!kept) {
            params.camera = cameraOf(frame);
            if (runSchedule(renderer, params, goal, stepHookFor(ofFrame)) == Ending::Stopped) break;
            const RenderedFrame rendered =
                finishedFrame(renderer.takeFilm(), params.settings, goal.coverage, goal.seconds.has_value());
            result.samples = std::max(result.samples, maxSamples(rendered.film));
            if (output.file.empty()) {
                video->add(ldrImageOf(rendered, output.denoiser), {});
            } else {
                writePicture(output, rendered, std::string(kFrameMark) + frameDigest(job_, params.camera));
            }
        }
        // From the file, so that the video is the same whichever run wrote each frame.
        if (video && !output.file.empty()) video->add(readLdrImage(output.file), output.file);
        if (progress.onFrame) progress.onFrame({frame, output.file, kept, clock.seconds()});
    }
    warnOfBadSamples(renderer, before, log_);
    result.lastCamera = params.camera;
    result.stopped = frame <= *options_.frames.last || ofFrame.stopped();
    if (video && !result.stopped) video->finish();
    return result;
}

}  // namespace raywalk
