#include "gpu/vulkan/device.h"

#include <fmt/core.h>

#include "core/disk_cache.h"
#include "gpu/vulkan/faults.h"
#include "gpu/vulkan/staging.h"

namespace raywalk {
namespace {

// Drivers never drop a pipeline from the cache, so past this size it starts afresh.
constexpr std::size_t kPipelineCacheBytes = std::size_t(32) << 20;

std::uint64_t pipelineCacheKey(const VkPhysicalDeviceProperties& device) {
    const std::string_view uuid(reinterpret_cast<const char*>(device.pipelineCacheUUID), VK_UUID_SIZE);
    return hashBytes(uuid, hashBytes(fmt::format("{} {} {}", device.vendorID, device.deviceID, device.driverVersion)));
}

}  // namespace

Device::Device(const DeviceOptions& options) : instance_(options.instanceExtensions, options.validate) {
    const auto candidates = physicalDevices(instance_);
    info_ = chooseDevice(describeDevices(instance_, candidates, options.canPresent), options.selector);
    physical_ = candidates[info_.index];
    // lavapipe's devices read the draw lists of all others of their instance, and crash on one that is half built.
    if (isSoftware() && options.canPresent) instance_.stopSharing();
    if (info_.pipelineStatistics) pipelineObserver_ = options.onPipeline;
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory_);
    createLogicalDevice(bool(options.canPresent));
    vkGetDeviceQueue(handle(), info_.queueFamily, 0, &queue_);
    loadPipelineCache();
    staging_ = std::make_unique<Staging>(*this);
}

Device::~Device() {
    waitIdle();
    if (!lost_) savePipelineCache();
}

void Device::createLogicalDevice(bool presents) {
    const auto offered = vulkanList<VkExtensionProperties>("list the device's extensions",
                                                           vkEnumerateDeviceExtensionProperties, physical_, nullptr);
    std::vector<const char*> extensions;
    constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";  // Its macro is in a provisional header.
    if (listsExtension(offered, kPortabilitySubset)) extensions.push_back(kPortabilitySubset);
    if (presents) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (info_.memoryBudget) extensions.push_back(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);

    VkPhysicalDeviceFeatures available;
    vkGetPhysicalDeviceFeatures(physical_, &available);
    features_.shaderInt64 = available.shaderInt64;
    features_.shaderUniformBufferArrayDynamicIndexing = available.shaderUniformBufferArrayDynamicIndexing;
    features_.shaderStorageImageExtendedFormats = available.shaderStorageImageExtendedFormats;
    features_.shaderSampledImageArrayDynamicIndexing = info_.descriptorIndexing;

    void* chain = nullptr;
    const auto enable = [&](auto& features, std::initializer_list<const char*> names) {
        features.pNext = std::exchange(chain, &features);
        extensions.insert(extensions.end(), names);
    };
    VkPhysicalDeviceVulkan12Features core12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .shaderSampledImageArrayNonUniformIndexing = info_.descriptorIndexing,
                                            .bufferDeviceAddress = info_.rayQuery};
    if (info_.apiVersion >= VK_API_VERSION_1_2) enable(core12, {});
    VkPhysicalDeviceRayQueryFeaturesKHR query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR,
                                              .rayQuery = VK_TRUE};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
        .accelerationStructure = VK_TRUE};
    if (info_.rayQuery) {
        enable(query, {VK_KHR_RAY_QUERY_EXTENSION_NAME});
        enable(structures,
               {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME});
    }
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT, .subgroupSizeControl = VK_TRUE};
    if (info_.subgroupSizeControl) enable(subgroups, {VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME});
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    if (info_.pipelineStatistics) enable(statistics, {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME});

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = info_.queueFamily,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = chain,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = std::uint32_t(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data(),
                                  .pEnabledFeatures = &features_};
    VkDevice made = VK_NULL_HANDLE;
    checkVulkan(vkCreateDevice(physical_, &info, nullptr, &made), "open " + info_.name);
    device_.handle = made;
}

VkDeviceSize Device::spareBytes() const {
    if (!info_.memoryBudget || info_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return info_.heapBytes;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    vkGetPhysicalDeviceMemoryProperties2(physical_, &all);
    for (std::uint32_t heap = 0; heap < memory_.memoryHeapCount; ++heap) {
        const VkMemoryHeap& each = memory_.memoryHeaps[heap];
        if (each.size != info_.heapBytes || !(each.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)) continue;
        return budget.heapBudget[heap] - std::min(budget.heapBudget[heap], budget.heapUsage[heap]);
    }
    return info_.heapBytes;
}

void Device::loadPipelineCache() {
    std::string stored = DiskCache::named("pipelines").read(pipelineCacheKey(info_.properties)).value_or("");
    if (stored.size() > kPipelineCacheBytes) stored.clear();
    loadedCacheBytes_ = stored.size();
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = stored.size(),
                                         .pInitialData = stored.data()};
    pipelineCache_ = make(vkCreatePipelineCache, vkDestroyPipelineCache, info, "make a pipeline cache");
}

void Device::savePipelineCache() const {
    std::size_t size = 0;
    if (vkGetPipelineCacheData(handle(), pipelineCache(), &size, nullptr) != VK_SUCCESS) return;
    if (size == loadedCacheBytes_) return;
    std::string data(size, '\0');
    if (vkGetPipelineCacheData(handle(), pipelineCache(), &size, data.data()) != VK_SUCCESS) return;
    data.resize(size);
    DiskCache::named("pipelines").write(pipelineCacheKey(info_.properties), data);
}

void Device::submit(const VkSubmitInfo& work, VkFence fence) {
    const auto lock = lockQueue();
    const VkResult result = lost_ || submitShouldFail() ? VK_ERROR_DEVICE_LOST : vkQueueSubmit(queue_, 1, &work, fence);
    if (result == VK_ERROR_DEVICE_LOST) lost_ = true;
    checkVulkan(result, "submit work");
}

void Device::wait(VkFence fence) {
    const VkResult result = vkWaitForFences(handle(), 1, &fence, VK_TRUE, UINT64_MAX);
    if (result == VK_ERROR_DEVICE_LOST) lost_ = true;
    checkVulkan(result, "finish its work");
}

void Device::waitIdle() noexcept {
    const auto lock = lockQueue();
    if (vkQueueWaitIdle(queue_) != VK_SUCCESS) lost_ = true;
}

void Device::setNameOf(VkObjectType type, std::uint64_t object, const std::string& name) const {
    if (!instance_.hasDebugUtils()) return;
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = object,
                                             .pObjectName = name.c_str()};
    const auto set = instance_.function<PFN_vkSetDebugUtilsObjectNameEXT>("vkSetDebugUtilsObjectNameEXT");
    checkVulkan(set(handle(), &info), "name an object");
}

}  // namespace raywalk
