#pragma once

#include "render/history/reprojection.h"

namespace raywalk {

// Temporal antialiasing and upscaling: builds a picture from a series of jittered ones, which may be smaller.
class Upscaler {
public:
    void startFrame() { turns_.startFrame(); }
    void forget() { turns_.forget(); }

    // Makes the picture one of `size`. `samples` are those that the film has. Once the passes have run, finish() makes
    // the picture the next frame's history.
    void addPasses(PicturePasses& passes, const FrameParams& params, int samples, Size size, bool sceneChanged,
                   Size gradientSize);
    void finish() { turns_.finish(planned_); }

private:
    struct Notes {
        RenderSettings settings;
        Size size;
        bool hasBounds = false;
    };

    Turns<Notes> turns_;
    Notes planned_;
};

// A pass that costs what any upscaling to side x side pixels does, and disturbs no history. The best of so many
// timings of it counts.
[[nodiscard]] Pass upscalerTrial(int side);
inline constexpr int kUpscalerTimings = 3;

// The size to upscale to for a window of size `full`, on a device that has time to make that many pixels. It is the
// traced size if a larger one would gain too little over stretching.
[[nodiscard]] Size upscaledSize(Size traced, Size full, double affordablePixels);

// The subpixel of a frame that starts with that sample of a series which is upscaled to `size`.
[[nodiscard]] FixedSubpixel jitteredSubpixel(std::uint32_t sample, Size traced, Size size);

}  // namespace raywalk
