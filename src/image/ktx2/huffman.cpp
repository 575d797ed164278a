#include "image/ktx2/huffman.h"

namespace raywalk::ktx2 {

HuffmanCode::HuffmanCode(BitReader& reader) : HuffmanCode(readLengths(reader)) {}

HuffmanCode::HuffmanCode(std::span<const std::uint8_t> lengths) {
    std::uint32_t freeCodes = 1;
    for (int length = 1; length <= kMaxLength; ++length) {
        for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
            if (lengths[symbol] != length) continue;
            symbols_.push_back(std::uint16_t(symbol));
            ++countOfLength_[length];
        }
        require(countOfLength_[length] <= 2 * freeCodes, "a Huffman table has too many codes");
        freeCodes = 2 * freeCodes - countOfLength_[length];
    }
}

std::vector<std::uint8_t> HuffmanCode::readLengths(BitReader& reader) {
    static constexpr std::array kOrder{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    struct Run {
        int countBits;
        std::size_t shortest;
        bool repeatsLast;  // Or it is of zeros.
    };
    static constexpr std::array<Run, 4> kRuns{{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}};

    const std::size_t symbolCount = reader.bits(14);
    if (symbolCount == 0) return {};  // Encoders write this much for a table that they never use.
    const std::size_t stated = reader.bits(5);
    require(stated <= kOrder.size(), "a Huffman table has too many code lengths");
    std::array<std::uint8_t, kOrder.size()> lengthsOfLengths{};
    for (std::size_t i = 0; i < stated; ++i) lengthsOfLengths[kOrder[i]] = std::uint8_t(reader.bits(3));
    const HuffmanCode lengthCode(lengthsOfLengths);

    std::vector<std::uint8_t> lengths;
    while (lengths.size() < symbolCount) {
        const std::uint32_t symbol = lengthCode.decode(reader);
        if (symbol <= kMaxLength) {
            lengths.push_back(std::uint8_t(symbol));
            continue;
        }
        const Run run = kRuns[symbol - kMaxLength - 1];
        require(!run.repeatsLast || !lengths.empty(), "a Huffman table begins with a repeat");
        const std::uint8_t length = run.repeatsLast ? lengths.back() : 0;
        lengths.insert(lengths.end(), run.shortest + reader.bits(run.countBits), length);
    }
    require(lengths.size() == symbolCount, "a Huffman table has too many symbols");
    return lengths;
}

std::uint32_t HuffmanCode::decode(BitReader& reader) const {
    std::uint32_t rank = 0;  // Among the codes that have at least the bits read so far.
    std::uint32_t shorter = 0;
    for (int length = 1; length <= kMaxLength; ++length) {
        rank = 2 * rank + reader.bits(1);
        if (rank < countOfLength_[length]) return symbols_[shorter + rank];
        rank -= countOfLength_[length];
        shorter += countOfLength_[length];
    }
    throw InputError("a Huffman code is not in its table");
}

}  // namespace raywalk::ktx2
