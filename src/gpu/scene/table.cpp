#include "gpu/scene/table.h"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "gpu/vulkan/commands.h"
#include "pack/kernel/shader_math.h"

namespace raywalk {
namespace {

constexpr std::size_t kComparedBytes = 256;

}  // namespace

Table::Table(Device& device, Stream& stream, std::string name, bool ofWords, int chunkBits, VkBufferUsageFlags usage,
             std::size_t maxStoredBytes)
    : device_(&device),
      stream_(&stream),
      name_(std::move(name)),
      ofWords_(ofWords),
      chunkBytes_(std::size_t(ofWords ? 4 : 16) << chunkBits),
      maxStoredBytes_(maxStoredBytes),
      usage_(usage | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT) {
    reserve(1, 0);
}

void Table::reserve(std::size_t bytes, std::size_t keptBytes) {
    if (bytes <= buffer_.size()) return;
    stream_->finish();
    requireRoom(*device_, bytes, name_);
    // Shaders index texels with 32 bits.
    const std::size_t viewed = std::min(chunkBytes_ * shader::kMaxTableChunks, std::size_t(ofWords_ ? 4 : 16) << 32);
    const std::size_t largest = std::max(viewed, maxStoredBytes_);
    if (bytes > largest) {
        throw DeviceMemoryError(fmt::format("{} need {:.1f} MiB, but shaders on {} can read at most {:.1f} MiB of them",
                                            name_, double(bytes) / (1 << 20), device_->info().name,
                                            double(largest) / (1 << 20)));
    }
    // The spare room is for edits.
    const std::size_t roomy =
        std::min<std::size_t>({bytes + bytes / 32 + 4096, largest, device_->info().maxAllocationBytes});
    Buffer grown(*device_, std::max(bytes, roomy / 16 * 16), usage_, Memory::Device, name_);
    if (keptBytes > 0) {
        const VkBufferCopy range{0, 0, keptBytes};
        Commands(*device_).run(
            [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, buffer_.handle(), grown.handle(), 1, &range); });
    }
    std::vector<Owned<VkBufferView>> chunks;
    for (std::size_t start = 0; grown.size() <= viewed && start < grown.size(); start += chunkBytes_) {
        chunks.push_back(grown.texelView(ofWords_ ? VK_FORMAT_R32_UINT : VK_FORMAT_R32G32B32A32_UINT, start,
                                         std::min<std::size_t>(chunkBytes_, grown.size() - start)));
    }
    chunks_ = std::move(chunks);
    buffer_ = std::move(grown);
    allocation_ = freshSerial();
    mirrored_.clear();
}

void Table::write(std::size_t offset, std::span<const std::byte> bytes) {
    stream_->finish();
    buffer_.upload(bytes, offset);
    uploadedBytes_ += bytes.size();
    if (offset + bytes.size() > mirroredOffset_) mirrored_.clear();
}

bool Table::mirror(std::span<const std::byte> bytes, std::size_t offset) {
    reserve(offset + bytes.size(), offset);
    if (offset != mirroredOffset_) mirrored_.clear();
    const auto same = [&](std::size_t block) {
        const std::size_t start = block * kComparedBytes;
        const std::size_t size = std::min(kComparedBytes, bytes.size() - start);
        return start + size <= mirrored_.size() && std::memcmp(&mirrored_[start], &bytes[start], size) == 0;
    };
    std::size_t first = 0;
    std::size_t end = groupsFor(bytes.size(), kComparedBytes);
    while (first < end && same(first)) ++first;
    while (end > first && same(end - 1)) --end;
    if (first == end) return false;
    const std::size_t start = first * kComparedBytes;
    const auto changed = bytes.subspan(start, std::min(end * kComparedBytes, bytes.size()) - start);
    stream_->upload(buffer_, changed, offset + start);
    uploadedBytes_ += changed.size();
    mirrored_.resize(bytes.size());
    std::ranges::copy(changed, mirrored_.begin() + std::ptrdiff_t(start));
    mirroredOffset_ = offset;
    return true;
}

}  // namespace raywalk
