#include "gpu/vulkan/memory_pool.h"

#include <algorithm>

namespace raywalk {
namespace {

// Between these, a new block is a quarter of what is held already, which bounds both the waste and the count.
constexpr VkDeviceSize kMinBlockBytes = 4 << 20;
constexpr VkDeviceSize kMaxBlockBytes = 128 << 20;

}  // namespace

std::unique_ptr<MemoryPool::Piece> MemoryPool::allocate(const VkMemoryRequirements& needs) {
    std::erase_if(blocks_, [](const auto& block) { return block.expired(); });
    const std::size_t units = (needs.size + needs.alignment - 1) / needs.alignment;
    VkDeviceSize held = 0;
    for (const auto& each : blocks_) {
        std::shared_ptr<Block> block = each.lock();
        held += block->whole.size;
        if (block->whole.alignment != needs.alignment || block->whole.memoryTypeBits != needs.memoryTypeBits) continue;
        const Range range = block->used.allocate(units);
        if (range.end() * needs.alignment <= block->whole.size) return std::make_unique<Piece>(std::move(block), range);
        block->used.free(range);
    }
    // A scene's images tend to be of one size, so a block is a whole number of them.
    const VkDeviceSize bytes = units * needs.alignment;
    VkMemoryRequirements whole = needs;
    whole.size = bytes * std::max<VkDeviceSize>(std::clamp(held / 4, kMinBlockBytes, kMaxBlockBytes) / bytes, 1);
    const auto block =
        std::make_shared<Block>(Block{allocateMemory(device_, whole, Memory::Device, false, name_).memory, whole});
    blocks_.push_back(block);
    return std::make_unique<Piece>(block, block->used.allocate(units));
}

std::size_t MemoryPool::blockCount() const {
    return std::size_t(std::ranges::count_if(blocks_, [](const auto& block) { return !block.expired(); }));
}

}  // namespace raywalk
