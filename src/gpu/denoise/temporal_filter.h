#pragma once

#include "gpu/denoise/pass_queue.h"
#include "gpu/denoise/reprojection.h"
#include "gpu/trace/device_film.h"

namespace raywalk {

// Spatiotemporal variance-guided filtering (Schied et al. 2017): adds what earlier frames saw of each surface to the
// film, and then smooths away the noise that is left.
class TemporalFilter {
public:
    void startFrame() { gathered_.startFrame(); }
    void forget() { gathered_.forget(); }

    // Once these have run, color() holds the result, and finish() makes it the next frame's history.
    void addPasses(PassQueue& queue, const DeviceFilm& film, const FrameParams& params);
    void finish(const FrameParams& params) { gathered_.finish(params); }

    [[nodiscard]] VkImageView color() const { return color_.view(); }

private:
    NowAndBefore<StorageImage> gathered_;
    std::array<StorageImage, 2> smoothed_;
    StorageImage color_;
};

}  // namespace raywalk
