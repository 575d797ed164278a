#pragma once

#include <functional>

#include "render/renderer.h"

namespace raywalk {

// Motion blur. Each sample's number gives it an instant of the exposure, the same in every pixel, so the scene is
// posed once for all those samples, and a shard equals the whole.
class Shutter {
public:
    // Adds one sample to these pixels, of the frame at that instant.
    using TraceInstant = std::function<void(const FrameParams& instant, std::span<const PixelId> pixels)>;

    void startFrame(const FrameParams& params);
    void resume(const Film& film);

    [[nodiscard]] bool isOpen() const { return params_.shutter.has_value(); }
    [[nodiscard]] FrameParams instantOf(std::uint32_t sample) const;
    void trace(Rect region, int samples, const TraceInstant& traceInstant);
    void trace(std::span<const PixelId> pixels, int samples, const TraceInstant& traceInstant);

private:
    FrameParams params_;
    FilmLayout layout_;
    std::vector<std::uint32_t> counts_;
};

}  // namespace raywalk
