#pragma once

#include <string>
#include <vector>

#include <vulkan/vulkan.h>

namespace raywalk {

inline constexpr const char* kInstallDriverAdvice =
    "Install the Vulkan driver for your GPU, or Mesa's, which also runs without one (on Debian and Ubuntu: "
    "apt install mesa-vulkan-drivers).";

// How many messages the validation layer has printed in this process.
[[nodiscard]] std::size_t validationMessageCount();

[[nodiscard]] bool listsExtension(const std::vector<VkExtensionProperties>& offered, std::string_view name);

class Instance {
public:
    // Throws DeviceError if there is no driver, or validation is asked for and not installed.
    // RAYWALK_VALIDATE=1 also asks for it.
    explicit Instance(const std::vector<std::string>& extensions = {}, bool validate = false);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] VkInstance handle() const { return instance_; }
    // 1.1 or 1.2.
    [[nodiscard]] std::uint32_t apiVersion() const { return apiVersion_; }
    [[nodiscard]] bool hasDebugUtils() const { return hasDebugUtils_; }

    // Null if the extension that has it is not enabled.
    template <typename Function>
    [[nodiscard]] Function function(const char* name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance_, name));
    }

private:
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::uint32_t apiVersion_ = 0;
    bool hasDebugUtils_ = false;
};

}  // namespace raywalk
