#pragma once

#include "render/history/reprojection.h"

namespace raywalk {

// What the window's filter works on; see shaders/film/chains.h.
enum class Signal {
    Diffuse,
    Specular,
    Transparency  // The floor's shadows, where the background is not the sky.
};

inline constexpr std::array kSignals{Signal::Diffuse, Signal::Specular, Signal::Transparency};

// The image in which FrameHistory tracks the surfaces of a signal.
[[nodiscard]] PassImage tracksOf(Signal signal, Size size);
[[nodiscard]] PassImage gradientsOf(Signal signal, Size size);

// Spatiotemporal variance-guided filtering (Schied et al. 2017) of one signal: adds what earlier frames saw of each
// surface to the film, and then smooths away the noise that is left.
class SignalFilter {
public:
    explicit SignalFilter(Signal signal) : signal_(signal) {}

    void startFrame() { turns_.startFrame(); }
    void forget() { turns_.forget(); }

    // Keeps the signal of a probe frame, as the one before a change or after it. With both, the gradient follows.
    void addProbePasses(std::vector<Pass>& passes, const FrameParams& probe, bool isAfter);
    // The probe after the last change is also the one before the next.
    void reuseProbe() { probeBefore_ = 1 - probeBefore_; }

    // `samples` are those that the film has. `gradientSize` is the probes', or empty if there were none. Once the
    // passes have run, finish() makes them the next frame's history.
    void addPasses(PicturePasses& passes, const FrameParams& params, int samples, Size gradientSize) const;
    void finish(const FrameParams& params);

private:
    struct Notes {
        Size size;
        float gain = 1;
    };

    [[nodiscard]] PassImage image(PassImage::Kind kind, int index, Size size) const;
    [[nodiscard]] float gainOf(const FrameParams& params) const;
    [[nodiscard]] Pass demodulation(const FrameParams& params, const PassImage& target) const;

    Signal signal_;
    Turns<Notes> turns_;
    int probeBefore_ = 0;
};

}  // namespace raywalk
