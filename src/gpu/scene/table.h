#pragma once

#include <vector>

#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/stream.h"
#include "pack/tables.h"

namespace raywalk {

// A growing array on the device, which shaders read as one or more texel buffers, or as a storage buffer. Small changes
// go into the stream, behind the work that is there. Anything else waits for that.
class Table {
public:
    // Each view covers 2^chunkBits texels, which are 16 bytes or, with `ofWords`, 4. A table that outgrows its views
    // has none, and may grow on to `maxStoredBytes`.
    Table(Device& device, Stream& stream, std::string name, bool ofWords, int chunkBits, VkBufferUsageFlags usage,
          std::size_t maxStoredBytes);

    // Makes room, and keeps the first `keptBytes`. Throws DeviceError, with both sizes, if the device has none.
    void reserve(std::size_t bytes, std::size_t keptBytes);
    void write(std::size_t offset, std::span<const std::byte> bytes);

    // Makes the bytes from `offset` on equal these, uploading only the stretch that differs from the last call's.
    // Returns whether any did.
    bool mirror(std::span<const std::byte> bytes, std::size_t offset = 0);
    // follow() uploads what has changed in the table since the last call.
    template <typename Item>
    void follow(const RecordTable<Item>& table) {
        if (table.revision() != followed_) mirror(std::as_bytes(std::span(table.items())));
        followed_ = table.revision();
    }
    template <typename Item>
    void follow(const RangedTable<Item>& table) {
        const std::size_t bytes = table.allocator().end() * sizeof(Item);
        reserve(bytes, followedBytes_);
        for (const Range& range : table.rangesAfter(followed_))
            write(range.first * sizeof(Item), std::as_bytes(table.at(range)));
        followed_ = table.revision();
        followedBytes_ = bytes;
    }

    [[nodiscard]] const Buffer& buffer() const { return buffer_; }
    [[nodiscard]] const std::vector<Owned<VkBufferView>>& chunks() const { return chunks_; }
    [[nodiscard]] bool isOfWords() const { return ofWords_; }
    // Changes when the buffer is replaced.
    [[nodiscard]] Revision allocation() const { return allocation_; }
    [[nodiscard]] std::uint64_t uploadedBytes() const { return uploadedBytes_; }

private:
    Device* device_;
    Stream* stream_;
    Revision allocation_ = 0;
    std::string name_;
    bool ofWords_;
    std::size_t chunkBytes_;
    std::size_t maxStoredBytes_;
    VkBufferUsageFlags usage_;
    Buffer buffer_;
    std::vector<Owned<VkBufferView>> chunks_;
    std::vector<std::byte> mirrored_;
    std::size_t mirroredOffset_ = 0;
    std::size_t followedBytes_ = 0;
    Revision followed_ = 0;
    std::uint64_t uploadedBytes_ = 0;
};

template <typename Item>
[[nodiscard]] std::span<const std::byte> bytesOf(const std::vector<Item>& items) {
    return std::as_bytes(std::span(items));
}

}  // namespace raywalk
