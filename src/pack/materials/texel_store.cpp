#include "pack/materials/texel_store.h"

#include <algorithm>
#include <array>
#include <glm/packing.hpp>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "pack/kernel/encoding.h"

namespace raywalk {
namespace {

// The height of white in a bump map, as a fraction of the image's side.
constexpr float kBumpHeight = 0.004f;

bool isSky(const TexelKey& key) {
    return key.use == TexelUse::Sky || key.use == TexelUse::SrgbSky;
}

bool needsHalves(const TexelKey& key) {
    return !isSky(key) && key.image->isDeep();
}

std::uint32_t mapFlagsOf(const TexelKey& key) {
    if (key.use == TexelUse::Normals || key.use == TexelUse::Heights) return shader::kMapNormals;
    return key.use == TexelUse::Srgb ? shader::kMapSrgb : 0;
}

// Calls write(x, y, mean) for each texel of the level below `finer`.
template <typename Read, typename Write>
void shrinkLevel(Size finer, Size coarser, Read read, Write write) {
    for (int y = 0; y < coarser.height; ++y) {
        const int top = y * finer.height / coarser.height;
        const int bottom = (y + 1) * finer.height / coarser.height;
        for (int x = 0; x < coarser.width; ++x) {
            const int left = 2 * x;
            const int right = x + 1 == coarser.width ? finer.width : left + 2;
            decltype(read(0)) sum(0);
            for (int row = top; row < bottom; ++row) {
                for (int column = left; column < right; ++column) sum += read(std::size_t(row) * finer.width + column);
            }
            write(std::size_t(y) * coarser.width + x, sum / float((bottom - top) * (right - left)));
        }
    }
}

void writeLevels(const TextureImage& image, std::uint32_t* texels) {
    for (const Rgba8& pixel : image.ldr.pixels) *texels++ = pixel.r | pixel.g << 8 | pixel.b << 16 | pixel.a << 24;
}

void moveOpacityToAlpha(std::span<std::uint32_t> texels) {
    if (std::ranges::any_of(texels, [](std::uint32_t texel) { return texel >> 24 != 0xff; })) return;
    for (std::uint32_t& texel : texels) texel <<= 24;
}

// Slopes filter as heights do, and the kernel then needs one lookup, not three.
template <typename Read>
vec3 normalOfHeights(Size size, int x, int y, float white, Read read) {
    const auto height = [&](int column, int row) {
        return float(read(std::size_t(row % size.height) * size.width + column % size.width));
    };
    const vec2 slopePerLevel = vec2(size.width, size.height) * (kBumpHeight / (2 * white));
    const vec2 fall(height(x + size.width - 1, y) - height(x + 1, y),
                    height(x, y + 1) - height(x, y + size.height - 1));
    return glm::normalize(vec3(fall * slopePerLevel, 1));
}

std::uint32_t packNormalBytes(vec3 normal) {
    return packBytes(vec4((normal * 127.0f + 128.0f) / 255.0f, 1));
}

void turnHeightsToNormals(std::span<std::uint32_t> texels, Size size) {
    const std::vector<std::uint8_t> heights(texels.begin(), texels.end());
    const auto height = [&](std::size_t at) { return heights[at]; };
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            texels[std::size_t(y) * size.width + x] = packNormalBytes(normalOfHeights(size, x, y, 255, height));
    }
}

// Compressed normal maps often keep only red and green.
void restoreMissingBlue(std::span<std::uint32_t> texels) {
    if (std::ranges::any_of(texels, [](std::uint32_t texel) { return (texel & 0xff0000) != 0; })) return;
    for (std::uint32_t& texel : texels) {
        const vec2 lean = (vec2(texel & 255, texel >> 8 & 255) - 128.0f) / 127.0f;
        texel |= packNormalBytes({0, 0, std::sqrt(std::max(1 - glm::dot(lean, lean), 0.0f))}) & 0xff0000;
    }
}

void fillMap(const TexelKey& key, const MipChain& chain, std::uint32_t* texels) {
    const std::span finest(texels + chain.starts[0], chain.size.area());
    writeLevels(*key.image, finest.data());
    if (key.use == TexelUse::Opacity) moveOpacityToAlpha(finest);
    if (key.use == TexelUse::Heights) turnHeightsToNormals(finest, chain.size);
    if (key.use == TexelUse::Normals) restoreMissingBlue(finest);
    const bool squared = key.use == TexelUse::Srgb;
    for (std::size_t level = 1; level < chain.starts.size(); ++level) {
        const auto read = [&](std::size_t at) {
            const vec4 value = shader::bytesOf(texels[chain.starts[level - 1] + at]);
            return squared ? value * vec4(vec3(value), 1) : value;
        };
        const auto write = [&](std::size_t at, vec4 mean) {
            texels[chain.starts[level] + at] = packBytes(squared ? vec4(glm::sqrt(vec3(mean)), mean.w) : mean);
        };
        shrinkLevel(chain.levelSize(level - 1), chain.levelSize(level), read, write);
    }
}

// A texel of a float or 16-bit image, as kernels blend it.
vec4 deepTexel(const TexelKey& key, std::size_t at, bool hasAlpha) {
    constexpr float kMaxHeight = 1e12f;  // A slope's square must be finite.
    const TextureImage& image = *key.image;
    const vec4 value = image.value(at);
    const vec3 rgb = shader::isFinite(vec3(value)) ? glm::max(vec3(value), 0.0f) : vec3(0);
    const vec3 fraction = glm::min(rgb, 1.0f);
    switch (key.use) {
        case TexelUse::Srgb: return {fraction * fraction, value.a};
        case TexelUse::Color: return {value.a > 0 ? glm::min(rgb / value.a, 1.0f) : fraction, value.a};
        case TexelUse::Light: return {rgb, value.a};
        case TexelUse::Opacity: return {0, 0, 0, hasAlpha ? value.a : fraction.r};
        case TexelUse::Normals: return {2.0f * fraction - 1.0f, 1};
        case TexelUse::Heights: {
            const Size size = image.size();
            const auto height = [&](std::size_t pixel) {
                const float red = image.value(pixel).r;
                return std::abs(red) < kMaxHeight ? red : 0;
            };
            return {normalOfHeights(size, int(at % size.width), int(at / size.width), 1, height), 1};
        }
        default: return {fraction, value.a};
    }
}

// The power of two that brings the brightest texel near the top of the halves' range, which leaves most for the dark.
int halvesExponent(const TexelKey& key) {
    if (key.use != TexelUse::Light && key.use != TexelUse::Srgb) return 0;
    float peak = key.use == TexelUse::Srgb ? 1 : 1e-20f;
    for (const vec3 light : key.image->hdr.pixels)
        peak = shader::isFinite(light) ? std::max(peak, shader::maxComponent(light)) : peak;
    return std::ilogb(peak) - 14;
}

void fillHalves(const TexelKey& key, MipChain& chain, std::uint32_t* texels) {
    const int exponent = halvesExponent(key);
    chain.mapFlags |= shader::kMapHalves | std::uint32_t(127 + exponent) << shader::kMapScaleShift;
    const vec4 gain(vec3(std::ldexp(1.0f, -exponent)), 1);
    const bool hasAlpha = key.use == TexelUse::Opacity && key.image->hasAlpha();
    for (std::size_t level = 0; level < chain.starts.size(); ++level) {
        const auto read = [&](std::size_t at) {
            const std::uint32_t* const words = texels + chain.starts[level - 1] + 2 * at;
            return vec4(shader::unpackHalf2x16(words[0]), shader::unpackHalf2x16(words[1]));
        };
        const auto write = [&](std::size_t at, vec4 value) {
            texels[chain.starts[level] + 2 * at] = glm::packHalf2x16({value.r, value.g});
            texels[chain.starts[level] + 2 * at + 1] = glm::packHalf2x16({value.b, value.a});
        };
        if (level > 0) shrinkLevel(chain.levelSize(level - 1), chain.levelSize(level), read, write);
        for (std::size_t at = 0; level == 0 && at < chain.size.area(); ++at)
            write(at, gain * deepTexel(key, at, hasAlpha));
    }
}

// The inverse of the kernel's sharedExponentTexel().
std::uint32_t packSharedExponent(vec3 light) {
    const auto peakExponent = int(shader::floatBitsToUint(shader::maxComponent(light) * (512.0f / 511.4f)) >> 23);
    const auto exponent = std::uint32_t(std::clamp(peakExponent - 104, 0, 31));
    const vec3 mantissas = glm::min(light / shader::uintBitsToFloat((exponent + 96) << 23), 511.0f);
    return roundToWhole(mantissas.x) | roundToWhole(mantissas.y) << 9 | roundToWhole(mantissas.z) << 18 |
           exponent << 27;
}

void fillSky(const TexelKey& key, MipChain& chain, std::uint32_t* texels) {
    std::array<float, 256> lightOfLevel{};
    for (int level = 0; level < 256; ++level) {
        const float fraction = float(level) / 255;
        lightOfLevel[level] = key.use == TexelUse::SrgbSky ? shader::fromSrgb(fraction) : fraction;
    }
    const TextureImage& image = *key.image;
    const auto finest = [&](std::size_t at) {
        if (image.ldr.empty()) {
            const vec3 light = image.hdr.pixels[at];
            return shader::isFinite(light) ? glm::max(light, 0.0f) : vec3(0);
        }
        if (image.isDeep()) {
            const vec3 value(image.value(at));
            if (key.use != TexelUse::SrgbSky) return value;
            return vec3(shader::fromSrgb(value.r), shader::fromSrgb(value.g), shader::fromSrgb(value.b));
        }
        const Rgba8 pixel = image.ldr.pixels[at];
        return vec3(lightOfLevel[pixel.r], lightOfLevel[pixel.g], lightOfLevel[pixel.b]);
    };
    float peak = 1e-20f;
    for (std::size_t at = 0; at < chain.size.area(); ++at) peak = std::max(peak, shader::maxComponent(finest(at)));
    chain.scale = peak / 511;

    ImageF finer;
    for (std::size_t level = 0; level < chain.starts.size(); ++level) {
        ImageF current(level == 0 ? Size{} : chain.levelSize(level));
        const auto read = [&](std::size_t at) { return level <= 1 ? finest(at) : finer.pixels[at]; };
        const auto write = [&](std::size_t at, vec3 light) {
            if (level > 0) current.pixels[at] = light;
            texels[chain.starts[level] + at] = packSharedExponent(light / chain.scale);
        };
        if (level > 0) shrinkLevel(chain.levelSize(level - 1), chain.levelSize(level), read, write);
        for (std::size_t at = 0; level == 0 && at < chain.size.area(); ++at) write(at, read(at));
        finer = std::move(current);
    }
}

}  // namespace

TexelKey texelKeyOf(const TextureMap& map) {
    if (map.role == MapRole::Opacity) return {map.image, TexelUse::Opacity};
    if (map.role == MapRole::Bump) return {map.image, TexelUse::Heights};
    if (map.role == MapRole::Normal || map.role == MapRole::ClearcoatNormal) return {map.image, TexelUse::Normals};
    if (map.image->hdr.empty()) return {map.image, map.srgb ? TexelUse::Srgb : TexelUse::Linear};
    if (map.role == MapRole::Emission) return {map.image, TexelUse::Light};
    return {map.image, map.role == MapRole::Color ? TexelUse::Color : TexelUse::Linear};
}

void TexelStore::freeAllBut(PackedScene& packed, const std::set<TexelKey>& kept) {
    for (const auto& [key, chain] : chains_) {
        if (!kept.contains(key)) packed.texels.free(chain.texels);
    }
    std::erase_if(chains_, [&](const auto& entry) { return !kept.contains(entry.first); });
}

void TexelStore::require(PackedScene& packed, std::span<const TexelKey> keys) {
    const std::set<TexelKey> wanted(keys.begin(), keys.end());
    if (std::ranges::all_of(wanted, [&](const TexelKey& key) { return chains_.contains(key); })) return;
    freeAllBut(packed, wanted);
    if (packed.texels.allocator().isMostlyHoles()) freeAllBut(packed, {});

    std::vector<std::pair<TexelKey, MipChain>> added;
    std::size_t total = packed.texels.allocator().end();
    for (const TexelKey& key : wanted) {
        if (chains_.contains(key)) continue;
        MipChain chain{.size = key.image->size(), .mapFlags = mapFlagsOf(key)};
        for (std::size_t level = 0; level == 0 || chain.levelSize(level - 1).area() > 1; ++level) {
            chain.starts.push_back(std::uint32_t(chain.texels.count));
            chain.texels.count += chain.levelSize(level).area() * (needsHalves(key) ? 2 : 1);
        }
        total += chain.texels.count;
        added.emplace_back(key, std::move(chain));
    }
    if (total >= std::size_t(1) << 31)
        throw InputError("the scene's images have over 2^31 texels with their mip levels");
    for (auto& [key, chain] : added) {
        chain.texels = packed.texels.allocate(chain.texels.count);
        for (std::uint32_t& start : chain.starts) start += std::uint32_t(chain.texels.first);
    }
    std::uint32_t* const texels = packed.texels.items().data();
    parallelFor(added.size(), [&](std::size_t index) {
        auto& [key, chain] = added[index];
        if (isSky(key)) return fillSky(key, chain, texels);
        if (needsHalves(key)) return fillHalves(key, chain, texels);
        fillMap(key, chain, texels);
    });
    chains_.insert(added.begin(), added.end());
}

}  // namespace raywalk
