#pragma once

#include <bitset>

#include "render/history/signal_filter.h"
#include "render/history/upscaler.h"

namespace raywalk {

using SignalSet = std::bitset<kSignals.size()>;

// The signals that can hold any light in such a frame. None does in a picture that is free of noise.
[[nodiscard]] SignalSet noisySignals(const PackedScene& scene, const RenderSettings& settings);

// Plans the passes that make the window's picture of a film with the help of earlier frames. It runs none, so it serves
// both back ends.
//
//     track -> for each signal: demodulate, gather, variance, wavelets, compose -> tone map -> bounds, upscale
//
// The camera, the size, the scene and the display settings may differ from frame to frame. Any other change starts
// afresh.
class FrameHistory {
public:
    // Around a change of the scene: the passes for the film of a probe frame before it, and then of one after it.
    [[nodiscard]] std::vector<Pass> probePasses(const FrameParams& probe, SignalSet signals, bool isAfter);
    // Takes the last probe as the one before a change, if it is that very frame. Returns whether it did.
    [[nodiscard]] bool reuseProbe(const FrameParams& probe, SignalSet signals);

    // The frame has AovSet::points, and AovSet::signals unless `signals` is empty. With `upscaled`, its picture is
    // antialiased and has that size.
    void startFrame(const FrameParams& params, SignalSet signals, std::optional<Size> upscaled, bool sceneChanged);
    void forget();

    // For the film when it has that many samples. `display` is the frame's settings, but for those of display.
    [[nodiscard]] PicturePasses picturePasses(const RenderSettings& display, int samples);
    // Those have run, and are the next frame's history.
    void finish();

private:
    void addTrackPass(std::vector<Pass>& passes, Signal signal) const;

    FrameParams params_;
    SignalSet signals_;
    std::optional<Size> upscaled_;
    bool sceneChanged_ = false;  // Since the last frame that was finished.
    struct Tracked {
        FrameParams params;
        bool hasReflected = false;
    };
    Turns<Tracked> points_;
    std::array<SignalFilter, kSignals.size()> filters_{SignalFilter(Signal::Diffuse), SignalFilter(Signal::Specular),
                                                       SignalFilter(Signal::Transparency)};
    Upscaler upscaler_;
    std::optional<std::pair<FrameParams, SignalSet>> lastProbe_;
    Size probed_;        // For the next frame.
    Size gradientSize_;  // Of this frame's probes; empty without any.
};

}  // namespace raywalk
