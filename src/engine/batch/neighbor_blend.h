#pragma once

#include <array>
#include <map>

#include "engine/output/picture.h"
#include "render/history/host_passes.h"
#include "render/renderer.h"

namespace raywalk {

// Steadies the frames of a denoised video. What a filter leaves of the noise differs from frame to frame, and flickers.
// So each frame is blended with those on both sides of it, where they show the same surfaces in the same light.
// A result depends on those few frames alone, so any range of frames equals those of the whole.
class NeighborBlend {
public:
    static constexpr int kReach = 3;  // In frames, to each side.

    // `frame` is denoised, and has its variance and the AOVs of AovSet::points and AovSet::motion.
    void add(int number, const FrameParams& params, RenderedFrame frame);
    [[nodiscard]] bool has(int number) const { return frames_.contains(number); }

    // With those of its neighbours that were added. Forgets the frames that no later one needs.
    [[nodiscard]] RenderedFrame take(int number);

private:
    struct Frame {
        FrameParams params;
        RenderedFrame rendered;
        std::array<Image<float>, 2> noise;  // Of the colour and of the transparency.
    };

    // Where `other` shows each pixel of `own`; see shaders/history/track.h.
    [[nodiscard]] const Image<vec4>& tracks(const Frame& own, const Frame& other, int framesBack);

    std::map<int, Frame> frames_;
    HostPasses passes_;
};

}  // namespace raywalk
