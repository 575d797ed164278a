#pragma once

#include "gpu/denoise/pass_queue.h"
#include "gpu/trace/device_film.h"

namespace raywalk {

// render/denoise/still_filter.h on the device, with the same result.
class DeviceStillFilter {
public:
    // Records its work, and returns the image that then holds the film's colour with less noise.
    StorageImage& filter(PassQueue& queue, const DeviceFilm& film);

private:
    StorageImage surfaces_;
    std::array<StorageImage, 2> illumination_;
};

}  // namespace raywalk
