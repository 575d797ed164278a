#include "gpu/vulkan/memory.h"

#include <algorithm>

#include <fmt/core.h>

#include "gpu/vulkan/faults.h"
#include "gpu/vulkan/traffic.h"

namespace raywalk {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kMappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

double mebibytes(VkDeviceSize bytes) {
    return double(bytes) / (1 << 20);
}

bool sharesMemory(const DeviceInfo& device) {
    return device.kind == DeviceKind::Software || device.kind == DeviceKind::Integrated;
}

}  // namespace

// Vulkan lists types so that the first with the wanted properties has the fewest others.
std::uint32_t chooseMemoryType(const VkPhysicalDeviceMemoryProperties& memory, const DeviceInfo& device,
                               std::uint32_t allowed, Memory kind) {
    std::vector<VkMemoryPropertyFlags> choices{kind == Memory::Device ? kLocal : kMappable};
    if (kind == Memory::Device && sharesMemory(device)) choices = {kLocal | kMappable, kLocal};
    // Some integrated GPUs have memory that is cached or coherent, but none that is both.
    if (kind == Memory::Readback)
        choices = {kMappable | kCached, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | kCached, kMappable};
    for (const VkMemoryPropertyFlags wanted : choices) {
        for (std::uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
            const VkMemoryType& type = memory.memoryTypes[index];
            // Some devices map only a small window of their memory, as a heap of its own.
            const bool inSmallHeap =
                wanted == (kLocal | kMappable) && memory.memoryHeaps[type.heapIndex].size < device.heapBytes;
            if ((allowed >> index & 1) && (type.propertyFlags & wanted) == wanted && !inSmallHeap) return index;
        }
    }
    throw DeviceError(device.name + " has no memory of the kind needed");
}

void requireRoom(const Device& device, VkDeviceSize bytes, const std::string& name) {
    const VkDeviceSize largest = std::min(device.info().maxAllocationBytes, device.info().heapBytes);
    if (bytes <= largest) return;
    throw DeviceMemoryError(fmt::format("{} needs {:.1f} MiB, but {} can hold at most {:.1f} MiB in one piece", name,
                                        mebibytes(bytes), device.info().name, mebibytes(largest)));
}

Allocation allocateMemory(const Device& device, const VkMemoryRequirements& needs, Memory kind, bool withAddress,
                          const std::string& name) {
    requireRoom(device, needs.size, name);
    const VkMemoryAllocateFlagsInfo address{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                            .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = withAddress ? &address : nullptr,
        .allocationSize = needs.size,
        .memoryTypeIndex = chooseMemoryType(device.memory(), device.info(), needs.memoryTypeBits, kind)};
    const VkMemoryType& type = device.memory().memoryTypes[info.memoryTypeIndex];
    const std::string action = fmt::format("allocate {:.1f} MiB of {:.1f} MiB for {}", mebibytes(needs.size),
                                           mebibytes(device.memory().memoryHeaps[type.heapIndex].size), name);
    if (allocationShouldFail()) checkVulkan(VK_ERROR_OUT_OF_DEVICE_MEMORY, action);
    countTraffic(&Traffic::allocations);
    const auto is = [&](VkMemoryPropertyFlags flags) { return (type.propertyFlags & flags) == flags; };
    return {.memory = device.make(vkAllocateMemory, vkFreeMemory, info, action),
            .mappable = kind != Memory::Device || (sharesMemory(device.info()) && is(kMappable)),
            .coherent = is(VK_MEMORY_PROPERTY_HOST_COHERENT_BIT),
            .cached = is(kCached)};
}

}  // namespace raywalk
