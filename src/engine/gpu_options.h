#pragma once

#include "engine/engine.h"
#include "gpu/gpu_renderer.h"

namespace raywalk {

// For clients that bring a Vulkan device of their own.
[[nodiscard]] inline GpuOptions gpuOptionsOf(const EngineOptions& options, const Log& log) {
    return {.traversal = options.traversal,
            .scheduler = options.scheduler,
            .shaderFolder = options.shaderFolder,
            .expectsMoves = options.expectsMoves,
            .countRays = options.countRays,
            .onWarning = log.onWarning};
}

}  // namespace raywalk
