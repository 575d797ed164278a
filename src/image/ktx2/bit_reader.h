#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.h"

namespace raywalk::ktx2 {

// The message lacks the file's name, which decodeKtx2() adds.
inline void require(bool holds, const char* otherwise) {
    if (!holds) throw InputError(otherwise);
}

[[nodiscard]] inline std::string_view section(std::string_view bytes, std::uint64_t offset, std::uint64_t length) {
    require(offset <= bytes.size() && length <= bytes.size() - offset, "a part of it lies past its end");
    return bytes.substr(offset, length);
}

// Reads from each byte's lowest bit, so whole bytes make little-endian numbers.
class BitReader {
public:
    explicit BitReader(std::string_view bytes) : unread_(bytes) {}

    // Up to 32.
    std::uint32_t bits(int count) {
        for (; held_ < count; held_ += 8) {
            require(!unread_.empty(), "its data ends too soon");
            buffer_ |= std::uint64_t(std::uint8_t(unread_.front())) << held_;
            unread_.remove_prefix(1);
        }
        const auto value = std::uint32_t(buffer_ & ((std::uint64_t(1) << count) - 1));
        buffer_ >>= count;
        held_ -= count;
        return value;
    }

    std::uint64_t bits64() {
        const std::uint64_t low = bits(32);
        return low | std::uint64_t(bits(32)) << 32;
    }

    // The next whole bytes.
    std::string_view bytes(std::uint64_t count) {
        const std::string_view taken = section(unread_, 0, count);
        unread_.remove_prefix(taken.size());
        return taken;
    }

private:
    std::string_view unread_;
    std::uint64_t buffer_ = 0;
    int held_ = 0;
};

}  // namespace raywalk::ktx2
