#pragma once

#include "gpu/denoise/temporal_filter.h"
#include "gpu/denoise/upscaler.h"
#include "gpu/developer.h"

namespace raywalk {

// Develops a film with what earlier shots saw of the same scene; history_shots.h makes such shots.
// Only the camera and the size may differ between them. Any other change starts afresh, so that it leaves no ghost.
class FrameHistory {
public:
    FrameHistory(Device& device, const DeviceFilm& film, Developer& developer)
        : device_(device), film_(film), developer_(developer), queue_(device), filter_(device), upscaler_(device) {}

    void startShot(const Shot& shot);
    void filmChanged() { queue_.clear(); }
    void forget();

    // Filters the film if the settings say `denoise`, and enlarges it if `upscaled` is larger; if it is given but is
    // not, the picture is kept for the next shot to be upscaled from. Gives nothing if the filter needs more than
    // `seconds`.
    [[nodiscard]] std::optional<DisplayImage> develop(const ShaderCompiler& compiler, std::optional<Size> upscaled,
                                                      double seconds);

    [[nodiscard]] double upscalingSecondsPerPixel(const ShaderCompiler& compiler);
    void forgetShaders();
    [[nodiscard]] double compileSeconds() const { return queue_.compileSeconds(); }

private:
    Device& device_;
    const DeviceFilm& film_;
    Developer& developer_;
    PassQueue queue_;
    TemporalFilter filter_;
    Upscaler upscaler_;
    Shot shot_;
    std::optional<double> upscalingSecondsPerPixel_;
};

}  // namespace raywalk
