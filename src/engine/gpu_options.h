#pragma once

#include "gpu/gpu_renderer.h"
#include "raywalk/engine.h"

namespace raywalk {

// For clients that bring a Vulkan device of their own.
[[nodiscard]] inline GpuOptions gpuOptionsOf(const EngineOptions& options, const Log& log) {
    return {.traversal = options.traversal,
            .scheduler = options.scheduler,
            .shaderFolder = options.shaderFolder,
            .countRays = options.countRays,
            .onWarning = log.onWarning};
}

}  // namespace raywalk
