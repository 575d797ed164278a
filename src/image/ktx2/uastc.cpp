// UASTC, by the chapter of that name in Khronos' Data Format Specification.
#include "image/ktx2/uastc.h"

#include <span>

#include "image/ktx2/bit_reader.h"

namespace raywalk::ktx2 {
namespace {

// The subset of each texel.
constexpr auto kTwoSubsets = std::to_array<std::string_view>(
    {"0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
     "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
     "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
     "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
     "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
     "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"});
constexpr auto kThreeSubsets =
    std::to_array<std::string_view>({"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
                                     "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
                                     "2012201220122012", "1111000022221111", "0022001100110022"});
constexpr auto kMode7Subsets = std::to_array<std::string_view>(
    {"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
     "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
     "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
     "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"});
constexpr auto kOneSubset = std::to_array<std::string_view>({"0000000000000000"});

struct UastcMode {
    int code, codeBits;
    int hintBits;  // For transcoders.
    int channels;  // 2 is luminance and alpha.
    int radix;     // Of an endpoint's top digit: 3 for a trit, 5 for a quint, 1 if there is none.
    int endpointBits, weightBits;
    int planes = 1;
    int subsets = 1;
    int patternBits = 0;
    std::span<const std::string_view> patterns = kOneSubset;
};

constexpr int kSolidCode = 0x17;

// By their index. Mode 8 is one colour.
constexpr auto kUastcModes = std::to_array<UastcMode>({
    {0x01, 4, 15, 3, 3, 6, 4},
    {0x35, 6, 15, 3, 1, 8, 2},
    {0x1d, 5, 15, 3, 1, 4, 3, 1, 2, 5, kTwoSubsets},
    {0x03, 5, 15, 3, 3, 2, 2, 1, 3, 4, kThreeSubsets},
    {0x13, 5, 15, 3, 5, 3, 2, 1, 2, 5, kTwoSubsets},
    {0x0b, 5, 15, 3, 1, 8, 3},
    {0x1b, 5, 15, 3, 5, 5, 2, 2},
    {0x07, 5, 15, 3, 5, 3, 2, 1, 2, 5, kMode7Subsets},
    {kSolidCode, 5, 0, 4, 1, 8, 0},
    {0x0f, 5, 23, 4, 1, 4, 2, 1, 2, 5, kTwoSubsets},
    {0x02, 3, 17, 4, 3, 4, 4},
    {0x00, 2, 17, 4, 3, 4, 2, 2},
    {0x06, 3, 17, 4, 3, 6, 3},
    {0x1f, 5, 23, 4, 1, 8, 1, 2},
    {0x0d, 5, 23, 4, 1, 8, 2},
    {0x05, 7, 23, 2, 1, 8, 4},
    {0x15, 6, 23, 2, 1, 8, 2, 1, 2, 5, kTwoSubsets},
    {0x25, 6, 23, 2, 1, 8, 2, 2},
    {0x09, 4, 15, 3, 1, 5, 5},
});

BlockTexels solidBlock(Rgba8 color) {
    BlockTexels texels;
    texels.fill(color);
    return texels;
}

int replicateBits(int value, int from, int to) {
    int wide = value << (to - from);
    for (int filled = from; filled < to; filled *= 2) wide |= wide >> filled;
    return wide;
}

// ASTC's endpoint unquantization. The lowest bit mirrors the value about the middle of the range.
int unquantizeEndpoint(const UastcMode& mode, int digit, int bits) {
    if (mode.radix == 1) return replicateBits(bits, mode.endpointBits, 8);
    const int high = bits >> 1;
    const int scaled = [&] {
        switch (mode.radix << mode.endpointBits) {
            case 12: return 93 * digit + 0x116 * high;
            case 40: return 26 * digit + (high << 7 | high << 1 | high >> 1);
            case 48: return 22 * digit + (high << 6 | high);
            case 160: return 6 * digit + (high << 5 | high >> 3);
            default: return 5 * digit + (high << 4 | high >> 4);
        }
    }();
    return bits % 2 == 0 ? scaled >> 2 : 255 - (scaled >> 2);
}

using EndpointLevels = std::array<int, 18>;  // By subset, then channel, then low and high.

EndpointLevels readEndpointLevels(BitReader& reader, const UastcMode& mode) {
    static constexpr std::array kBitsOfTrits{0, 2, 4, 5, 7, 8};
    constexpr int kBitsOfQuints = 7;
    const int count = 2 * mode.channels * mode.subsets;
    const int groupSize = mode.radix == 3 ? 5 : 3;
    EndpointLevels levels{};
    for (int first = 0; first < count && mode.radix > 1; first += groupSize) {
        const int digits = std::min(groupSize, count - first);
        auto group = int(reader.bits(mode.radix == 3 ? kBitsOfTrits[digits] : kBitsOfQuints));
        for (int i = 0; i < digits; ++i, group /= mode.radix) levels[first + i] = group % mode.radix;
    }
    for (int i = 0; i < count; ++i)
        levels[i] = unquantizeEndpoint(mode, levels[i], int(reader.bits(mode.endpointBits)));
    return levels;
}

// From 0 to 64. A subset's first texel leaves out the top bit, which is 0.
int readWeight(BitReader& reader, const UastcMode& mode, bool isAnchor) {
    const int weight = replicateBits(int(reader.bits(mode.weightBits - int(isAnchor))), mode.weightBits, 6);
    return weight > 32 ? weight + 1 : weight;
}

std::uint8_t interpolate(int low, int high, int weight, bool srgb) {
    const auto widen = [&](int level) { return level << 8 | (srgb ? 0x80 : level); };
    return std::uint8_t((widen(low) * (64 - weight) + widen(high) * weight + 32) >> 14);
}

BlockTexels interpolatedBlock(BitReader& reader, const UastcMode& mode, std::string_view pattern, bool srgb) {
    int secondPlane = -1;  // The channel that has weights of its own.
    if (mode.planes == 2) secondPlane = mode.channels == 2 ? 1 : int(reader.bits(2));
    const EndpointLevels endpoints = readEndpointLevels(reader, mode);
    BlockTexels texels;
    std::array<bool, 3> begun{};
    for (int i = 0; i < 16; ++i) {
        const int subset = pattern[i] - '0';
        std::array<int, 2> weights{};
        for (int plane = 0; plane < mode.planes; ++plane) weights[plane] = readWeight(reader, mode, !begun[subset]);
        begun[subset] = true;
        Rgba8 texel(255);
        for (int channel = 0; channel < mode.channels; ++channel) {
            const int low = 2 * (subset * mode.channels + channel);
            texel[channel] = interpolate(endpoints[low], endpoints[low + 1], weights[channel == secondPlane], srgb);
        }
        texels[i] = mode.channels == 2 ? Rgba8(texel.x, texel.x, texel.x, texel.y) : texel;
    }
    return texels;
}

}  // namespace

BlockTexels decodeUastcBlock(std::string_view block, bool srgb) {
    const Rgba8 magenta(255, 0, 255, 255);
    const auto mode = std::ranges::find_if(kUastcModes, [&](const UastcMode& candidate) {
        return std::uint8_t(block[0]) % (1 << candidate.codeBits) == candidate.code;
    });
    if (mode == kUastcModes.end()) return solidBlock(magenta);
    BitReader reader(block);
    reader.bits(mode->codeBits + mode->hintBits);
    if (mode->code == kSolidCode)
        return solidBlock(Rgba8{reader.bits(8), reader.bits(8), reader.bits(8), reader.bits(8)});
    const std::size_t pattern = reader.bits(mode->patternBits);
    if (pattern >= mode->patterns.size()) return solidBlock(magenta);
    return interpolatedBlock(reader, *mode, mode->patterns[pattern], srgb);
}

}  // namespace raywalk::ktx2
