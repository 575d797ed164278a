#pragma once

#include "engine/bench/built_in_scenes.h"
#include "gpu/gpu_renderer.h"

namespace raywalk {

// What `auto` follows, once it is remembered.
struct KernelChoice {
    Traversal traversal = Traversal::Compute;
    KernelVariant variant;

    bool operator==(const KernelChoice&) const = default;
};

// On any scale; 0 if the choice draws wrongly.
using ChoiceSpeed = std::function<double(const KernelChoice&)>;

// For each traversal, changes one thing at a time for as long as that gains more than timings vary. The options'
// scheduler and traversal stay, unless they are Auto. Asks about no choice twice, and gives nothing if none draws
// rightly.
[[nodiscard]] std::optional<KernelChoice> searchChoices(const DeviceInfo& device, const GpuOptions& options,
                                                        const ChoiceSpeed& speedOf);

struct TuningOptions {
    std::optional<Size> size;              // Otherwise sizeForTiming().
    std::optional<Integrator> integrator;  // Otherwise each.
    // Told each choice's speed over that of the first one that drew rightly; or 0, and what was wrong.
    std::function<void(const KernelChoice&, double speed, const std::string& fault)> onTrial;
};

// Searches by the geometric mean of the speeds of whole frames, whose pictures must agree with the CPU's, and remembers
// the winner for this device and driver. Throws DeviceError if there is none.
KernelChoice tune(Device& device, const GpuOptions& gpu, std::span<const NamedScene> scenes,
                  const TuningOptions& options);

}  // namespace raywalk
