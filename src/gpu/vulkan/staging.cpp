#include "gpu/vulkan/staging.h"

#include <algorithm>
#include <bit>

namespace raywalk {
namespace {

constexpr std::size_t kMinStagingBytes = std::size_t(1) << 16;
constexpr std::size_t kMaxStagingBytes = std::size_t(16) << 20;

}  // namespace

std::size_t Staging::reserve(Buffer& buffer, Memory memory, std::size_t bytes, std::size_t rowBytes) {
    const std::size_t wanted = std::max(std::clamp(std::bit_ceil(bytes), kMinStagingBytes, kMaxStagingBytes), rowBytes);
    if (buffer.size() < wanted) {
        buffer = {};  // First, or both would need room.
        buffer = Buffer(device_, wanted, 0, memory, "a transfer");
    }
    return buffer.size() / rowBytes * rowBytes;
}

void Staging::upload(std::span<const std::byte> bytes, const Copy& copy, std::size_t rowBytes) {
    const std::lock_guard lock(mutex_);
    const std::size_t pieceBytes = reserve(upload_, Memory::Upload, bytes.size(), rowBytes);
    for (std::size_t first = 0; first < bytes.size(); first += pieceBytes) {
        const auto piece = bytes.subspan(first, std::min(pieceBytes, bytes.size() - first));
        upload_.upload(piece);
        commands_.run([&](VkCommandBuffer commands) { copy(commands, upload_.handle(), first, piece.size()); });
    }
}

void Staging::download(std::span<std::byte> bytes, const Copy& copy, std::size_t rowBytes) {
    const std::lock_guard lock(mutex_);
    const std::size_t pieceBytes = reserve(readback_, Memory::Readback, bytes.size(), rowBytes);
    for (std::size_t first = 0; first < bytes.size(); first += pieceBytes) {
        const auto piece = bytes.subspan(first, std::min(pieceBytes, bytes.size() - first));
        commands_.run([&](VkCommandBuffer commands) { copy(commands, readback_.handle(), first, piece.size()); });
        readback_.download(piece);
    }
}

void Staging::run(const std::function<void(VkCommandBuffer)>& record) {
    const std::lock_guard lock(mutex_);
    commands_.run(record);
}

Rect rowsOfPiece(Rect region, std::size_t rowBytes, std::size_t first, std::size_t count) {
    return {region.x, region.y + int(first / rowBytes), region.width, int(count / rowBytes)};
}

}  // namespace raywalk
