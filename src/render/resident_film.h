#pragma once

#include <functional>

#include "render/renderer.h"

namespace raywalk {

// What a back end can do with its film on the device, so that only the result is read back.
// Pictures equal those that the host makes of readFilm(), bit for bit. They are of the frame's region, and where the
// settings say `denoise`, it is the built-in denoiser that does.
class ResidentFilm {
public:
    // Waits for a queued frame. It gives nothing if the device was given too little work to finish that.
    using QueuedPicture = std::function<std::optional<Image8>()>;

    // As estimateCells() and unsettledPixels() in render/cell_noise.h.
    [[nodiscard]] virtual Image<shader::CellEstimate> estimateCells() = 0;
    [[nodiscard]] virtual Image<std::uint32_t> unsettledPixels() = 0;

    [[nodiscard]] virtual Image8 readLdr() = 0;
    // The colour, denoised as above, and only the surface AOVs, if they are asked for.
    [[nodiscard]] virtual Film readHdr(bool aovs) = 0;

    // Starts a frame, gives each pixel of `region` that many samples and reads its LDR picture back, all without
    // waiting for the end, so that the device never runs dry. Ask for each picture before the second frame after it is
    // queued. `onStep` is told the fraction that is done; if it returns false, the frame is abandoned and the result is
    // empty.
    [[nodiscard]] virtual QueuedPicture queueFrame(const FrameParams& params, Rect region, int samples,
                                                   const std::function<bool(double done)>& onStep) = 0;

protected:
    ~ResidentFilm() = default;
};

}  // namespace raywalk
