#include "viewer/tracing/graphics.h"
#include "engine/gpu_options.h"

namespace raywalk {
namespace {

// The device that traces, if it can show a window; otherwise the best that can.
std::unique_ptr<Device> openShowingDevice(const DeviceInfo& tracing) {
    DeviceOptions options = DesktopWindow::presentingDevice("");
    const Instance instance(options.instanceExtensions);
    for (const DeviceInfo& device : describeDevices(instance, physicalDevices(instance), options.canPresent)) {
        const bool same = device.index == tracing.index && device.name == tracing.name;
        if (same && device.unusableBecause.empty()) options.selector = std::to_string(device.index);
    }
    return std::make_unique<Device>(options);
}

GpuOptions viewerGpuOptions(const ViewerOptions& options) {
    GpuOptions gpu = gpuOptionsOf(options.engine, options.log);
    gpu.countRays = true;  // The overlay shows rays a second.
    if (options.adjustGpu) options.adjustGpu(gpu);
    return gpu;
}

bool showsLikeSoftware(const Device& device, const ViewerOptions& options) {
    return device.isSoftware() && !options.presentLikeGpu;
}

std::unique_ptr<Device> openTracingDevice(const DeviceInfo& tracing, const Device& showing,
                                          const ViewerOptions& options) {
    if (showing.info().index == tracing.index && !showsLikeSoftware(showing, options)) return nullptr;
    return std::make_unique<Device>(DeviceOptions{.selector = std::to_string(tracing.index)});
}

}  // namespace

Graphics::Graphics(const DesktopWindow& window, Studio& studio, const ViewerOptions& options)
    : tracing(chooseDevice(listDevices(), options.engine.device)),
      showingDevice(openShowingDevice(tracing)),
      tracingDevice(openTracingDevice(tracing, *showingDevice, options)),
      presenter(window, *showingDevice, showsLikeSoftware(*showingDevice, options)),
      picture(studio, presenter, tracingDevice ? *tracingDevice : *showingDevice, viewerGpuOptions(options),
              tracingDevice != nullptr) {}

}  // namespace raywalk
