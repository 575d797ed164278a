#pragma once

#include <memory>
#include <vector>

#include "gpu/vulkan/memory.h"
#include "pack/range_allocator.h"

namespace raywalk {

// Device memory for many images, cut from few allocations, since a device may allow only 4,096.
class MemoryPool {
    struct Block {
        Owned<VkDeviceMemory> memory;
        VkMemoryRequirements whole;
        RangeAllocator used;  // In units of the alignment.
    };

public:
    // Destroying it gives it back. A block is freed with its last piece.
    class Piece {
    public:
        Piece(std::shared_ptr<Block> block, Range range) : block_(std::move(block)), range_(range) {}
        Piece(const Piece&) = delete;
        Piece& operator=(const Piece&) = delete;
        ~Piece() { block_->used.free(range_); }

        [[nodiscard]] VkDeviceMemory memory() const { return block_->memory.get(); }
        [[nodiscard]] VkDeviceSize offset() const { return range_.first * block_->whole.alignment; }

    private:
        std::shared_ptr<Block> block_;
        Range range_;
    };

    MemoryPool(const Device& device, std::string name) : device_(device), name_(std::move(name)) {}

    // Throws DeviceMemoryError.
    [[nodiscard]] std::unique_ptr<Piece> allocate(const VkMemoryRequirements& needs);
    [[nodiscard]] std::size_t blockCount() const;

private:
    const Device& device_;
    std::string name_;
    std::vector<std::weak_ptr<Block>> blocks_;
};

}  // namespace raywalk
