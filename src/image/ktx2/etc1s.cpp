// BasisLZ, by the appendices of Khronos' KTX 2.0 specification. A block is a pair of indices into two codebooks.
#include "image/ktx2/etc1s.h"

#include "image/ktx2/blocks.h"
#include "image/ktx2/huffman.h"

namespace raywalk::ktx2 {
namespace {

using Palette = std::array<Rgba8, 4>;  // An endpoint's colours, from dark to light.

Palette paletteOf(glm::ivec3 color, std::uint32_t intensity) {
    static constexpr std::array kNear{2, 5, 9, 13, 18, 24, 33, 47};
    static constexpr std::array kFar{8, 17, 29, 42, 60, 80, 106, 183};
    const glm::ivec3 base = color << 3 | color >> 2;
    const auto shade = [&](int step) { return Rgba8(glm::clamp(base + step, 0, 255), 255); };
    return {shade(-kFar[intensity]), shade(-kNear[intensity]), shade(kNear[intensity]), shade(kFar[intensity])};
}

std::vector<Palette> readEndpoints(BitReader reader, std::size_t count) {
    const std::array colorSteps{HuffmanCode(reader), HuffmanCode(reader), HuffmanCode(reader)};
    const HuffmanCode intensitySteps(reader);
    const bool isGrey = reader.bits(1) != 0;
    std::vector<Palette> palettes;
    glm::ivec3 color(16);
    std::uint32_t intensity = 0;
    while (palettes.size() < count) {
        intensity = (intensity + intensitySteps.decode(reader)) % 8;
        for (int channel = 0; channel < (isGrey ? 1 : 3); ++channel) {
            const HuffmanCode& steps = colorSteps[int(color[channel] >= 10) + int(color[channel] >= 22)];
            color[channel] = (color[channel] + int(steps.decode(reader))) % 32;
        }
        palettes.push_back(paletteOf(isGrey ? glm::ivec3(color.r) : color, intensity));
    }
    return palettes;
}

// Two bits for each texel, from the lowest.
std::vector<std::uint32_t> readSelectors(BitReader reader, std::size_t count) {
    require(reader.bits(2) == 0, "its selectors are in a codebook outside the file");
    std::vector<std::uint32_t> selectors;
    if (reader.bits(1) != 0) {
        while (selectors.size() < count) selectors.push_back(reader.bits(32));
        return selectors;
    }
    const HuffmanCode changes(reader);
    while (selectors.size() < count) {
        std::uint32_t selector = selectors.empty() ? reader.bits(32) : selectors.back();
        for (int row = 0; row < 4 && !selectors.empty(); ++row) selector ^= (changes.decode(reader) & 255) << 8 * row;
        selectors.push_back(selector);
    }
    return selectors;
}

// The members are in the stream's order.
struct SliceCodes {
    explicit SliceCodes(BitReader reader)
        : predictions(reader), endpointSteps(reader), selectors(reader), runs(reader), historySize(reader.bits(13)) {}

    HuffmanCode predictions, endpointSteps, selectors, runs;
    std::size_t historySize;
};

struct Codebooks {
    std::vector<Palette> endpoints;
    std::vector<std::uint32_t> selectors;
    SliceCodes codes;
};

struct IndexedBlock {
    std::uint16_t endpoint;
    std::uint16_t selector;
};

class SliceReader {
public:
    SliceReader(std::string_view slice, const Codebooks& books, Size grid)
        : reader_(slice),
          books_(books),
          grid_(grid),
          predictions_((grid.width + 1) / 2),
          history_(books.codes.historySize),
          nextInHistory_(history_.size() / 2) {}

    std::vector<IndexedBlock> run() && {
        for (int y = 0; y < grid_.height; ++y) {
            for (int x = 0; x < grid_.width; ++x) {
                if (x % 2 == 0 && y % 2 == 0) predictions_[x / 2] = nextPredictions();
                const std::uint16_t endpoint = nextEndpoint(predictions_[x / 2] >> (x % 2 * 2 + y % 2 * 4) & 3, x, y);
                const std::uint16_t selector = nextSelector();
                require(selector < books_.selectors.size(), "a block names a selector that does not exist");
                blocks_.push_back({endpoint, selector});
            }
        }
        return std::move(blocks_);
    }

private:
    static constexpr std::uint64_t kShortestRun = 3;

    // In chunks, each with a further bit that says whether another follows.
    std::uint64_t longNumber(int chunkBits) {
        std::uint64_t number = 0;
        for (int shift = 0; shift < 32; shift += chunkBits) {
            number |= std::uint64_t(reader_.bits(chunkBits)) << shift;
            if (reader_.bits(1) == 0) return number;
        }
        throw InputError("a run of blocks is too long");
    }

    // Two bits for each of 2 x 2 blocks.
    std::uint32_t nextPredictions() {
        constexpr std::uint32_t kRepeat = 256;
        if (predictionRun_ == 0) {
            const std::uint32_t symbol = books_.codes.predictions.decode(reader_);
            if (symbol != kRepeat) return lastPredictions_ = symbol;
            predictionRun_ = kShortestRun + longNumber(4);
        }
        --predictionRun_;
        return lastPredictions_;
    }

    // From the block to the left, above, or above left; or a step from the last one.
    std::uint16_t nextEndpoint(std::uint32_t prediction, int x, int y) {
        if (prediction < 3) {
            const int left = prediction == 1 ? 0 : 1;
            const int up = prediction == 0 ? 0 : 1;
            require(x >= left && y >= up, "a block copies one outside the image");
            return blocks_[blocks_.size() - left - std::size_t(up) * grid_.width].endpoint;
        }
        const std::size_t count = books_.endpoints.size();
        const std::size_t sum =
            (blocks_.empty() ? 0 : blocks_.back().endpoint) + books_.codes.endpointSteps.decode(reader_);
        require(sum < 2 * count, "a block names an endpoint that does not exist");
        return std::uint16_t(sum % count);
    }

    // The symbols are the codebook's entries, then the history's, then one for a run of the history's first.
    std::uint16_t nextSelector() {
        constexpr std::uint32_t kLongRun = 63;
        if (selectorRun_ == 0) {
            const std::size_t symbol = books_.codes.selectors.decode(reader_);
            if (symbol < books_.selectors.size()) return remember(std::uint16_t(symbol));
            const std::size_t place = symbol - books_.selectors.size();
            if (place != history_.size()) return recall(place);
            const std::uint32_t length = books_.codes.runs.decode(reader_);
            selectorRun_ = kShortestRun + (length == kLongRun ? longNumber(7) : length);
        }
        --selectorRun_;
        return recall(0);
    }

    // New selectors take turns in the history's second half, and each use moves one halfway to the front.
    std::uint16_t remember(std::uint16_t selector) {
        if (history_.empty()) return selector;
        history_[nextInHistory_] = selector;
        if (++nextInHistory_ == history_.size()) nextInHistory_ /= 2;
        return selector;
    }

    std::uint16_t recall(std::size_t place) {
        require(place < history_.size(), "a block names a recent selector that does not exist");
        std::swap(history_[place], history_[place / 2]);
        return history_[place / 2];
    }

    BitReader reader_;
    const Codebooks& books_;
    Size grid_;
    std::vector<IndexedBlock> blocks_;
    std::vector<std::uint32_t> predictions_;  // For this pair of rows.
    std::uint32_t lastPredictions_ = 0;
    std::uint64_t predictionRun_ = 0;
    std::vector<std::uint16_t> history_;
    std::size_t nextInHistory_;
    std::uint64_t selectorRun_ = 0;
};

BlockTexels texelsOf(IndexedBlock block, const Codebooks& books) {
    BlockTexels texels;
    for (int i = 0; i < 16; ++i)
        texels[i] = books.endpoints[block.endpoint][books.selectors[block.selector] >> 2 * i & 3];
    return texels;
}

std::string_view readSlice(BitReader& descriptor, std::string_view level) {
    const std::uint32_t offset = descriptor.bits(32);
    return section(level, offset, descriptor.bits(32));
}

}  // namespace

Image8 decodeEtc1s(std::string_view globalData, std::uint32_t imageCount, std::string_view level, Size size) {
    constexpr std::uint64_t kDescriptorBytes = 20;
    constexpr std::uint32_t kPredictedFrame = 2;
    BitReader global(globalData);
    const std::uint32_t endpointCount = global.bits(16);
    const std::uint32_t selectorCount = global.bits(16);
    const std::array lengths{global.bits(32), global.bits(32), global.bits(32), global.bits(32)};
    BitReader descriptor(global.bytes(kDescriptorBytes * imageCount));
    const Codebooks books{readEndpoints(BitReader(global.bytes(lengths[0])), endpointCount),
                          readSelectors(BitReader(global.bytes(lengths[1])), selectorCount),
                          SliceCodes(BitReader(global.bytes(lengths[2])))};

    require((descriptor.bits(32) & kPredictedFrame) == 0, "its first image depends on an earlier frame");
    const auto color = SliceReader(readSlice(descriptor, level), books, sizeInBlocks(size)).run();
    std::vector<IndexedBlock> alpha;
    if (const std::string_view slice = readSlice(descriptor, level); !slice.empty())
        alpha = SliceReader(slice, books, sizeInBlocks(size)).run();
    return imageOfBlocks(size, [&](std::size_t block) {
        BlockTexels texels = texelsOf(color[block], books);
        if (alpha.empty()) return texels;
        const BlockTexels greys = texelsOf(alpha[block], books);
        for (int i = 0; i < 16; ++i) texels[i].a = greys[i].g;
        return texels;
    });
}

}  // namespace raywalk::ktx2
