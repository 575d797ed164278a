#include "engine/batch/animation.h"

#include <fmt/core.h>
#include <map>
#include <utility>

#include "core/files.h"
#include "core/platform_paths.h"
#include "core/rotation.h"
#include "engine/batch/frame_writer.h"
#include "engine/batch/job_digest.h"
#include "engine/batch/neighbor_blend.h"
#include "engine/batch/picture_marks.h"
#include "engine/batch/time_reserve.h"
#include "engine/output/exposure_meter.h"
#include "engine/output/finishing.h"
#include "engine/tracing.h"
#include "render/resident_film.h"
#include "scene/animation/camera_path.h"
#include "scene/animation/posing.h"

namespace raywalk {
namespace {

PictureOutput outputOfFrame(const AnimationOptions& options, int frame) {
    PictureOutput output = options.output;
    if (!output.file.empty()) output.file = withSceneName(frameFile(output.file, frame), options.sceneName);
    return output;
}

void checkAnimationOutputs(const AnimationOptions& options, std::span<const std::filesystem::path> inputs) {
    if (options.criteria.subset.shardCount > 1 || !options.output.sampleMap.empty()) {
        throw InputError("an animation has neither parts nor a sample map");
    }
    if (!options.video.empty()) {
        checkVideoFormat(options.video);
        if (!options.output.aovs.empty())
            throw InputError({options.video}, "cannot hold AOVs; expected .exr frames and no video", Hint::DropAovs);
        checkWritable(options.video, inputs);
        if (options.output.file.empty()) return;
    }
    const PictureOutput first = outputOfFrame(options, 0);
    if (hasImageExtension(first.file)) create_directories(absolutePath(first.file).parent_path());
    checkPictureOutput(first, inputs);
    if (!options.video.empty() && isHdr(imageFormatFor(first.file))) {
        throw InputError({first.file}, "frames for a video must be .png, .jpg or .ppm");
    }
}

int wholeCountOf(const AnimationOptions& options, const Scene& scene, bool playsClip) {
    const std::vector<ClipInfo> clips = clipsOf(scene);
    if (options.motion.repeats > 1 && !playsClip) throw InputError("no clip plays that could repeat", Hint::ChooseClip);
    const int clipFrames = playsClip ? framesOfClip(clips.at(*scene.settings.clipTime.clip).seconds,
                                                    scene.cameraPath.framesPerSecond, options.motion.repeats)
                                     : 0;
    const int count = options.motion.turntableFrames.value_or(std::max(pathFrames(scene.cameraPath), clipFrames));
    if (count <= 0)
        throw InputError("the scene has no camera path",
                         clips.empty() || scene.settings.clipTime.clip ? Hint::UseTurntable : Hint::ChooseClip);
    if (options.frames.last >= count)
        throw InputError(fmt::format("the range goes past the last frame, which is {}", count - 1), Hint::CheckFrames);
    return count;
}

}  // namespace

int framesOfClip(float seconds, float framesPerSecond, int repeats) {
    return framesWithin(seconds * float(repeats), framesPerSecond);
}

std::filesystem::path frameFile(const std::filesystem::path& pattern, int frame) {
    std::string name = pattern.stem().string();
    if (name.find('#') == std::string::npos) name += "-####";
    const std::size_t end = name.rfind('#') + 1;
    const std::size_t begin = name.find_last_not_of('#', end - 1) + 1;
    name.replace(begin, end - begin, fmt::format("{:0{}}", frame, end - begin));
    return pattern.parent_path() / (name + pattern.extension().string());
}

std::filesystem::path withSceneName(const std::filesystem::path& pattern, const std::string& name) {
    constexpr std::string_view kMark = "{name}";
    std::string text = pattern.string();
    for (std::size_t at = 0; !name.empty() && (at = text.find(kMark, at)) != text.npos; at += name.size())
        text.replace(at, kMark.size(), name);
    return text;
}

AnimationRender::AnimationRender(const OpenedScene& opened, AnimationOptions options, Log log)
    : scene_(opened.scene),
      options_(std::move(options)),
      log_(std::move(log)),
      playsClip_(scene_.settings.clipTime.clip && scene_.settings.clipTime.seconds == 0 && !opened.overrides.at) {
    wholeCount_ = wholeCountOf(options_, scene_, playsClip_);
    options_.frames.last = options_.frames.last.value_or(wholeCount_ - 1);
    checkRegion(options_.criteria.subset, scene_.settings.size);
    checkAnimationOutputs(options_, opened.files);
    for (const auto& file : {options_.output.file, options_.video}) warnIfAlphaIsLost(scene_.settings, file, log_);
    if (options_.output.file.empty()) return;
    job_ = animationDigest(opened, options_.criteria, options_.output, options_.motion);
    checkOldFrames();
}

ClipTime AnimationRender::clipTimeOf(float frame) const {
    const ClipTime own = scene_.settings.clipTime;
    if (!playsClip_) return own;
    const float seconds = frame / scene_.cameraPath.framesPerSecond;
    const float length = options_.motion.repeats > 1 ? clipsOf(scene_).at(*own.clip).seconds : 0;
    const float played = length > 0 ? std::floor(seconds / length) : 0;
    return {own.clip, seconds - length * std::clamp(played, 0.0f, float(options_.motion.repeats - 1))};
}

bool AnimationRender::turnsLight() const {
    return options_.motion.turntableFrames && options_.motion.turn == Turn::Model;
}

// Carrying the light round with the camera gives the pictures of a turning model, and builds no BVH anew.
Scene AnimationRender::sceneOf(int frame) const {
    if (!turnsLight()) return scene_;
    const float turns = float(frame) / float(*options_.motion.turntableFrames);
    const vec3 axis = uprightAxis(scene_.camera);
    const vec3 pivot = scene_.camera.lookAt;
    Scene turned = scene_;
    const Collection<Light> posed = posedScene(scene_, clipTimeOf(float(frame))).lights;
    eraseChannels(turned, [](const Channel& channel) { return channel.target == Channel::Target::Light; });
    for (std::size_t index = 0; index < turned.lights.size(); ++index) {
        Light light = posed[index];
        light.position = pivot + rotated(light.position - pivot, axis, 2 * kPi * turns);
        light.direction = rotated(light.direction, axis, 2 * kPi * turns);
        turned.lights.set(index, std::move(light));
    }
    turned.sky.rotationDegrees += 360 * turns * std::round(axis.y);  // A sky turns about y alone.
    return turned;
}

Camera AnimationRender::cameraOf(float frame) const {
    const CameraPath& path = scene_.cameraPath;
    if (const auto frames = options_.motion.turntableFrames)
        return cameraOnTurntable(scene_.camera, frame / float(*frames));
    return cameraOnPath(path, posedCamera(scene_, clipTimeOf(frame), scene_.camera), frame / path.framesPerSecond);
}

void AnimationRender::aim(FrameParams& params, int frame) const {
    const auto middle = float(frame);
    const float open = scene_.settings.shutter;
    params.purpose = Purpose::Plain;  // For a guide, the device would wait for the host in every frame.
    params.camera = cameraOf(middle);
    params.settings.clipTime = clipTimeOf(middle);
    if (open > 0) {
        params.shutter = {playsClip_ ? open / scene_.cameraPath.framesPerSecond : 0, cameraOf(middle - open / 2),
                          cameraOf(middle + open / 2)};
    }
}

// Before any work, and without touching them: they may be all that there is of another render.
void AnimationRender::checkOldFrames() const {
    for (int frame = options_.frames.first; frame <= *options_.frames.last; ++frame) {
        const std::filesystem::path file = outputOfFrame(options_, frame).file;
        if (!std::filesystem::exists(file)) continue;
        const std::optional<std::string> digest = digestInFrame(file);
        if (digest == frameDigest(job_, frame)) continue;
        throw InputError({file},
                         fmt::format("{}; move the old frames away, or choose another name",
                                     digest ? "is from another render: the scene, its files or the options differ"
                                            : "is there already, and is no frame that raywalk wrote"));
    }
}

// While the host records one frame, the device ends the one before, and other threads encode those before that.
class AnimationRender::Run {
public:
    Run(const AnimationRender& animation, Renderer& renderer, const AnimationProgress& progress)
        : animation_(animation),
          options_(animation.options_),
          renderer_(renderer),
          progress_(progress),
          writer_(options_.video, animation.scene_.cameraPath.framesPerSecond, animation.scene_.settings.hasAlpha(),
                  progress),
          params_(frameParamsOf(animation.scene_, options_.output.layers)) {}

    AnimationResult run() {
        const FrameRange& frames = options_.frames;
        try {
            for (int frame = frames.first; frame <= *frames.last && !stopped(); ++frame) advance(frame);
            finishQueued();
        } catch (...) {
            writer_.writeAll();
            throw;
        }
        writer_.writeAll();
        result_.lastCamera = params_.camera;
        result_.stopped = writer_.written() <= *frames.last - frames.first || stopped();
        if (!result_.stopped) writer_.finishVideo();
        return result_;
    }

private:
    struct Queued {
        int frame = 0;
        ResidentFilm::QueuedPicture picture;  // Empty once it has given nothing.
    };

    [[nodiscard]] bool stopped() const { return progress_.shouldStop && progress_.shouldStop(); }

    void advance(int frame) {
        const std::filesystem::path file = outputOfFrame(options_, frame).file;
        if (std::filesystem::exists(file)) {
            finishQueued();
            writer_.keep(frame, file);
        } else if (params_.settings.denoise && params_.settings.show == Show::Color) {
            blend(frame);
        } else if (canQueue_) {
            queue(frame);
        } else {
            finishQueued();
            trace(frame);
        }
    }

    // Every second is metered, and the frames between blend, so the exposure glides and is the same in any range of
    // frames.
    void aim(int frame) {
        const Scene& scene = animation_.scene_;
        const int interval = std::max(int(std::min(scene.cameraPath.framesPerSecond, 1e6f)), 1);
        const auto stopsAt = [&](int key) {
            const auto [stops, isNew] = meteredStops_.try_emplace(key);
            animation_.aim(params_, key * interval);
            if (isNew) stops->second = meter_.stopsFor(animation_.sceneOf(key * interval), params_);
            return stops->second;
        };
        if (scene.settings.autoExposure) {
            const float before = stopsAt(frame / interval);
            params_.settings.exposureStops =
                scene.settings.exposureStops +
                glm::mix(before, stopsAt(frame / interval + 1), float(frame % interval) / float(interval));
        }
        animation_.aim(params_, frame);
    }

    void stage(int frame) {
        if (animation_.turnsLight() && std::exchange(staged_, frame) != frame)
            renderer_.setScene(animation_.sceneOf(frame));
    }

    bool step(int frame, double done) {
        writer_.writeThoseEncoded();
        if (progress_.onStep) progress_.onStep(frame, done);
        return !stopped();
    }

    // Aims at the frame, and gives its output with any ground truth.
    PictureOutput prepare(int frame) {
        PictureOutput output = outputOfFrame(options_, frame);
        if (!criteria_) {
            const auto finish = [&](const RenderSettings& settings, const StopCriteria& criteria) {
                TakenPicture picture = takePicture(renderer_, settings, criteria, Ending::Done, output, {});
                output.file.empty() ? (void)ldrImageOf(std::move(picture), output.denoiser)
                                    : (void)encodePicture(output, picture);
            };
            criteria_ =
                withTimeReserve(options_.criteria, finishingSeconds(renderer_, params_, options_.criteria, finish));
        }
        aim(frame);
        if (writesExr(output)) {
            const EarlierFrame earlier{animation_.cameraOf(float(frame - 1)), animation_.clipTimeOf(float(frame - 1))};
            output.exr =
                groundTruth(renderer_, animation_.scene_, paramsFor(params_, *criteria_), {output.aovs, earlier});
        }
        return output;
    }

    void blend(int frame) {
        const PictureOutput output = prepare(frame);
        const int last = std::min(frame + NeighborBlend::kReach, animation_.wholeCount_ - 1);
        for (int other = std::max(frame - NeighborBlend::kReach, 0); other <= last; ++other) {
            if (neighbors_.has(other)) continue;
            aim(other);
            stage(other);
            FrameParams params = params_;
            params.settings.seed += std::uint32_t(other);  // Noise that stays in its place would not average out.
            params.aovs.points = true;
            params.aovs.motion = animation_.playsClip_;
            if (params.aovs.motion) {
                // Motion is measured from the pose of the renderer's last frame.
                FrameParams earlier = paramsFor(params, *criteria_);
                earlier.settings.clipTime = animation_.clipTimeOf(float(other - 1));
                renderer_.startFrame(earlier);
            }
            if (runSchedule(renderer_, params, *criteria_, [&](double done) { return step(frame, done); }) ==
                Ending::Stopped)
                return;
            neighbors_.add(other, params,
                           takeDenoisedFilm(renderer_, params.settings, *criteria_, output.denoiser, animation_.log_));
        }
        aim(frame);
        RenderedFrame blended = neighbors_.take(frame);
        const int samples = maxSamples(blended.film);
        result_.samples = std::max(result_.samples, samples);
        write(frame, output, {std::move(blended), samples, params_.settings.hasAlpha()});
    }

    void trace(int frame) {
        const PictureOutput output = prepare(frame);
        stage(frame);
        const Ending ending =
            runSchedule(renderer_, params_, *criteria_, [&](double done) { return step(frame, done); });
        if (ending == Ending::Stopped) return;
        TakenPicture picture = takePicture(renderer_, params_.settings, *criteria_, ending, output, animation_.log_);
        result_.samples = std::max(result_.samples, picture.samples);
        // The host has a say in the other goals' frames until their end.
        canQueue_ = std::holds_alternative<Image8>(picture.content) && !criteria_->seconds && !params_.shutter &&
                    !needsVariance(params_.settings, *criteria_) && !animation_.turnsLight();
        write(frame, output, std::move(picture));
    }

    void queue(int frame) {
        aim(frame);
        const RenderSettings& settings = params_.settings;
        ResidentFilm::QueuedPicture picture = renderer_.residentFilm()->queueFrame(
            paramsFor(params_, *criteria_), coveredRect(settings, criteria_->subset), plainSamples(settings),
            [&](double done) {
                collectQueued();
                return step(frame, done);
            });
        finishQueued();
        if (picture) queued_ = {frame, std::move(picture)};
        writer_.writeThoseEncoded();
    }

    void collectQueued() {
        if (!queued_ || !queued_->picture) return;
        std::optional<Image8> ldr = std::exchange(queued_->picture, nullptr)();
        if (!ldr) return;
        const int frame = std::exchange(queued_, std::nullopt)->frame;
        write(frame, outputOfFrame(options_, frame), {std::move(*ldr), 0, params_.settings.hasAlpha()});
    }

    void finishQueued() {
        collectQueued();
        if (queued_) trace(std::exchange(queued_, std::nullopt)->frame);
    }

    void write(int frame, const PictureOutput& output, TakenPicture picture) {
        if (progress_.onPicture) progress_.onPicture(picture);
        writer_.add(frame, output, std::move(picture), std::string(kFrameMark) + frameDigest(animation_.job_, frame));
    }

    const AnimationRender& animation_;
    const AnimationOptions& options_;
    Renderer& renderer_;
    const AnimationProgress& progress_;
    FrameWriter writer_;
    FrameParams params_;
    std::optional<StopCriteria> criteria_;  // With time left to finish each frame.
    ExposureMeter meter_;
    std::map<int, float> meteredStops_;
    NeighborBlend neighbors_;
    int staged_ = 0;  // The frame whose light the renderer has.
    bool canQueue_ = false;
    std::optional<Queued> queued_;
    AnimationResult result_;
};

AnimationResult AnimationRender::run(Renderer& renderer, const AnimationProgress& progress) const {
    const Statistics before = renderer.statistics();
    const AnimationResult result = Run(*this, renderer, progress).run();
    warnOfBadSamples(renderer, before, log_);
    return result;
}

}  // namespace raywalk
