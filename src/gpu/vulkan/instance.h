#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>

#include "core/platform.h"

namespace raywalk {

inline constexpr const char* kInstallDriverAdvice =
    kSystem == System::Windows ? "Install the current driver for your GPU, from its maker: AMD, Intel or NVIDIA."
    : kSystem == System::MacOs
        ? "Install MoltenVK, which gives Vulkan on Apple's GPUs."
        : "Install the Vulkan driver for your GPU, or Mesa's, which also runs without one (on Debian and Ubuntu: "
          "apt install mesa-vulkan-drivers).";

// How many messages the validation layer has printed in this process.
[[nodiscard]] std::size_t validationMessageCount();

[[nodiscard]] bool listsExtension(const std::vector<VkExtensionProperties>& offered, std::string_view name);

// A driver can take tenths of a second to make one, so this shares any that lives and has what is asked for.
// To have several steps share one, hold an Instance across them.
class Instance {
public:
    // Throws DeviceError if there is no driver, or validation is asked for and not installed.
    // RAYWALK_VALIDATE=1 also asks for it.
    explicit Instance(const std::vector<std::string>& extensions = {}, bool validate = false);

    // Instances made from now on do not share this one.
    void stopSharing() { shared_->isOffered = false; }

    [[nodiscard]] VkInstance handle() const { return shared_->instance; }
    // 1.1 or 1.2.
    [[nodiscard]] std::uint32_t apiVersion() const { return shared_->apiVersion; }
    [[nodiscard]] bool hasDebugUtils() const { return shared_->hasDebugUtils; }

    // Null if the extension that has it is not enabled.
    template <typename Function>
    [[nodiscard]] Function function(const char* name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(handle(), name));
    }

private:
    struct Shared {
        ~Shared();

        std::vector<std::string> extensions;
        VkInstance instance = VK_NULL_HANDLE;
        VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
        PFN_vkDestroyDebugUtilsMessengerEXT destroyMessenger = nullptr;
        std::uint32_t apiVersion = 0;
        bool hasDebugUtils = false;
        std::atomic<bool> isOffered = true;
    };

    void create(const std::vector<std::string>& extensions, bool validate);

    std::shared_ptr<Shared> shared_;
};

}  // namespace raywalk
