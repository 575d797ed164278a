#pragma once

#include "core/math.h"
#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/commands.h"

namespace raywalk {

// A device's lasting buffers for transfers that are waited for. Any thread may use it.
class Staging {
public:
    // Records the copy between the start of `staged` and the `count` bytes from `first`.
    using Copy = std::function<void(VkCommandBuffer, VkBuffer staged, std::size_t first, std::size_t count)>;

    explicit Staging(Device& device) : device_(device), commands_(device, "a transfer") {}

    // Many bytes go in several pieces, each a multiple of `rowBytes`.
    void upload(std::span<const std::byte> bytes, const Copy& copy, std::size_t rowBytes = 4);
    void download(std::span<std::byte> bytes, const Copy& copy, std::size_t rowBytes = 4);
    // For work that needs no buffer.
    void run(const std::function<void(VkCommandBuffer)>& record);

private:
    // Returns the size of a piece.
    std::size_t reserve(Buffer& buffer, Memory memory, std::size_t bytes, std::size_t rowBytes);

    Device& device_;
    std::mutex mutex_;
    Buffer upload_;
    Buffer readback_;
    Commands commands_;
};

// The rows of an image's region that a piece holds.
[[nodiscard]] Rect rowsOfPiece(Rect region, std::size_t rowBytes, std::size_t first, std::size_t count);

}  // namespace raywalk
