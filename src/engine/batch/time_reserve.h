#pragma once

#include "render/schedule.h"

namespace raywalk {

// Does all that follows the tracing of the renderer's frame, short of writing to a disk.
using Finisher = std::function<void(const RenderSettings&, const StopCriteria&)>;

// How long that takes on this machine, measured on small made-up films, which ends the renderer's frame.
// 0 without a time limit.
[[nodiscard]] double finishingSeconds(Renderer& renderer, const FrameParams& params, const StopCriteria& criteria,
                                      const Finisher& finish);

// The criteria with that much time left over, `spentSeconds` into their time limit.
[[nodiscard]] StopCriteria withTimeReserve(StopCriteria criteria, double reserveSeconds, double spentSeconds = 0);

}  // namespace raywalk
