#include "render/frame_pacer.h"

#include <algorithm>
#include <cmath>

namespace raywalk {
namespace {

constexpr double kHeadroom = 0.9;          // Frames vary, so aim under the target.
constexpr double kMinTraceFraction = 0.2;  // Where fixed costs eat the frame, a still smaller picture gains nothing.
constexpr double kDeadBand = 1.12;         // Sizes closer than this are not worth a visible change.
constexpr double kMinFitRatio = 1.6;  // Of two sizes whose times tell the floor. Closer ones would tell only noise.
constexpr double kMaxFloorFraction = 0.9;
constexpr double kMinPixels = 32 * 18;
constexpr int kSliceRows = 8;  // Work groups and tiles are multiples of this.
constexpr int kMaxSamplesAFrame = 64;

double pushMedian(std::array<double, 3>& recent, double value) {
    if (recent[0] == 0) recent.fill(value);
    recent = {value, recent[0], recent[1]};
    return std::max(std::min(recent[0], recent[1]), std::min(std::max(recent[0], recent[1]), recent[2]));
}

}  // namespace

double FramePacer::traceBudget() const {
    return std::max(kHeadroom * targetSeconds_ - fixedSeconds_, kMinTraceFraction * targetSeconds_);
}

// Where the floor alone misses the target, the pixels still get a quarter as long.
double FramePacer::pixelBudget() const {
    return std::max(traceBudget() - floorSeconds_, floorSeconds_ / 4);
}

double FramePacer::motionScale() const {
    return full_.area() == 0 ? 1 : std::min(1.0, std::sqrt(motionPixels_ / double(full_.area())));
}

Size FramePacer::sizeAt(double scale) const {
    return {std::max(1, int(std::lround(full_.width * scale))), std::max(1, int(std::lround(full_.height * scale)))};
}

// Where the full picture is many frames away, one of twice the width comes first.
double FramePacer::nextScale() const {
    const double doubled = 2.0 * size_.width / full_.width;
    return doubled < 0.6 ? doubled : 1;
}

FramePlan FramePacer::plan(const RenderSettings& settings, bool changed, int maxMovingSamples) {
    const int wanted = settings.sampling == Sampling::Corners ? 1 : settings.samples;
    changed = changed || settings.size != full_;
    full_ = settings.size;
    const bool sharpens = !changed && size_ != full_ && samples_ > 0;
    if (changed || sharpens) {
        size_ = sizeAt(changed ? motionScale() : nextScale());
        samples_ = 0;
        nextRow_ = 0;
    }
    if (!changed && size_ == full_ && samples_ >= wanted && nextRow_ == 0) return last_ = {.size = size_};

    RenderSettings sized = settings;
    sized.size = size_;
    const Size film = filmSize(sized);
    if (nextRow_ == 0) {
        const int affordable = int(std::min(slicePixels_ / double(film.area()), double(kMaxSamplesAFrame)));
        const int moving =
            changed ? int(std::clamp(motionPixels_ / double(full_.area()), 1.0, double(maxMovingSamples))) : 1;
        passSamples_ = samples_ == 0 ? moving : std::clamp(affordable, 1, wanted - samples_);
    }
    int rows = film.height - nextRow_;
    if (!changed && passSamples_ == 1 && slicePixels_ < double(rows) * film.width) {
        rows = std::max(1, int(slicePixels_ / film.width));
        if (rows > kSliceRows) rows -= rows % kSliceRows;
    }
    const Rect region{0, nextRow_, film.width, rows};
    nextRow_ = (nextRow_ + rows) % film.height;
    if (nextRow_ == 0) samples_ += passSamples_;
    const FrameKind kind = changed ? FrameKind::Moving : FrameKind::Refining;
    return last_ = {kind, changed || sharpens, size_, region, passSamples_, samples_ > 0};
}

void FramePacer::finish(double traceSeconds, double frameSeconds, std::optional<double> timedPixels) {
    if (last_.kind == FrameKind::Idle) return;
    traceSeconds = std::max(traceSeconds, 1e-6);
    const double pixels = timedPixels.value_or(double(last_.region.width) * last_.region.height * last_.samples);
    if (last_.kind == FrameKind::Moving) {
        const double fixed = pushMedian(recentFixed_, std::max(frameSeconds - traceSeconds, 1e-9));
        fixedSeconds_ = std::lerp(fixedSeconds_, fixed, perPixel_ == 0 ? 1.0 : 0.3);
        fitFloor({pixels, traceSeconds});
        resize({pixels, traceSeconds});
    }
    // A slice may take as long as the fixed costs do, or most of the time at rest would go to them.
    const double budget = std::max(traceBudget(), std::min(fixedSeconds_, targetSeconds_));
    slicePixels_ = pixels * std::min(budget / traceSeconds, 4.0);
}

// A wavefront takes some dispatches for each ray of its longest sample, so its time is a floor and a cost for each
// pixel. Taken for all pixels, the floor would shrink the picture without end. A line through two timings tells them
// apart.
void FramePacer::fitFloor(Timing timing) {
    const auto [small, large] = std::minmax(anchor_, timing, [](Timing a, Timing b) { return a.pixels < b.pixels; });
    const bool fits = small.pixels > 0 && large.pixels >= kMinFitRatio * small.pixels;
    if (fits) {
        const double slope = (large.seconds - small.seconds) / (large.pixels - small.pixels);
        // A smaller frame that took much longer is of another view.
        if (large.seconds > 0.8 * small.seconds) {
            floorSeconds_ = std::clamp(small.seconds - slope * small.pixels, 0.0, kMaxFloorFraction * small.seconds);
            recentPerPixel_ = {};
        }
    }
    // Only while frames stay late does the anchor stay behind. Else a view that slowly grew dearer would pass for a
    // floor.
    const bool isLate = timing.seconds - floorSeconds_ > kDeadBand * pixelBudget();
    if (!isLate || fits || anchor_.pixels == 0 || anchor_.pixels == timing.pixels) anchor_ = timing;
    floorSeconds_ = std::min(floorSeconds_, kMaxFloorFraction * timing.seconds);
}

void FramePacer::resize(Timing timing) {
    const double pixels = timing.pixels;
    const double traceSeconds = timing.seconds - floorSeconds_;
    const double budget = pixelBudget();
    const double median = pushMedian(recentPerPixel_, traceSeconds / pixels);
    // A large change is a new view and is believed at once; a small one is noise and is averaged.
    const bool jump = median > 1.5 * perPixel_ || median < perPixel_ / 1.5;
    perPixel_ = jump ? median : std::lerp(perPixel_, median, 0.25);
    double wanted = std::min(budget / perPixel_, 8 * pixels);
    // One very late frame is acted on before the median knows of it, but only so far.
    if (traceSeconds > 2 * budget) {
        wanted = std::min(wanted, pixels * std::max(budget / traceSeconds, 0.25));
    }
    const auto all = double(full_.area());
    if (wanted >= all || wanted > motionPixels_ * kDeadBand || wanted < std::min(motionPixels_, all) / kDeadBand) {
        motionPixels_ = std::max(wanted, kMinPixels);
    }
}

void traceFrame(Renderer& renderer, FrameParams params, const FramePlan& plan) {
    if (plan.kind == FrameKind::Idle) return;
    params.settings.size = plan.size;
    if (plan.startsFrame) renderer.startFrame(params);
    renderer.trace(plan.region, plan.samples);
}

}  // namespace raywalk
