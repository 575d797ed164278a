#pragma once

#include <cstddef>
#include <span>

#include "gpu/vulkan/memory.h"

namespace raywalk {

// Its content starts undefined. It can always be the source or target of a transfer.
class Buffer {
public:
    Buffer() = default;
    // A size of 0 still gives a buffer that can be bound.
    Buffer(Device& device, VkDeviceSize bytes, VkBufferUsageFlags usage, Memory memory, const std::string& name);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] VkDeviceSize size() const { return size_; }
    // Null for Memory::Device on a device with memory of its own. Call flush() after writing, and invalidate() before
    // reading.
    [[nodiscard]] std::byte* mapped() const { return mapped_; }
    void flush() const;
    void invalidate() const;
    // Needs VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT.
    [[nodiscard]] VkDeviceAddress address() const;

    // upload() and download() return when the bytes have arrived. The device must not be using that range.
    void upload(std::span<const std::byte> bytes, VkDeviceSize offset = 0);
    void download(std::span<std::byte> bytes, VkDeviceSize offset = 0) const;

    // The offset must be a multiple of minTexelBufferOffsetAlignment, and the range within maxTexelBufferElements.
    [[nodiscard]] Owned<VkBufferView> texelView(VkFormat format, VkDeviceSize offset = 0,
                                                VkDeviceSize bytes = VK_WHOLE_SIZE) const;

private:
    void requireRange(VkDeviceSize offset, VkDeviceSize bytes) const;

    Device* device_ = nullptr;
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    VkDeviceSize size_ = 0;
    std::byte* mapped_ = nullptr;
    bool coherent_ = true;
    bool readsDirectly_ = false;
};

}  // namespace raywalk
