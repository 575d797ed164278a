#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "engine/engine.h"
#include "viewer/studio/studio.h"

namespace raywalk {

// The scene that the studio's RenderOrder would store.
[[nodiscard]] Scene orderedScene(Studio& studio);
// Of a path or an animation, before its range is chosen.
[[nodiscard]] int wholeFrameCount(Studio& studio);

// Carries out the studio's RenderOrder on another thread, with a renderer of its own. It stores the scene and opens
// that file, as the order's command would.
class RenderJob {
public:
    explicit RenderJob(EngineOptions engine) : engine_(std::move(engine)) {}
    ~RenderJob() { cancelled_ = true; }
    RenderJob(const RenderJob&) = delete;
    RenderJob& operator=(const RenderJob&) = delete;

    // Returns whether anything changed.
    bool update(Studio& studio);

private:
    struct Outcome {
        std::string message;
        std::filesystem::path file;  // To open.
    };

    void start(Studio& studio);
    Outcome renderStill(const RenderOrder& order, const EngineOptions& engine);
    Outcome renderFrames(const RenderOrder& order, const EngineOptions& engine);
    // Unless the last one is still fresh: pictures may take a tenth of the render's time.
    void offerPicture(const std::function<Image8()>& make, bool isLast = false);
    void showProgress(Status& status);

    EngineOptions engine_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<double> progress_ = 0;
    std::optional<std::pair<double, Stopwatch>> firstStep_;  // Loading and compiling say nothing of the time left.
    Stopwatch sincePicture_;
    double pictureSeconds_ = 0;
    std::mutex pictureMutex_;
    SharedPicture picture_;
    std::vector<std::string> warnings_;  // The job's, until it has ended.
    std::future<Outcome> outcome_;       // Last, so that the job ends before what it uses.
};

}  // namespace raywalk
