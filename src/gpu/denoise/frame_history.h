#pragma once

#include "gpu/denoise/temporal_filter.h"
#include "gpu/denoise/upscaler.h"
#include "gpu/tone_mapper.h"

namespace raywalk {

// Denoises, tone maps and upscales a film with the history of earlier frames; history_params.h makes such frames.
// Only the camera and the size may differ between them. Any other change starts afresh, so that it leaves no ghost.
class FrameHistory {
public:
    FrameHistory(Device& device, const DeviceFilm& film, ToneMapper& toneMapper)
        : device_(device), film_(film), toneMapper_(toneMapper), queue_(device), filter_(device), upscaler_(device) {}

    void startFrame(const FrameParams& params);
    void filmChanged() { queue_.clear(); }
    void forget();

    // Filters the film if the settings say `denoise`, and enlarges it if `upscaled` is larger; if it is given but is
    // not, the picture is kept for the next frame to be upscaled from. Gives nothing if the filter needs more than
    // `seconds`.
    [[nodiscard]] std::optional<DisplayImage> toneMap(const ShaderCompiler& compiler, std::optional<Size> upscaled,
                                                      double seconds);

    [[nodiscard]] double upscalingSecondsPerPixel(const ShaderCompiler& compiler);
    void forgetShaders();
    [[nodiscard]] double compileSeconds() const { return queue_.compileSeconds(); }

private:
    Device& device_;
    const DeviceFilm& film_;
    ToneMapper& toneMapper_;
    PassQueue queue_;
    TemporalFilter filter_;
    Upscaler upscaler_;
    FrameParams params_;
    std::optional<double> upscalingSecondsPerPixel_;
};

}  // namespace raywalk
