#include "gpu/scene/srgb_texels.h"

#include <algorithm>
#include <array>
#include <cstring>

#include <glm/packing.hpp>

#include "core/parallel.h"
#include "gpu/vulkan/sampled_image.h"
#include "image/srgb.h"

namespace raywalk {
namespace {

constexpr int kPatchSide = 32;
constexpr float kMaxPatchError = 0.75f;  // In levels.
constexpr float kErrorSteps = 32;        // To a level.

// By two levels: how far apart the two blends are between them, on average. That is 2/3 of the gap at the middle.
using BlendErrors = std::array<std::uint8_t, 256 * 256>;

BlendErrors makeBlendErrors() {
    std::array<float, 256> light{};
    for (int level = 0; level < 256; ++level) light[level] = linearFromSrgb(float(level) / 255);
    BlendErrors errors{};
    for (int a = 0; a < 256; ++a) {
        for (int b = 0; b <= a; ++b) {
            const float gap = 255 * srgbFromLinear((light[a] + light[b]) / 2) - std::sqrt(float(a * a + b * b) / 2);
            errors[a << 8 | b] = errors[b << 8 | a] = std::uint8_t(std::lround(std::abs(gap) * kErrorSteps * 2 / 3));
        }
    }
    return errors;
}

float patchError(const std::uint32_t* level, Size size, ivec2 corner) {
    static const BlendErrors errors = makeBlendErrors();
    const auto between = [](std::uint32_t a, std::uint32_t b) {
        return errors[(a & 255) << 8 | (b & 255)] + errors[(a & 0xff00) | (b >> 8 & 255)] +
               errors[(a >> 8 & 0xff00) | (b >> 16 & 255)];
    };
    const ivec2 end = glm::min(corner + kPatchSide, ivec2(size.width, size.height));
    int sum = 0;
    for (int y = corner.y; y < end.y; ++y) {
        const std::uint32_t* row = level + std::size_t(y) * size.width;
        const std::uint32_t* below = y + 1 < size.height ? row + size.width : level;
        for (int x = corner.x; x < end.x; ++x)
            sum += between(row[x], row[x + 1 < size.width ? x + 1 : 0]) + between(row[x], below[x]);
    }
    return float(sum) / (3 * kErrorSteps * float((end.x - corner.x) * (end.y - corner.y)));
}

}  // namespace

bool filtersAlikeAsSrgb(std::span<const std::uint32_t> texels, Size size) {
    for (const Size level : mipSizes(size)) {
        for (int y = 0; y < level.height; y += kPatchSide) {
            for (int x = 0; x < level.width; x += kPatchSide) {
                if (patchError(texels.data(), level, {x, y}) > kMaxPatchError) return false;
            }
        }
        texels = texels.subspan(level.area());
    }
    return true;
}

void writeSquares(std::span<const std::uint32_t> texels, std::span<std::byte> target) {
    std::array<std::uint16_t, 256> squared{};
    std::array<std::uint16_t, 256> plain{};
    for (int level = 0; level < 256; ++level) {
        const float value = float(level) / 255;
        squared[level] = std::uint16_t(glm::packHalf2x16({value * value, 0}));
        plain[level] = std::uint16_t(glm::packHalf2x16({value, 0}));
    }
    parallelRanges(texels.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t texel = texels[i];
            const std::array halves{squared[texel & 255], squared[texel >> 8 & 255], squared[texel >> 16 & 255],
                                    plain[texel >> 24]};
            std::memcpy(&target[i * sizeof(halves)], halves.data(), sizeof(halves));
        }
    });
}

}  // namespace raywalk
