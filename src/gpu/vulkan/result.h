#pragma once

#include <string_view>
#include <vector>

#include <vulkan/vulkan.h>

#include "core/error.h"

namespace raywalk {

// The device and everything made from it must be destroyed. A new one may work.
struct DeviceLostError : DeviceError {
    using DeviceError::DeviceError;
};

// Throws DeviceError for an error code, saying that Vulkan could not `action`. Passes the others back.
VkResult checkVulkan(VkResult result, std::string_view action);

// Runs one of Vulkan's count-then-fill queries.
template <typename Item, typename Query, typename... Arguments>
[[nodiscard]] std::vector<Item> vulkanList(std::string_view action, Query query, Arguments... arguments) {
    std::uint32_t count = 0;
    checkVulkan(query(arguments..., &count, nullptr), action);
    std::vector<Item> items(count);
    checkVulkan(query(arguments..., &count, items.data()), action);
    items.resize(count);
    return items;
}

}  // namespace raywalk
