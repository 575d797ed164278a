#pragma once

#include "core/stopwatch.h"
#include "viewer/display/presenter.h"
#include "viewer/studio/studio.h"
#include "viewer/tracing/tracer.h"
#include "viewer/worker.h"

namespace raywalk {

// Keeps the presenter's picture up to date with the studio. A frame waits for its tracing, so that a change and its
// handles show together, but not for long: while a shader compiles, the window goes on with the last picture.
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
    [[nodiscard]] bool cameraMoved() const { return cameraMoved_; }

private:
    [[nodiscard]] TraceJob wantedJob(Size size) const;
    [[nodiscard]] Readiness wantedReadiness() const;
    bool startJob(Size size);
    bool takeResult();
    void showPicture();
    bool composeComparison();

    Studio& studio_;
    Presenter& presenter_;
    FramePacer pacer_;
    TraceJob job_;
    TraceResult result_;
    std::uint32_t frameCount_ = 0;
    std::uint32_t firstSample_ = 0;  // Of the frame in progress.
    std::optional<InspectedSample> inspected_;
    bool preparesUnasked_;
    std::optional<Readiness> prepared_;  // For the frame in progress.
    bool failed_ = false;  // The last job's shader did not compile, so only a change is worth another try.
    bool idle_ = false;
    bool cameraMoved_ = false;
    bool unpaced_ = false;
    Stopwatch sinceStart_;
    Image8 compared_[2];
    std::optional<std::pair<Comparison, float>> composed_;
    Tracer tracer_;
    Worker worker_;  // Last, so that its job ends before what it uses.
};

}  // namespace raywalk
