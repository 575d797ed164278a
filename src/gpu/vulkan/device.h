#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "gpu/vulkan/device_list.h"
#include "gpu/vulkan/instance.h"
#include "gpu/vulkan/owned.h"
#include "gpu/vulkan/result.h"

namespace raywalk {

// What the driver tells of a compiled shader, such as its registers and spills. Each driver has its own names.
struct PipelineStatistics {
    std::string pipeline;
    std::vector<std::pair<std::string, double>> values;
};
using PipelineObserver = std::function<void(PipelineStatistics)>;
class Staging;

struct DeviceOptions {
    std::string selector;  // See chooseDevice().
    std::vector<std::string> instanceExtensions;
    PresentTest canPresent;  // If set, the queue also draws and presents.
    bool validate = false;   // With synchronization validation. Slow; see validationMessageCount().
    // Where info().pipelineStatistics is set, it hears of each compute pipeline, on the thread that makes it.
    PipelineObserver onPipeline;
};

// An instance, one device and one queue. Any thread may use it. It must outlive everything made from it.
// The optional features that info() reports are enabled.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return info_.properties.limits; }
    [[nodiscard]] bool isSoftware() const { return info_.kind == DeviceKind::Software; }
    [[nodiscard]] const VkPhysicalDeviceMemoryProperties& memory() const { return memory_; }
    // How much more video memory the driver will give without paging, which other programs lessen.
    [[nodiscard]] VkDeviceSize spareBytes() const;
    // The features that are enabled: shaderInt64 and shaderStorageImageExtendedFormats, where the device has them.
    [[nodiscard]] const VkPhysicalDeviceFeatures& features() const { return features_; }

    [[nodiscard]] const PipelineObserver& pipelineObserver() const { return pipelineObserver_; }

    [[nodiscard]] VkInstance instance() const { return instance_.handle(); }
    [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
    [[nodiscard]] VkDevice handle() const { return device_.handle; }
    [[nodiscard]] VkPipelineCache pipelineCache() const { return pipelineCache_.get(); }
    [[nodiscard]] Staging& staging() { return *staging_; }

    // Hold lockQueue() while using it directly.
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] std::unique_lock<std::mutex> lockQueue() { return std::unique_lock(queueMutex_); }

    // Throws DeviceLostError, now and ever after, if the device is lost.
    void submit(const VkSubmitInfo& work, VkFence fence);
    void wait(VkFence fence);
    // Never throws, so that destructors may call it: a lost device is idle too.
    void waitIdle() noexcept;

    // For example: make(vkCreateFence, vkDestroyFence, info, "make a fence").
    template <typename Info, typename Handle>
    [[nodiscard]] Owned<Handle> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                                 Handle*),
                                     typename Owned<Handle>::Destroy destroy, const Info& info,
                                     std::string_view action) const {
        Handle made{};
        checkVulkan(create(handle(), &info, nullptr, &made), action);
        return {handle(), made, destroy};
    }

    // An extension's function, such as function<PFN_vkCmdBuildAccelerationStructuresKHR>("vkCmdBuild...").
    template <typename Function>
    [[nodiscard]] Function function(const char* name) const {
        const PFN_vkVoidFunction found = vkGetDeviceProcAddr(handle(), name);
        if (!found) throw DeviceError(info_.name + " lacks " + name);
        return reinterpret_cast<Function>(found);
    }

    // Names an object in validation messages and graphics debuggers.
    template <typename Handle>
    void setName(VkObjectType type, Handle object, const std::string& name) const {
        setNameOf(type, std::uint64_t(object), name);
    }

private:
    struct LogicalDevice {
        VkDevice handle = VK_NULL_HANDLE;
        ~LogicalDevice() {
            if (handle) vkDestroyDevice(handle, nullptr);
        }
    };

    void createLogicalDevice(bool presents);
    void loadPipelineCache();
    void savePipelineCache() const;
    void setNameOf(VkObjectType type, std::uint64_t object, const std::string& name) const;

    Instance instance_;
    DeviceInfo info_;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkPhysicalDeviceMemoryProperties memory_{};
    VkPhysicalDeviceFeatures features_{};
    PipelineObserver pipelineObserver_;
    LogicalDevice device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    std::mutex queueMutex_;
    Owned<VkPipelineCache> pipelineCache_;
    std::size_t loadedCacheBytes_ = 0;
    std::atomic<bool> lost_ = false;
    std::unique_ptr<Staging> staging_;
};

}  // namespace raywalk
