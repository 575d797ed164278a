#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace raywalk {

// Drops the code of features that are switched off, and inlines the rest. Drivers would do the same, but inline
// first, on every run: lavapipe then takes 18 times as long over the pipeline. shaderc's own -O inlines first too.
[[nodiscard]] std::vector<std::uint32_t> prunedShader(std::span<const std::uint32_t> spirv, bool vulkan12);

}  // namespace raywalk
