#include "viewer/display/stretch.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace raywalk {
namespace {

// Two neighbours in the source, and the second one's weight out of 256.
struct StretchTap {
    int first = 0;
    int second = 0;
    std::uint32_t weight = 0;
};

StretchTap stretchTap(int index, int from, int to) {
    const double position = std::clamp((index + 0.5) * from / to - 0.5, 0.0, from - 1.0);
    const int first = int(position);
    return {first, std::min(first + 1, from - 1), std::uint32_t(std::lround((position - first) * 256))};
}

// Mixes every byte of a word at once, the even ones and then the odd ones, each in a 16-bit lane.
template <typename Word>
Word mixBytes(Word first, Word second, std::uint32_t weight) {
    constexpr auto kEven = Word(0x00ff00ff00ff00ff);
    constexpr auto kHalf = Word(0x0080008000800080);
    const Word even = (first & kEven) * (256 - weight) + (second & kEven) * weight + kHalf;
    const Word odd = (first >> 8 & kEven) * (256 - weight) + (second >> 8 & kEven) * weight + kHalf;
    return (even >> 8 & kEven) | (odd & ~kEven);
}

void packRow(const Image8& picture, int row, bool blueFirst, std::byte* out) {
    const std::size_t bytes = std::size_t(picture.size.width) * 4;
    std::memcpy(out, &picture.at(0, row), bytes);
    if (!blueFirst) return;
    for (std::size_t at = 0; at < bytes; at += 4) std::swap(out[at], out[at + 2]);
}

void mixRows(const std::uint32_t* upper, const std::uint32_t* lower, std::uint32_t weight, int width, std::byte* out) {
    int x = 0;
    for (; x + 2 <= width; x += 2, out += 8) {
        std::uint64_t first = 0;
        std::uint64_t second = 0;
        std::memcpy(&first, upper + x, 8);
        std::memcpy(&second, lower + x, 8);
        const std::uint64_t mixed = mixBytes(first, second, weight);
        std::memcpy(out, &mixed, 8);
    }
    if (x == width) return;
    const std::uint32_t mixed = mixBytes(upper[x], lower[x], weight);
    std::memcpy(out, &mixed, 4);
}

}  // namespace

void stretchPicture(const Image8& picture, Size size, bool blueFirst, std::byte* out) {
    const std::size_t rowBytes = std::size_t(size.width) * 4;
    if (picture.size == size) {
        for (int y = 0; y < size.height; ++y) packRow(picture, y, blueFirst, out + y * rowBytes);
        return;
    }
    std::vector<StretchTap> columns(size.width);
    for (int x = 0; x < size.width; ++x) columns[x] = stretchTap(x, picture.size.width, size.width);

    // The two source rows in use, widened. Neighbours differ in their lowest bit, which picks the slot.
    std::vector<std::uint32_t> source(picture.size.width);
    std::vector<std::uint32_t> widened(2 * std::size_t(size.width));
    int held[2] = {-1, -1};
    const auto widenedRow = [&](int row) {
        std::uint32_t* slot = widened.data() + (row & 1) * size.width;
        if (held[row & 1] == row) return slot;
        held[row & 1] = row;
        packRow(picture, row, blueFirst, reinterpret_cast<std::byte*>(source.data()));
        std::ranges::transform(columns, slot, [&](const StretchTap& tap) {
            return mixBytes(source[tap.first], source[tap.second], tap.weight);
        });
        return slot;
    };
    for (int y = 0; y < size.height; ++y) {
        const StretchTap tap = stretchTap(y, picture.size.height, size.height);
        mixRows(widenedRow(tap.first), widenedRow(tap.second), tap.weight, size.width, out + y * rowBytes);
    }
}

}  // namespace raywalk
