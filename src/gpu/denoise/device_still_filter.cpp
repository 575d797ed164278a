#include "gpu/denoise/device_still_filter.h"

namespace raywalk {

StorageImage& DeviceStillFilter::filter(PassQueue& queue, const DeviceFilm& film) {
    for (StorageImage* image : {&surfaces_, &illumination_[0], &illumination_[1]}) {
        queue.reserve(*image, film.size(), VK_FORMAT_R32G32B32A32_SFLOAT, "the denoiser's work");
    }
    const auto aov = [&](DeviceFilm::Aov index) { return film.image(index).view(); };
    std::size_t done = 0;
    const auto addStage = [&](const char* call, int stride = 0, bool last = false) {
        const PassShader shader{
            "denoise/still.comp",
            {{"STAGE", call}, {"IS_FIRST", done == 0 ? "true" : "false"}, {"IS_LAST", last ? "true" : "false"}}};
        VkImageView source = done == 0 ? aov(DeviceFilm::Variance) : illumination_.at(done % 2).view();
        ++done;
        queue.add(shader, film.size(),
                  {aov(DeviceFilm::Color), aov(DeviceFilm::VisibleAlbedo), aov(DeviceFilm::VisibleNormalDepth),
                   surfaces_.view(), source, illumination_.at(done % 2).view()},
                  stride);
    };
    addStage("demodulated(pixel)");
    addStage("withSpatialVariance(pixel)");
    addStage("withPooledVariance(pixel)");
    for (int level = 0; level < shader::kStillLevels; ++level) addStage("smoothed(pixel, stride)", 1 << level);
    addStage("remodulated(pixel)", 0, true);
    queue.record();
    return illumination_.at(done % 2);
}

}  // namespace raywalk
