#pragma once

#include <array>
#include <optional>

#include "render/renderer.h"

namespace raywalk {

enum class FrameKind {
    Moving,    // A whole new picture, as large as the frame rate allows.
    Refining,  // A slice of a sharper picture, or of further samples.
    Idle,      // Nothing is left to do: wait for input.
};

struct FramePlan {
    FrameKind kind = FrameKind::Idle;
    bool startsFrame = false;  // Call startFrame() with settings.size = size first.
    Size size;
    Rect region;  // Of the film; then call trace(region, samples).
    int samples = 0;
    bool showable = false;  // After that the film is whole. If not, keep showing the last picture.
};

// Holds the frame rate by dynamic resolution. Each frame:
//     plan = pacer.plan(settings, changed);   trace as it says, and show;   pacer.finish(traceSeconds, frameSeconds);
class FramePacer {
public:
    explicit FramePacer(double targetFps = 30) { setTargetFps(targetFps); }

    void setTargetFps(double fps) { targetSeconds_ = 1 / fps; }
    [[nodiscard]] double targetSeconds() const { return targetSeconds_; }

    // settings.size is the full resolution, and settings.samples where accumulation stops.
    // `changed`: the camera, the scene or the settings differ from the last frame's.
    // A moving frame at full size takes as many samples as it has time for, up to `maxMovingSamples`.
    [[nodiscard]] FramePlan plan(const RenderSettings& settings, bool changed, int maxMovingSamples = 1);

    // traceSeconds: the work that grows with the picture (tracing, filtering, reading back), without compiling or
    // building. frameSeconds: all the work of the frame, without sleeping or waiting for the display.
    // timedPixels: times samples, if the seconds are those of an earlier frame.
    void finish(double traceSeconds, double frameSeconds, std::optional<double> timedPixels = {});

    // The fraction of the full width that moving frames have.
    [[nodiscard]] double motionScale() const;
    // That every pixel has, at full resolution.
    [[nodiscard]] int samples() const { return size_ == full_ ? samples_ : 0; }
    [[nodiscard]] int samplesAtAnySize() const { return samples_; }

private:
    [[nodiscard]] double traceBudget() const;
    [[nodiscard]] double pixelBudget() const;
    [[nodiscard]] Size sizeAt(double scale) const;
    [[nodiscard]] double nextScale() const;
    struct Timing {
        double pixels = 0;
        double seconds = 0;
    };
    void fitFloor(Timing timing);
    void resize(Timing timing);

    double targetSeconds_ = 0;
    double fixedSeconds_ = 0;                 // Of a frame, whatever its size.
    std::array<double, 3> recentFixed_{};     // The median of three ignores one hiccup.
    std::array<double, 3> recentPerPixel_{};  // Seconds, in moving frames.
    double perPixel_ = 0;
    double floorSeconds_ = 0;         // What tracing takes however few its pixels are.
    Timing anchor_;                   // The first point of the next line.
    double motionPixels_ = 160 * 90;  // Times samples.
    double slicePixels_ = 0;          // Times samples, that a refining frame can afford.
    Size full_;
    Size size_;
    int samples_ = 0;
    int nextRow_ = 0;
    int passSamples_ = 1;
    FramePlan last_;
};

// Does the plan's tracing, if it has any. The frame's size is replaced by the plan's.
void traceFrame(Renderer& renderer, FrameParams params, const FramePlan& plan);

}  // namespace raywalk
