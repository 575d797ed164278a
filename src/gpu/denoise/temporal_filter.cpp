#include "gpu/denoise/temporal_filter.h"

#include "render/tone_mapping.h"

namespace raywalk {
namespace {

// The push constants of the shaders of the same names in shaders/denoise.
struct GatherConstants {
    Reprojection reprojection;
    float gain;
    std::uint32_t moved;
};

struct VarianceConstants {
    std::uint32_t allNoisy;
};

struct WaveletConstants {
    int step;
};

struct ComposeConstants {
    float gain;
    float trueSamples;
};

// The last reaches across about a twelfth of the picture's height.
int waveletLevels(Size size) {
    return size.height < 150 ? 3 : size.height < 400 ? 4 : 5;
}

}  // namespace

void TemporalFilter::addPasses(PassQueue& queue, const DeviceFilm& film, const FrameParams& params) {
    const Size size = params.settings.size;
    constexpr VkFormat kPacked = VK_FORMAT_R32G32B32A32_UINT;
    queue.reserve(gathered_.now(), size, kPacked, "the denoiser's history");
    queue.reserve(gathered_.before(), {1, 1}, kPacked, "the denoiser's history");
    for (StorageImage& image : smoothed_) queue.reserve(image, size, kPacked, "the denoiser's work");
    queue.reserve(color_, size, VK_FORMAT_R32G32B32A32_SFLOAT, "the denoised colour");

    const auto aov = [&](DeviceFilm::Aov index) { return film.image(index).view(); };
    const float gain = exposureGain(params.settings);
    const std::optional<FrameParams>& before = gathered_.paramsBefore();
    const bool moved = before && before->settings.clipTime != params.settings.clipTime;
    queue.add(
        {"denoise/gather.comp", motionMacros(params)}, size,
        {aov(DeviceFilm::Color), aov(DeviceFilm::Variance), aov(DeviceFilm::HistoryGuide), aov(DeviceFilm::NormalDepth),
         gathered_.before().view(), gathered_.now().view(), aov(DeviceFilm::Motion)},
        GatherConstants{reprojectionOf(params, before), gain, moved ? 1u : 0u});
    queue.add({"denoise/variance.comp"}, size,
              {gathered_.now().view(), aov(DeviceFilm::HistoryGuide), smoothed_[0].view()},
              VarianceConstants{rowOf(kIntegrators, params.settings.integrator).noisy ? 1u : 0u});
    const int levels = waveletLevels(size);
    for (int level = 0; level < levels; ++level) {
        queue.add({"denoise/wavelet.comp"}, size, {smoothed_.at(level % 2).view(), smoothed_.at(1 - level % 2).view()},
                  WaveletConstants{1 << level});
    }
    // A fixed subpixel marks a frame in motion, which never stands for the finished picture.
    const float trueSamples = params.subpixel ? 1e9f : float(params.settings.samples);
    queue.add({"denoise/compose.comp"}, size,
              {smoothed_.at(levels % 2).view(), aov(DeviceFilm::Color), aov(DeviceFilm::HistoryGuide), color_.view()},
              ComposeConstants{gain, trueSamples});
}

}  // namespace raywalk
