#pragma once

#include "render/renderer.h"

namespace raywalk {

// The frame with the AOVs that GpuRenderer::toneMapWithHistory() needs. Its settings must show colour, and sample in
// sequence. As it gathers settings.samples, the picture fades to the film's own.
[[nodiscard]] FrameParams historyParams(FrameParams params);

// historyParams() for one frame of a series in motion. `upscaled` is the size that it will be tone mapped at.
[[nodiscard]] FrameParams movingParams(FrameParams params, std::uint32_t frame, std::optional<Size> upscaled);

// The size to upscale to for a window of size `full`, on a device that has time to make that many pixels.
// Nothing if that would gain too little over stretching.
[[nodiscard]] std::optional<Size> upscaledSize(Size traced, Size full, double affordablePixels);

}  // namespace raywalk
