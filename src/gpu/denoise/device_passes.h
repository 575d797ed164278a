#pragma once

#include <map>
#include <span>

#include "gpu/tone_mapper.h"
#include "render/history/passes.h"

namespace raywalk {

// Records the history's passes for a device, and keeps their images. Nothing is waited for.
class DevicePasses {
public:
    DevicePasses(PassQueue& queue, const DeviceFilm& film, ToneMapper& toneMapper)
        : queue_(queue), film_(film), toneMapper_(toneMapper) {}

    void record(std::span<const Pass> passes);
    // Gives nothing if the filter needs more than `seconds`. The next call then goes on with the passes that are left
    // in the queue, unless that was cleared.
    [[nodiscard]] std::optional<DisplayImage> record(const PicturePasses& passes, double seconds);

    // Compiles the pass that only an edit runs.
    void prepareForEdits();

    // What upscaling costs for each pixel that it makes. The first call measures it, and waits.
    [[nodiscard]] double upscalingSecondsPerPixel();

private:
    void enqueue(std::span<const Pass> passes);
    [[nodiscard]] VkImageView viewOf(const PassImage& image);
    [[nodiscard]] std::vector<VkImageView> viewsOf(const Pass& pass);

    PassQueue& queue_;
    const DeviceFilm& film_;
    ToneMapper& toneMapper_;
    VkImageView toneMapped_ = VK_NULL_HANDLE;
    std::map<std::pair<PassImage::Kind, int>, StorageImage> images_;
    std::optional<double> upscalingSecondsPerPixel_;
};

}  // namespace raywalk
