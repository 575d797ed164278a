#pragma once

#include <array>
#include <span>
#include <vector>

#include "image/ktx2/bit_reader.h"

namespace raywalk::ktx2 {

// A canonical Huffman code, as in Deflate (RFC 1951, 3.2.2).
class HuffmanCode {
public:
    // Reads a table in BasisLZ's compressed form.
    explicit HuffmanCode(BitReader& reader);

    [[nodiscard]] std::uint32_t decode(BitReader& reader) const;

private:
    static constexpr int kMaxLength = 16;

    explicit HuffmanCode(std::span<const std::uint8_t> lengths);
    [[nodiscard]] static std::vector<std::uint8_t> readLengths(BitReader& reader);

    std::array<std::uint32_t, kMaxLength + 1> countOfLength_{};
    std::vector<std::uint16_t> symbols_;  // In the order of their codes.
};

}  // namespace raywalk::ktx2
