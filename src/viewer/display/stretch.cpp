#include "viewer/display/stretch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace raywalk {
namespace {

constexpr int kBlockPixels = 4;
constexpr std::size_t kBlockBytes = sizeof(Rgba8) * kBlockPixels;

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

// A pixel with a 16-bit lane for each channel, so that one multiplication weighs all four.
std::uint64_t spreadPixel(Rgba8 pixel, bool blueFirst) {
    if (blueFirst) std::swap(pixel.r, pixel.b);
    return std::bit_cast<std::uint64_t>(std::array<std::uint16_t, 4>{pixel.r, pixel.g, pixel.b, pixel.a});
}

std::uint64_t mixPixels(std::uint64_t first, std::uint64_t second, std::uint32_t weight) {
    return (first * (256 - weight) + second * weight + 0x0080008000800080) >> 8 & 0x00ff00ff00ff00ff;
}

void packRow(const Image8& picture, int row, bool blueFirst, std::byte* out) {
    const std::size_t bytes = std::size_t(picture.size.width) * 4;
    std::memcpy(out, &picture.at(0, row), bytes);
    if (!blueFirst) return;
    for (std::size_t at = 0; at < bytes; at += 4) std::swap(out[at], out[at + 2]);
}

// In blocks of a fixed size, which compilers turn into vector instructions.
void mixRows(const std::uint64_t* upper, const std::uint64_t* lower, std::uint16_t weight, int width, std::byte* out) {
    const auto rest = std::uint16_t(256 - weight);
    for (int x = 0; x < width; x += kBlockPixels) {
        std::array<std::uint16_t, kBlockBytes> first;
        std::array<std::uint16_t, kBlockBytes> second;
        std::memcpy(first.data(), upper + x, sizeof(first));
        std::memcpy(second.data(), lower + x, sizeof(second));
        std::array<std::uint8_t, kBlockBytes> mixed;
        for (std::size_t i = 0; i < kBlockBytes; ++i)
            mixed[i] = std::uint8_t(std::uint16_t(first[i] * rest + second[i] * weight + 128) >> 8);
        if (x + kBlockPixels <= width) {
            std::memcpy(out + 4 * x, mixed.data(), kBlockBytes);
        } else {
            std::memcpy(out + 4 * x, mixed.data(), 4 * std::size_t(width - x));
        }
    }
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
    std::vector<std::uint64_t> source(picture.size.width);
    const std::size_t slotPixels = std::size_t(size.width) + kBlockPixels;
    std::vector<std::uint64_t> widened(2 * slotPixels);
    int held[2] = {-1, -1};
    const auto widenedRow = [&](int row) {
        std::uint64_t* slot = widened.data() + (row & 1) * slotPixels;
        if (held[row & 1] == row) return slot;
        held[row & 1] = row;
        for (int x = 0; x < picture.size.width; ++x) source[x] = spreadPixel(picture.at(x, row), blueFirst);
        std::ranges::transform(columns, slot, [&](const StretchTap& tap) {
            return mixPixels(source[tap.first], source[tap.second], tap.weight);
        });
        return slot;
    };
    for (int y = 0; y < size.height; ++y) {
        const StretchTap tap = stretchTap(y, picture.size.height, size.height);
        mixRows(widenedRow(tap.first), widenedRow(tap.second), tap.weight, size.width, out + y * rowBytes);
    }
}

}  // namespace raywalk
