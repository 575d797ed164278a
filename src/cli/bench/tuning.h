#pragma once

#include "cli/bench/built_in_scenes.h"
#include "gpu/gpu_renderer.h"

namespace raywalk {

// Times every variant of the compute traversal on these scenes, saying how each did, and returns the one whose
// speeds have the highest geometric mean.
[[nodiscard]] KernelVariant fastestVariant(Device& device, GpuOptions options, std::span<const NamedScene> scenes);

}  // namespace raywalk
