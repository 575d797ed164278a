#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/staging.h"
#include "gpu/vulkan/traffic.h"

#include <algorithm>

namespace raywalk {
namespace {

constexpr VkDeviceSize kSmallestBuffer = 16;  // One texel of the widest format.

}  // namespace

Buffer::Buffer(Device& device, VkDeviceSize bytes, VkBufferUsageFlags usage, Memory memory, const std::string& name)
    : device_(&device), size_(std::max(bytes, kSmallestBuffer)) {
    requireRoom(device, size_, name);
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size_,
                                  .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    buffer_ = device.make(vkCreateBuffer, vkDestroyBuffer, info, "make a buffer for " + name);
    device.setName(VK_OBJECT_TYPE_BUFFER, handle(), name);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device.handle(), handle(), &needs);
    Allocation allocation =
        allocateMemory(device, needs, memory, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0, name);
    memory_ = std::move(allocation.memory);
    checkVulkan(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0), "bind a buffer's memory");
    if (!allocation.mappable) return;
    void* start = nullptr;
    checkVulkan(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &start), "map " + name);
    mapped_ = static_cast<std::byte*>(start);
    coherent_ = allocation.coherent;
    readsDirectly_ = allocation.cached || memory == Memory::Readback;
}

void Buffer::flush() const {
    if (coherent_) return;
    const VkMappedMemoryRange all{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, memory_.get(), 0, VK_WHOLE_SIZE};
    checkVulkan(vkFlushMappedMemoryRanges(device_->handle(), 1, &all), "flush memory");
}

void Buffer::invalidate() const {
    if (coherent_) return;
    const VkMappedMemoryRange all{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, memory_.get(), 0, VK_WHOLE_SIZE};
    checkVulkan(vkInvalidateMappedMemoryRanges(device_->handle(), 1, &all), "invalidate memory");
}

VkDeviceAddress Buffer::address() const {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle()};
    return device_->function<PFN_vkGetBufferDeviceAddress>("vkGetBufferDeviceAddress")(device_->handle(), &info);
}

void Buffer::upload(std::span<const std::byte> bytes, VkDeviceSize offset) {
    requireRange(offset, bytes.size());
    if (bytes.empty()) return;
    if (mapped_) {
        std::copy(bytes.begin(), bytes.end(), mapped_ + offset);
        return flush();
    }
    device_->staging().upload(bytes,
                              [&](VkCommandBuffer commands, VkBuffer staged, std::size_t first, std::size_t count) {
                                  const VkBufferCopy range{0, offset + first, count};
                                  vkCmdCopyBuffer(commands, staged, handle(), 1, &range);
                              });
}

void Buffer::download(std::span<std::byte> bytes, VkDeviceSize offset) const {
    requireRange(offset, bytes.size());
    if (bytes.empty()) return;
    if (readsDirectly_) {
        invalidate();
        countTraffic(&Traffic::readBackBytes, bytes.size());
        std::copy_n(mapped_ + offset, bytes.size(), bytes.begin());
        return;
    }
    device_->staging().download(bytes,
                                [&](VkCommandBuffer commands, VkBuffer staged, std::size_t first, std::size_t count) {
                                    const VkBufferCopy range{offset + first, 0, count};
                                    vkCmdCopyBuffer(commands, handle(), staged, 1, &range);
                                });
}

Owned<VkBufferView> Buffer::texelView(VkFormat format, VkDeviceSize offset, VkDeviceSize bytes) const {
    const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = handle(),
                                      .format = format,
                                      .offset = offset,
                                      .range = bytes};
    return device_->make(vkCreateBufferView, vkDestroyBufferView, info, "make a texel view");
}

void Buffer::requireRange(VkDeviceSize offset, VkDeviceSize bytes) const {
    if (offset > size_ || bytes > size_ - offset) throw std::out_of_range("a transfer runs past its buffer's end");
}

}  // namespace raywalk
