#include "gpu/vulkan/result.h"

#include <fmt/core.h>

namespace raywalk {
namespace {

const char* resultMeaning(VkResult result) {
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY: return "the computer is out of memory";
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
        case VK_ERROR_INITIALIZATION_FAILED: return "the driver failed to start";
        case VK_ERROR_DEVICE_LOST: return "the device was lost";
        case VK_ERROR_MEMORY_MAP_FAILED: return "memory could not be mapped";
        case VK_ERROR_LAYER_NOT_PRESENT: return "a layer is missing";
        case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
        case VK_ERROR_FEATURE_NOT_PRESENT: return "a feature is missing";
        case VK_ERROR_TOO_MANY_OBJECTS: return "there are too many objects";
        case VK_ERROR_FORMAT_NOT_SUPPORTED: return "a format is not supported";
        case VK_ERROR_SURFACE_LOST_KHR: return "the window's surface was lost";
        default: return "the driver reported an error";
    }
}

}  // namespace

VkResult checkVulkan(VkResult result, std::string_view action) {
    if (result >= VK_SUCCESS) return result;
    const auto message =
        fmt::format("Vulkan could not {}: {} (VkResult {})", action, resultMeaning(result), int(result));
    if (result == VK_ERROR_DEVICE_LOST) throw DeviceLostError(message);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) throw DeviceMemoryError(message);
    throw DeviceError(message);
}

}  // namespace raywalk
