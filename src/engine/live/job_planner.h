#pragma once

#include "engine/live/tracer.h"

namespace raywalk {

// What an interactive view wants in this frame.
struct ViewRequest {
    std::shared_ptr<const Scene> scene;
    Backends backends = Backends::Vulkan;
    FrameParams params;  // At full size.
    double targetFps = 30;
    HistoryOptions history;
    bool reusesLight = false;  // In motion.
    bool reloadsShaders = false;
    std::optional<InspectedSample> inspected;
    PrewarmSet prewarm;
    bool editing = false;           // A drag is under way, which must not wait for a shader.
    bool shaderIsPrepared = false;  // As Tracer::hasPreparedShader() says.
};

// Decides the Tracer's next job. It touches no device, thread or clock. Each job that next() gives is answered by
// finished() or failed() before the next call.
//
//     Tracing     -- a job's tone mapping runs out of time --> ToneMapping
//     ToneMapping -- a job ends with its picture -----------> Tracing
//     any         -- failed() ------------------------------> Failed
//     Failed      -- a job for a changed view finishes -----> Tracing or ToneMapping
class JobPlanner {
public:
    enum class State {
        Tracing,      // The pacer says what is left to do, if anything.
        ToneMapping,  // A slow device takes several frames to filter a picture at rest, and traces nothing meanwhile.
        Failed,       // A shader did not compile, so only a change is worth another try.
    };

    // Null if there is nothing to do. The job stays as it is until the next call.
    [[nodiscard]] const TraceJob* next(const ViewRequest& request);
    void finished(const TraceResult& result);
    void failed();
    // Once the finished job's frame is shown, with the seconds that it took besides the job and waiting.
    void shown(const TraceResult& result, double otherSeconds);

    [[nodiscard]] State state() const { return state_; }
    // The last that next() gave, and whether its camera or its clip had moved.
    [[nodiscard]] const TraceJob& job() const { return job_; }
    [[nodiscard]] bool moved() const { return moved_; }
    // The request's scene. The job keeps an earlier one while only the camera, sampling or display settings differ.
    [[nodiscard]] const std::shared_ptr<const Scene>& requestedScene() const { return requestedScene_; }
    // That every pixel has, at full size.
    [[nodiscard]] int samples() const { return pacer_.samples(); }
    // A shader for later is being compiled.
    [[nodiscard]] bool preparing() const { return preparing_; }

private:
    // Since the last job. Each includes those before it.
    enum class Change {
        None,
        Display,  // The film is kept, and drawn again.
        Restart,  // The picture is the same, but its film must be emptied.
        View,     // The camera, the back ends or the use of history.
        Content,  // The scene, the settings for sampling or staging, or the shaders.
    };

    [[nodiscard]] Change changeIn(const ViewRequest& request, bool editsScene) const;
    [[nodiscard]] bool replayEndsFrame(const ViewRequest& request) const;
    [[nodiscard]] std::optional<PrewarmSet> shadersToPrepare(const ViewRequest& request, const FramePlan& plan);
    [[nodiscard]] std::uint32_t firstSampleOf(const TraceJob& job, Change change);
    [[nodiscard]] bool isWorthShowing(const TraceJob& job) const;

    State state_ = State::Tracing;
    FramePacer pacer_;
    TraceJob job_;
    std::shared_ptr<const Scene> requestedScene_;
    std::optional<InspectedSample> inspected_;
    std::optional<PrewarmSet> prepared_;  // For the frame in progress.
    std::uint32_t movingSamples_ = 0;
    bool wasNoisy_ = false;
    double tracedSinceShown_ = 0;  // In seconds, as are the next two.
    double lastTracing_ = 0;
    double toneMapping_ = 0;  // Of the last picture.
    bool preparing_ = false;
    bool moved_ = false;
};

}  // namespace raywalk
