#pragma once

#include "cli/options.h"

namespace raywalk {

// Vulkan or Cpu. Auto means Vulkan where there is a GPU or a flag that needs Vulkan; the reference is faster than
// a software driver. Says which it took, and why. Throws InputError if the flags contradict each other.
[[nodiscard]] BackendChoice resolveBackend(const BackendFlags& flags);

[[nodiscard]] GpuOptions gpuOptions(const BackendFlags& flags, bool countRays);

// Makes renderers of one kind, which must not outlive it. The CPU's never touches Vulkan.
class Backend {
public:
    Backend(BackendChoice resolved, const BackendFlags& flags, bool countRays);
    // As the options ask; rays are counted only for --stats.
    explicit Backend(const Options& options);
    ~Backend();
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    [[nodiscard]] std::unique_ptr<Renderer> rendererFor(const Scene& scene) const;

private:
    std::unique_ptr<Device> device_;
    GpuOptions gpu_;
};

}  // namespace raywalk
