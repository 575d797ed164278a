#include "cli/backend.h"

#include "cli/console.h"
#include "core/error.h"
#include "cpu/cpu_renderer.h"
#include "gpu/vulkan/device.h"

namespace raywalk {
namespace {

BackendFlags flagsFor(const Options& options) {
    BackendFlags flags = options.backend;
    flags.traversal = traversalFor(options.scene.show.value_or(Show::Color), flags.traversal);
    return flags;
}

}  // namespace

BackendChoice resolveBackend(const BackendFlags& flags) {
    const bool needsVulkan = !flags.device.empty() || flags.traversal != Traversal::Auto || !flags.shaderFolder.empty();
    if (flags.choice == BackendChoice::Cpu && flags.traversal == Traversal::Hardware) {
        throw InputError("--traversal hardware needs Vulkan, so it cannot go with --backend cpu");
    }
    if (flags.choice != BackendChoice::Auto) return flags.choice;
    try {
        const DeviceInfo device = chooseDevice(listDevices(), flags.device);
        if (needsVulkan || device.kind != DeviceKind::Software) {
            printNote("using Vulkan on " + device.name);
            return BackendChoice::Vulkan;
        }
        printNote("using the CPU reference, as the only Vulkan driver is software");
    } catch (const DeviceError& error) {
        if (needsVulkan) throw;
        printNote(std::string("using the CPU reference: ") + error.what());
    }
    return BackendChoice::Cpu;
}

GpuOptions gpuOptions(const BackendFlags& flags, bool countRays) {
    return {.traversal = flags.traversal,
            .shaderFolder = flags.shaderFolder,
            .countRays = countRays,
            .onWarning = [](const std::string& text) { printProblem("warning: " + text); }};
}

Backend::Backend(BackendChoice resolved, const BackendFlags& flags, bool countRays)
    : gpu_(gpuOptions(flags, countRays)) {
    if (resolved == BackendChoice::Vulkan) device_ = std::make_unique<Device>(DeviceOptions{flags.device});
}

Backend::Backend(const Options& options)
    : Backend(resolveBackend(flagsFor(options)), flagsFor(options), !options.stats.empty()) {}

Backend::~Backend() = default;

std::unique_ptr<Renderer> Backend::rendererFor(const Scene& scene) const {
    std::unique_ptr<Renderer> renderer = device_ ? makeGpuRenderer(*device_, gpu_) : makeCpuRenderer();
    renderer->setScene(scene);
    return renderer;
}

}  // namespace raywalk
