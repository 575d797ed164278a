#include "gpu/vulkan/device_list.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "core/text.h"
#include "gpu/vulkan/faults.h"
#include "gpu/vulkan/instance.h"
#include "gpu/vulkan/result.h"

namespace raywalk {
namespace {

DeviceKind kindOfDevice(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceKind::Discrete;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DeviceKind::Integrated;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return DeviceKind::Virtual;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceKind::Software;
        default: return DeviceKind::Other;
    }
}

// One structure of features. Ask only for what the device's version or extensions define.
template <typename SceneFeatures>
SceneFeatures featuresOf(VkPhysicalDevice device, VkStructureType type) {
    SceneFeatures features{type};
    VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features};
    vkGetPhysicalDeviceFeatures2(device, &all);
    return features;
}

void readFeatures(VkPhysicalDevice device, const std::vector<VkExtensionProperties>& extensions, DeviceInfo& info) {
    const auto lists = [&](const char* extension) { return listsExtension(extensions, extension); };
    info.memoryBudget = lists(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    info.pipelineStatistics = lists(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME) &&
                              featuresOf<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
                                  device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)
                                  .pipelineExecutableInfo;
    if (info.apiVersion < VK_API_VERSION_1_2) return;

    VkPhysicalDeviceFeatures core;
    vkGetPhysicalDeviceFeatures(device, &core);
    const auto core12 =
        featuresOf<VkPhysicalDeviceVulkan12Features>(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    info.descriptorIndexing =
        core.shaderSampledImageArrayDynamicIndexing && core12.shaderSampledImageArrayNonUniformIndexing;
    info.rayQuery = core12.bufferDeviceAddress && lists(VK_KHR_RAY_QUERY_EXTENSION_NAME) &&
                    lists(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME) &&
                    featuresOf<VkPhysicalDeviceRayQueryFeaturesKHR>(
                        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR)
                        .rayQuery &&
                    featuresOf<VkPhysicalDeviceAccelerationStructureFeaturesKHR>(
                        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR)
                        .accelerationStructure;
}

void readSubgroupSizes(VkPhysicalDevice device, const std::vector<VkExtensionProperties>& extensions,
                       DeviceInfo& info) {
    info.minSubgroupSize = info.maxSubgroupSize = info.subgroupSize;
    if (!listsExtension(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) return;
    const auto features = featuresOf<VkPhysicalDeviceSubgroupSizeControlFeaturesEXT>(
        device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT);
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
    vkGetPhysicalDeviceProperties2(device, &all);
    if (!features.subgroupSizeControl || !(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) return;
    info.subgroupSizeControl = true;
    info.minSubgroupSize = sizes.minSubgroupSize;
    info.maxSubgroupSize = sizes.maxSubgroupSize;
    info.maxGroupSubgroups = sizes.maxComputeWorkgroupSubgroups;
}

void readIdentity(VkPhysicalDevice device, const std::vector<VkExtensionProperties>& extensions, DeviceInfo& info) {
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,
                                     listsExtension(extensions, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME) ? &bus : nullptr};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
    vkGetPhysicalDeviceProperties2(device, &all);
    info.pciAddress = std::uint64_t(bus.pciDomain) << 32 | bus.pciBus << 16 | bus.pciDevice;
    for (const std::uint8_t byte : ids.deviceUUID) info.uuid += fmt::format("{:02x}", byte);
    for (const std::size_t dash : {8, 13, 18, 23}) info.uuid.insert(dash, "-");
}

void readExtendedProperties(VkPhysicalDevice device, DeviceInfo& info) {
    VkPhysicalDeviceAccelerationStructurePropertiesKHR structures{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR};
    VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                            info.rayQuery ? &structures : nullptr};
    VkPhysicalDeviceSubgroupProperties subgroup{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                                info.apiVersion >= VK_API_VERSION_1_2 ? &driver : nullptr};
    VkPhysicalDeviceMaintenance3Properties sizes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, &subgroup};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
    vkGetPhysicalDeviceProperties2(device, &all);
    info.driverId = driver.driverID;
    info.driver = info.driverId != 0 ? fmt::format("{} {}", driver.driverName, driver.driverInfo)
                                     : fmt::format("version {:#x}", info.properties.driverVersion);
    info.maxAllocationBytes = sizes.maxMemoryAllocationSize;
    info.subgroupSize = subgroup.subgroupSize;
    if (subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) info.subgroupOperations = subgroup.supportedOperations;
    info.scratchAlignment = structures.minAccelerationStructureScratchOffsetAlignment;

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) info.heapBytes = std::max(info.heapBytes, heap.size);
    }
}

std::optional<std::uint32_t> findQueueFamily(VkInstance instance, VkPhysicalDevice device,
                                             const PresentTest& canPresent) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    // Without a window, a queue that cannot draw leaves the desktop's own free.
    for (std::uint32_t family = 0; !canPresent && family < count; ++family) {
        const VkQueueFamilyProperties& own = families[family];
        const bool onlyComputes =
            (own.queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT;
        if (onlyComputes && own.timestampValidBits > 0) return family;
    }
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (canPresent ? VK_QUEUE_GRAPHICS_BIT : 0);
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((families[family].queueFlags & needed) != needed) continue;
        if (!canPresent || canPresent(instance, device, family)) return family;
    }
    return std::nullopt;
}

DeviceInfo describeDevice(const Instance& instance, VkPhysicalDevice device, const PresentTest& canPresent) {
    DeviceInfo info;
    vkGetPhysicalDeviceProperties(device, &info.properties);
    info.name = info.properties.deviceName;
    info.kind = pretendsDiscrete() ? DeviceKind::Discrete : kindOfDevice(info.properties.deviceType);
    if (info.properties.apiVersion < VK_API_VERSION_1_1) {
        info.unusableBecause = "it lacks Vulkan 1.1";
        return info;
    }
    info.apiVersion = info.properties.apiVersion >= VK_API_VERSION_1_2 ? instance.apiVersion() : VK_API_VERSION_1_1;
    const auto extensions = vulkanList<VkExtensionProperties>("list a device's extensions",
                                                              vkEnumerateDeviceExtensionProperties, device, nullptr);
    readFeatures(device, extensions, info);
    readExtendedProperties(device, info);
    readSubgroupSizes(device, extensions, info);
    readIdentity(device, extensions, info);

    const auto family = findQueueFamily(instance.handle(), device, canPresent);
    info.queueFamily = family.value_or(0);
    if (canPresent && !(family && listsExtension(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME))) {
        info.unusableBecause = "it cannot show a window on this display";
    } else if (!family) {
        info.unusableBecause = "it cannot run compute shaders";
    }
    return info;
}

// Empty unless it is a usable one of the best kind.
std::string gpuOrdinal(const DeviceInfo& device, std::span<const DeviceInfo> devices) {
    int ordinal = 0;
    for (const DeviceInfo& other : devices) {
        if (!other.unusableBecause.empty() || other.kind > device.kind) continue;
        if (other.kind < device.kind) return {};
        if (std::pair(other.pciAddress, other.index) < std::pair(device.pciAddress, device.index)) ++ordinal;
    }
    return fmt::format("gpu:{}", ordinal);
}

bool selectorMatches(const DeviceInfo& device, std::span<const DeviceInfo> devices, const std::string& selector) {
    if (selector.starts_with("gpu:")) return selector == gpuOrdinal(device, devices);
    if (selector.starts_with("GPU-")) return device.uuid.starts_with(lowerCase(selector.substr(4)));
    const bool isIndex = !selector.empty() && selector.size() <= 2 &&  // "4090" is part of a name.
                         selector.find_first_not_of("0123456789") == std::string::npos;
    if (isIndex) return std::stoi(selector) == device.index;
    const auto sameLetter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return selector.empty() || !std::ranges::search(device.name, selector, sameLetter).empty();
}

}  // namespace

const char* deviceKindName(DeviceKind kind) {
    constexpr const char* kNames[] = {"discrete GPU", "integrated GPU", "virtual GPU", "other", "software"};
    return kNames[int(kind)];
}

std::vector<VkPhysicalDevice> physicalDevices(const Instance& instance) {
    // The loader reports a failure, not an empty list, when every driver that it found lacks its hardware.
    std::uint32_t count = 0;
    const VkResult result = vkEnumeratePhysicalDevices(instance.handle(), &count, nullptr);
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0)) {
        throw DeviceError(std::string("no Vulkan device was found. ") + kInstallDriverAdvice,
                          Hint::RenderWithoutVulkan);
    }
    return vulkanList<VkPhysicalDevice>("list its devices", vkEnumeratePhysicalDevices, instance.handle());
}

std::vector<DeviceInfo> describeDevices(const Instance& instance, std::span<const VkPhysicalDevice> devices,
                                        const PresentTest& canPresent) {
    std::vector<DeviceInfo> described;
    for (VkPhysicalDevice device : devices) {
        described.push_back(describeDevice(instance, device, canPresent));
        described.back().index = int(described.size()) - 1;
    }
    return described;
}

std::vector<DeviceInfo> listDevices() {
    const Instance instance;
    return describeDevices(instance, physicalDevices(instance));
}

DeviceInfo chooseDevice(std::span<const DeviceInfo> devices, const std::string& selector) {
    const DeviceInfo* best = nullptr;
    std::string listing;
    for (const DeviceInfo& device : devices) {
        const bool usable = device.unusableBecause.empty();
        listing += fmt::format("\n  {}: {}{}", device.index, device.name, usable ? "" : ": " + device.unusableBecause);
        if (usable && selectorMatches(device, devices, selector) && (!best || device.kind < best->kind)) best = &device;
    }
    if (best) return *best;
    if (selector.empty())
        throw DeviceError(fmt::format("no Vulkan device is usable:{}\n{}", listing, kInstallDriverAdvice),
                          Hint::RenderWithoutVulkan);
    throw DeviceError(fmt::format("no usable Vulkan device matches \"{}\". These exist:{}", selector, listing));
}

}  // namespace raywalk
