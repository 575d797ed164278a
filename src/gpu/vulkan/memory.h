#pragma once

#include "gpu/vulkan/device.h"

namespace raywalk {

enum class Memory {
    Device,    // The fastest for shaders. Mapped too where the device shares the host's memory.
    Upload,    // Mapped, for the host to write; reading it back is slow.
    Readback,  // Mapped and cached, for the host to read.
};

struct Allocation {
    Owned<VkDeviceMemory> memory;
    bool mappable = false;
    bool coherent = false;  // If not, the host's cache must be flushed and invalidated.
    bool cached = false;    // If not, the host reads it slowly.
};

// The index of the best type among the `allowed` bits. Throws DeviceError if there is none.
[[nodiscard]] std::uint32_t chooseMemoryType(const VkPhysicalDeviceMemoryProperties& memory, const DeviceInfo& device,
                                             std::uint32_t allowed, Memory kind);

// Throws DeviceMemoryError, with both sizes, if the device could never hold that much in one piece.
// Ask before making the buffer: some drivers crash instead of refusing.
void requireRoom(const Device& device, VkDeviceSize bytes, const std::string& name);

[[nodiscard]] Allocation allocateMemory(const Device& device, const VkMemoryRequirements& needs, Memory kind,
                                        bool withAddress, const std::string& name);

}  // namespace raywalk
