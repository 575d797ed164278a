#pragma once

#include "gpu/denoise/device_still_filter.h"
#include "gpu/tone_mapper.h"
#include "gpu/vulkan/buffer.h"

namespace raywalk {

// Reduces the film on the device, and reads the result back; see render/resident_film.h. The film must not be stale.
class FilmReader {
public:
    FilmReader(Device& device, PassQueue& passes, DeviceFilm& film, ToneMapper& toneMapper)
        : device_(device), passes_(passes), film_(film), toneMapper_(toneMapper) {}

    [[nodiscard]] Image<shader::CellEstimate> estimateCells();
    [[nodiscard]] Image<std::uint32_t> unsettledPixels();
    [[nodiscard]] Image8 readLdr();
    [[nodiscard]] Film readHdr(bool aovs);

    // Submits the work of readLdr(), and gives what waits for it. Two pictures can be under way.
    [[nodiscard]] std::function<Image8()> queueLdr();

private:
    template <typename Texel>
    [[nodiscard]] Image<Texel> measureNoise(StorageImage& target, Size size, VkFormat format);
    [[nodiscard]] StorageImage& recordColor();
    [[nodiscard]] DisplayImage recordLdr();

    Device& device_;
    PassQueue& passes_;
    DeviceFilm& film_;
    ToneMapper& toneMapper_;
    DeviceStillFilter filter_;
    StorageImage cells_;
    StorageImage unsettled_;
    std::array<std::shared_ptr<Buffer>, 2> queued_;
};

}  // namespace raywalk
