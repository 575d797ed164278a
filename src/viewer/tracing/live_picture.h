#pragma once

#include "core/stopwatch.h"
#include "engine/live/job_planner.h"
#include "viewer/display/presenter.h"
#include "viewer/studio/studio.h"
#include "viewer/worker.h"

namespace raywalk {

// Keeps the presenter's picture up to date with the studio. A frame waits for its tracing, so that a change and its
// gizmo show together, but not for long: while a shader compiles, the window goes on with the last picture.
class LivePicture {
public:
    LivePicture(Studio& studio, Presenter& presenter, Device& device, const GpuOptions& options, bool picturesOnHost);

    // Does one frame's tracing, and says whether the picture changed. Throws DeviceError.
    bool advance(Size size);
    // Call when that frame has been shown, with the seconds that it took besides advance() and waiting.
    void finishFrame(double otherSeconds);

    // Whether advance() has more to do, and whether it is only waiting for the worker.
    [[nodiscard]] bool working() const { return !idle_; }
    [[nodiscard]] bool stalled() const { return worker_.busy(); }
    // Whether a shader that was compiled meanwhile waits for advance() to take it up.
    [[nodiscard]] bool hasPreparedShader() const;
    // Of the picture that the last advance() brought.
    [[nodiscard]] bool moved() const { return planner_.moved(); }

private:
    [[nodiscard]] ViewRequest viewRequest(Size size) const;
    bool startJob(Size size);
    bool takeResult();
    void showPicture();
    bool composeComparison();

    Studio& studio_;
    Presenter& presenter_;
    JobPlanner planner_;
    TraceResult result_;
    bool preparesUnasked_;
    bool idle_ = false;
    bool unpaced_ = false;  // The planner has yet to hear what the last job's frame took.
    Stopwatch sinceStart_;
    Image8 compared_[2];
    std::optional<std::pair<Comparison, float>> composed_;
    Tracer tracer_;
    Worker worker_;  // Last, so that its job ends before what it uses.
};

}  // namespace raywalk
