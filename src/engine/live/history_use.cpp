#include "engine/live/history_use.h"

#include <algorithm>

namespace raywalk {
namespace {

// A probe has a sample for each square of this many pixels a side, so the two cost an eighth of a frame.
constexpr int kProbeStride = 4;

}  // namespace

void HistoryUse::probe(Renderer& renderer, bool isAfter, const PassRunner& run) {
    renderer.startFrame(*probe_);
    renderer.trace({0, 0, probe_->settings.size.width, probe_->settings.size.height}, 1);
    run(history_.probePasses(*probe_, signals_, isAfter));
}

void HistoryUse::beforeChange(Renderer& renderer, const FrameParams& params, const FramePlan& plan,
                              const PassRunner& run) {
    changed_ = true;
    probe_.reset();
    if (!last_ || signals_.none()) return;
    probe_ = {.camera = params.camera, .settings = last_->settings, .aovs = last_->aovs, .purpose = Purpose::Probe};
    probe_->settings.size = {groupsFor(plan.size.width, kProbeStride), groupsFor(plan.size.height, kProbeStride)};
    probe_->subpixel.emplace();
    if (!history_.reuseProbe(*probe_, signals_)) probe(renderer, false, run);
}

void HistoryUse::startFrame(Renderer& renderer, FrameParams params, const FramePlan& plan, HistoryOptions options,
                            double affordablePixels, const PassRunner& run) {
    const Size full = std::exchange(params.settings.size, plan.size);
    if (!options.any()) {
        forget();
        return renderer.startFrame(params);
    }
    const SignalSet signals = options.denoises ? noisySignals(renderer.packedScene(), params.settings) : SignalSet();
    params.aovs = {.points = true, .signals = signals.any(), .motion = tracksMotion_ || params.settings.clipTime.clip};
    if (probe_ && signals == signals_) {
        probe_->settings.clipTime = params.settings.clipTime;
        probe_->aovs = params.aovs;
        probe(renderer, true, run);
    }
    std::optional<Size> upscaled;
    if (options.antialiases) upscaled = upscaledSize(plan.size, full, affordablePixels);
    // A full-size frame that begins with sample 0 goes on to be the picture at rest.
    if (plan.size != full || params.isMoving())
        params.subpixel = upscaled ? jitteredSubpixel(jitters_, plan.size, *upscaled) : FixedSubpixel{};
    jitters_ += std::uint32_t(plan.samples);
    renderer.startFrame(params);
    history_.startFrame(params, signals, upscaled, std::exchange(changed_, false));
    probe_.reset();
    signals_ = signals;
    last_ = params;
}

void HistoryUse::forget() {
    history_.forget();
    last_.reset();
    probe_.reset();
}

}  // namespace raywalk
