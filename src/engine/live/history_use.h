#pragma once

#include <functional>

#include "render/frame_pacer.h"
#include "render/history/frame_history.h"

namespace raywalk {

// What a view asks of the frames before the one that it shows.
struct HistoryOptions {
    bool denoises = false;
    bool antialiases = false;
    double upscalingSeconds = 0;  // What a frame can spare for enlarging its picture.

    [[nodiscard]] bool any() const { return denoises || antialiases; }
};

// One back end's FrameHistory, and the frames that it needs traced. Each frame:
//     beforeChange() if the scene or its clip time is about to change;   change it;   startFrame();   trace; passes().
class HistoryUse {
public:
    // Runs passes on the renderer's film.
    using PassRunner = std::function<void(std::span<const Pass>)>;

    // The frames are given at full size. `renderer` still has the scene as it was, and `params` is the coming frame.
    void beforeChange(Renderer& renderer, const FrameParams& params, const FramePlan& plan, const PassRunner& run);
    // Starts the renderer's frame. `affordablePixels` is how many the upscaler has time for.
    void startFrame(Renderer& renderer, FrameParams params, const FramePlan& plan, HistoryOptions options,
                    double affordablePixels, const PassRunner& run);
    // From now on, frames have motion vectors.
    void expectMoves() { tracksMotion_ = true; }
    void forget();

    // Whether the frame in progress has a history. If so, passes() make its picture, and finish() follows them.
    [[nodiscard]] bool isUsed() const { return last_.has_value(); }
    [[nodiscard]] bool filters() const { return isUsed() && signals_.any(); }
    [[nodiscard]] PicturePasses passes(const RenderSettings& display, int samples) {
        return history_.picturePasses(display, samples);
    }
    void finish() { history_.finish(); }

private:
    void probe(Renderer& renderer, bool isAfter, const PassRunner& run);

    FrameHistory history_;
    std::optional<FrameParams> last_;
    SignalSet signals_;
    std::optional<FrameParams> probe_;  // Of the change that is under way.
    bool changed_ = false;
    bool tracksMotion_ = false;
    std::uint32_t jitters_ = 0;
};

}  // namespace raywalk
