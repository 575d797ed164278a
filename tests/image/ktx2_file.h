#pragma once

#include <zstd.h>

#include <string>
#include <vector>

#include "image/image.h"

// Writes KTX2 files field by field.
namespace raywalk::test {

struct BitWriter {
    std::string bytes;
    std::size_t length = 0;

    BitWriter& put(std::uint64_t value, int count) {
        for (int bit = 0; bit < count; ++bit, ++length) {
            if (length % 8 == 0) bytes += '\0';
            bytes.back() = char(bytes.back() | (value >> bit & 1) << length % 8);
        }
        return *this;
    }

    BitWriter& putAll(const std::vector<int>& values, int count) {
        for (const int value : values) put(value, count);
        return *this;
    }

    // A symbol of a Huffman code whose codes all have `count` bits.
    BitWriter& code(int symbol, int count) {
        while (count-- > 0) put(symbol >> count, 1);
        return *this;
    }

    // That code's table. The codes of its lengths have 5 bits each.
    BitWriter& table(int symbols, int count) {
        put(symbols, 14).put(21, 5).putAll(std::vector(21, 5), 3).code(count, 5);
        for (int left = symbols - 1; left > 0;) {
            const int run = left >= 7 ? std::min(left, 134) : left >= 3 ? left : 1;
            if (run == 1) code(count, 5);
            if (run > 1) run >= 7 ? code(20, 5).put(run - 7, 7) : code(19, 5).put(run - 3, 2);
            left -= run;
        }
        return *this;
    }
};

struct Ktx2File {
    Size size{4, 4};
    int vkFormat = 0;
    int colorModel = 166;  // UASTC.
    bool srgb = false;
    std::vector<int> channelIds{3};
    int faces = 1;
    int supercompression = 0;
    std::string key, value;
    std::string globalData;
    std::string level;

    [[nodiscard]] Ktx2File withZstandard() const {
        Ktx2File file = *this;
        file.supercompression = 2;
        file.level.resize(ZSTD_compressBound(level.size()));
        file.level.resize(ZSTD_compress(file.level.data(), file.level.size(), level.data(), level.size(), 3));
        return file;
    }

    [[nodiscard]] std::string bytes() const {
        const int blockBytes = 24 + 16 * int(channelIds.size());
        BitWriter descriptor;
        descriptor.put(4 + blockBytes, 32).put(0, 32).put(2, 16).put(blockBytes, 16);
        descriptor.putAll({colorModel, 1, srgb ? 2 : 1, 0, 3, 3, 0, 0}, 8).put(0, 64);
        for (const int id : channelIds) descriptor.put(0, 24).put(id, 8).putAll({0, 0, -1}, 32);
        std::string metadata;
        if (!key.empty())
            metadata = BitWriter().put(key.size() + value.size() + 2, 32).bytes + key + '\0' + value + '\0';

        BitWriter header;
        header.putAll({vkFormat, 1, size.width, size.height, 0, 0, faces, 1, supercompression}, 32);
        std::string body;
        const auto add = [&](const std::string& part, int width) {
            header.put(104 + body.size(), width).put(part.size(), width);
            body += part;
        };
        add(descriptor.bytes, 32);
        add(metadata, 32);
        add(globalData, 64);
        add(level, 64);
        return "\xABKTX 20\xBB\r\n\x1A\n" + header.put(level.size(), 64).bytes + body;
    }
};

// A UASTC block: its mode's code, zeros for the hints, and then `fields`, each a value and its bits.
inline std::string uastcBlock(int code, int bitsWithHints, const std::vector<std::pair<std::uint64_t, int>>& fields) {
    BitWriter block;
    block.put(code, bitsWithHints);
    for (const auto& [value, count] : fields) block.put(value, count);
    block.bytes.resize(16);
    return block.bytes;
}

// 4 x 2 blocks, whose endpoints are A B B B over A A B B, and whose selectors are R F R R over R R R F.
// A is (132, 165, 0) with steps of 2 and 8, and B is (255, 165, 24) with 9 and 29.
// R climbs from 0 to 3 along each row, and F is 3 all over. A second slice is A and F all over.
inline Ktx2File etc1sFile(bool hasSecondSlice) {
    BitWriter endpoints;
    endpoints.table(32, 5).table(32, 6).table(32, 7).table(8, 3).put(0, 1);
    endpoints.code(0, 3).code(0, 6).code(4, 6).code(16, 6);
    endpoints.code(2, 3).code(15, 6).code(0, 6).code(3, 5);
    BitWriter selectors;
    selectors.put(0, 3).table(256, 8).put(0xe4e4e4e4, 32);
    for (int row = 0; row < 4; ++row) selectors.code(0xe4 ^ 0xff, 8);
    BitWriter tables;
    tables.table(257, 9).table(2, 1).table(7, 3).table(64, 6).put(4, 13);

    // Selector symbols: 0 and 1 are R and F, 2 to 5 the history, and 6 a run.
    BitWriter color;
    color.code(3 | 3 << 2 | 1 << 4 | 2 << 6, 9).code(0, 1).code(0, 3).code(1, 1).code(1, 3);
    color.code(0 | 0 << 2 | 1 << 4 | 0 << 6, 9).code(4, 3).code(6, 3).code(1, 6).code(5, 3);
    BitWriter second;
    second.code(255, 9).code(0, 1).code(1, 3).code(0, 1).code(1, 3).code(256, 9).put(0, 5);
    for (int block = 2; block < 8; ++block) second.code(0, 1).code(1, 3);
    if (!hasSecondSlice) second.bytes.clear();

    const auto lengthOf = [](const BitWriter& part) { return int(part.bytes.size()); };
    BitWriter head;
    head.putAll({2, 2}, 16).putAll({lengthOf(endpoints), lengthOf(selectors), lengthOf(tables), 0}, 32);
    head.putAll({0, 0, lengthOf(color), hasSecondSlice ? lengthOf(color) : 0, lengthOf(second)}, 32);
    return {.size = {16, 7},
            .colorModel = 163,
            .channelIds = hasSecondSlice ? std::vector{0, 15} : std::vector{0},
            .supercompression = 1,
            .globalData = head.bytes + endpoints.bytes + selectors.bytes + tables.bytes,
            .level = color.bytes + second.bytes};
}

}  // namespace raywalk::test
