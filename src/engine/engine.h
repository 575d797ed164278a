#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/error.h"
#include "engine/callbacks.h"
#include "render/renderer.h"
#include "render/traversal.h"

namespace raywalk {

class Device;
class Intersector;

enum class Backend { Auto, Vulkan, Cpu };
inline constexpr auto kBackends = std::to_array<Named<Backend>>({
    {Backend::Auto, "auto"},
    {Backend::Vulkan, "vulkan", "Vulkan"},
    {Backend::Cpu, "cpu", "CPU"},
});

struct EngineOptions {
    Backend backend = Backend::Auto;
    std::string device;  // Its index, part of its name, its UUID or gpu:N; empty for the best.
    Traversal traversal = Traversal::Auto;
    std::filesystem::path shaderFolder;  // Read shaders from here, not from the library.
    bool countRays = false;              // On Vulkan, for Statistics::rays. It costs a little time.
    Scheduler scheduler = Scheduler::Auto;
    bool expectsMoves = false;  // As in GpuOptions.
};

// Vulkan or Cpu. Auto means Vulkan where there is a GPU or an option that needs Vulkan; the reference is faster than
// a software driver. Notes which it took, and why. Throws InputError if the options contradict each other.
[[nodiscard]] Backend resolveBackend(const EngineOptions& options, const Log& log = {});

struct DeviceSummary {
    int index = 0;
    std::string name;
    std::string uuid;  // As EngineOptions::device takes it.
    std::string kind;
    std::string driver;
    std::uint64_t memoryBytes = 0;
    bool rayQuery = false;
    std::string unusableBecause;  // Empty if raywalk can run on it.
    bool chosen = false;
};

// Every Vulkan device, with the one marked that `selector` chooses. Throws DeviceError if it chooses none.
[[nodiscard]] std::vector<DeviceSummary> vulkanDevices(const std::string& selector = {});

// One back end. It makes renderers, which must not outlive it. The CPU's never touches Vulkan.
class Engine {
public:
    explicit Engine(EngineOptions options = {}, Log log = {});
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    // Never Auto.
    [[nodiscard]] Backend backend() const { return options_.backend; }

    // It has the scene already, and takes edits through Renderer::setScene().
    [[nodiscard]] std::unique_ptr<Renderer> rendererFor(const Scene& scene) const;

    [[nodiscard]] std::unique_ptr<Intersector> intersector() const;

private:
    EngineOptions options_;
    Log log_;
    std::unique_ptr<Device> device_;
};

}  // namespace raywalk
