#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>

namespace raywalk {

class Instance;

// In order of preference.
enum class DeviceKind { Discrete, Integrated, Virtual, Other, Software };

[[nodiscard]] const char* deviceKindName(DeviceKind kind);

struct DeviceInfo {
    int index = 0;  // What a selector calls it.
    std::string name;
    DeviceKind kind = DeviceKind::Other;
    std::string uuid;              // As nvidia-smi prints it, without "GPU-".
    std::uint64_t pciAddress = 0;  // Domain, bus and device; 0 if the driver does not tell.
    std::string driver;            // Its name and version, for people.
    std::uint32_t driverId = 0;    // A VkDriverId; 0 before Vulkan 1.2.
    std::uint32_t apiVersion = 0;  // What both the device and raywalk speak: 1.2 at most.
    VkPhysicalDeviceProperties properties{};
    VkDeviceSize heapBytes = 0;  // Of the largest device-local heap.
    VkDeviceSize maxAllocationBytes = 0;
    std::uint32_t subgroupSize = 1;
    // The sizes that a compute shader may require. Without subgroupSizeControl, both equal subgroupSize.
    std::uint32_t minSubgroupSize = 1;
    std::uint32_t maxSubgroupSize = 1;
    std::uint32_t maxGroupSubgroups = 0;  // In a group that requires their size.
    bool subgroupSizeControl = false;
    VkSubgroupFeatureFlags subgroupOperations = 0;  // In compute shaders.
    bool rayQuery = false;                          // With acceleration structures and buffer device addresses.
    std::uint32_t scratchAlignment = 0;             // For building acceleration structures.
    bool memoryBudget = false;                      // It has VK_EXT_memory_budget.
    bool descriptorIndexing = false;                // Each invocation may pick its own image from an array.
    bool pipelineStatistics = false;                // It has VK_KHR_pipeline_executable_properties.
    std::uint32_t queueFamily = 0;
    std::string unusableBecause;  // Empty if raywalk can run on it.
};

// Whether that queue family can show pictures in a window.
using PresentTest = std::function<bool(VkInstance, VkPhysicalDevice, std::uint32_t queueFamily)>;

// Throws DeviceError, saying what to install, if there is none.
[[nodiscard]] std::vector<DeviceInfo> listDevices();
[[nodiscard]] std::vector<VkPhysicalDevice> physicalDevices(const Instance& instance);
[[nodiscard]] std::vector<DeviceInfo> describeDevices(const Instance& instance,
                                                      std::span<const VkPhysicalDevice> devices,
                                                      const PresentTest& canPresent = {});

// The selector is an index, a part of a name in any letter case, "GPU-" and the start of a UUID, "gpu:N", or empty for
// the best. gpu:N counts the devices of the best kind in the order of the PCI bus, as Slurm does. Throws DeviceError.
[[nodiscard]] DeviceInfo chooseDevice(std::span<const DeviceInfo> devices, const std::string& selector);

}  // namespace raywalk
