#pragma once

#include "engine/output/finishing.h"
#include "engine/render.h"
#include "engine/scene.h"

namespace raywalk {

struct FrameRange {
    int first = 0;
    std::optional<int> last;  // Inclusive; otherwise the last that there is.
};

enum class Turn { Camera, Model };
inline constexpr auto kTurns =
    std::to_array<Named<Turn>>({{Turn::Model, "model", "The model"}, {Turn::Camera, "camera", "The camera"}});

// What moves in a film, besides what the scene itself says.
struct FilmMotion {
    std::optional<int> turntableFrames;  // One turn round the scene, in place of its camera path.
    Turn turn = Turn::Camera;            // To turn the model, the lights and the sky go round with the camera.
    int repeats = 1;                     // Of the clip.

    bool operator==(const FilmMotion&) const = default;
};

struct AnimationOptions {
    StopCriteria criteria;  // Of each frame.
    // `file` is the pattern for frameFile(), and may be empty with a video. Frames have no sample map.
    PictureOutput output;
    FrameRange frames;
    FilmMotion motion;
    std::filesystem::path video;  // Written by ffmpeg, in the format of its extension.
    // Fills in {name} in the pattern, after the frame's number, so that a # in it stays as it is.
    std::string sceneName;
};

struct FrameReport {
    int frame = 0;
    std::filesystem::path file;
    bool kept = false;   // An earlier run had written it.
    double seconds = 0;  // Since the frame before, as their work overlaps.
};

struct AnimationProgress {
    std::function<void(int frame, double done)> onStep;
    std::function<void(const FrameReport&)> onFrame;
    std::function<bool()> shouldStop;
    std::function<void(const TakenPicture&)> onPicture;  // Each frame that was traced, before it is encoded.
};

struct AnimationResult {
    bool stopped = false;  // Whole frames stay, but no video is written.
    int samples = 0;       // The most that a pixel took.
    Camera lastCamera;
};

// Of a clip that is played that many times in a row.
[[nodiscard]] int framesOfClip(float seconds, float framesPerSecond, int repeats);

// The last run of # in the file's name becomes the number, padded to its length. With none, -0000 is added.
[[nodiscard]] std::filesystem::path frameFile(const std::filesystem::path& pattern, int frame);

// With `name` in place of each {name}. An empty name changes nothing.
[[nodiscard]] std::filesystem::path withSceneName(const std::filesystem::path& pattern, const std::string& name);

// Frames of the scene's chosen clip, along its camera path or a turntable, or of both, rendered to numbered files, a
// video or both. Frames that an earlier run of the same job wrote are kept.
class AnimationRender {
public:
    // Checks the outputs and the old frames, so that InputError comes before any device is opened.
    AnimationRender(const OpenedScene& opened, AnimationOptions options, Log log = {});

    // Up to the last of its range, from frame 0.
    [[nodiscard]] int frameCount() const { return *options_.frames.last + 1; }

    // On a renderer that has the scene.
    AnimationResult run(Renderer& renderer, const AnimationProgress& progress = {}) const;

private:
    class Run;
    [[nodiscard]] ClipTime clipTimeOf(float frame) const;
    [[nodiscard]] Camera cameraOf(float frame) const;
    [[nodiscard]] bool turnsLight() const;
    [[nodiscard]] Scene sceneOf(int frame) const;
    void aim(FrameParams& params, int frame) const;
    void checkOldFrames() const;

    Scene scene_;
    AnimationOptions options_;
    Log log_;
    bool playsClip_;      // A scene that is posed at a time of its own keeps that pose.
    int wholeCount_ = 0;  // Of the frames that there are, whatever the range.
    std::string job_;     // The digest that, with its number, marks each frame.
};

}  // namespace raywalk
