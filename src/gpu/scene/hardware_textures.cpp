#include "gpu/scene/hardware_textures.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>

#include "core/parallel.h"
#include "gpu/scene/srgb_texels.h"

namespace raywalk {
namespace {

constexpr VkFormat kHalvesFormat = VK_FORMAT_R16G16B16A16_SFLOAT;  // Of deep maps, and of sharp sRGB ones.
constexpr std::uint32_t kSamplerFlags =
    shader::kMapMirrorU | shader::kMapMirrorV | shader::kMapClampU | shader::kMapClampV | shader::kMapNearest;
constexpr std::size_t kMinImageDescriptors = 64;
constexpr std::uint32_t kAmpleSamplers = 1024;

// Texel buffers count as sampled images, and every descriptor as a resource.
std::uint32_t bindableImages(const VkPhysicalDeviceLimits& limits) {
    constexpr std::uint32_t kTexelBuffers = shader::kTableCount * shader::kMaxTableChunks + 8;
    constexpr std::uint32_t kOtherResources = kTexelBuffers + shader::kSamplerCount + 32;
    const auto less = [](std::uint32_t limit, std::uint32_t taken) { return limit - std::min(limit, taken); };
    return std::min({1u << shader::kSamplerShift, less(limits.maxPerStageDescriptorSampledImages, kTexelBuffers),
                     less(limits.maxDescriptorSetSampledImages, kTexelBuffers),
                     less(limits.maxPerStageResources, kOtherResources)});
}

// Normals are signed. lavapipe rounds what it filters from unsigned bytes to 8 bits, and paths then part from the
// reference's.
VkFormat formatOfMap(std::uint32_t flags) {
    if (shader::flagged(flags, shader::kMapHalves)) return kHalvesFormat;
    if (shader::flagged(flags, shader::kMapNormals)) return VK_FORMAT_R8G8B8A8_SNORM;
    return shader::flagged(flags, shader::kMapSrgb) ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
}

std::size_t texelBytesOf(VkFormat format) {
    return format == kHalvesFormat ? 8 : 4;
}

void writeTexels(VkFormat format, std::span<const std::uint32_t> texels, std::span<std::byte> target) {
    if (format == kHalvesFormat) return writeSquares(texels, target);
    const std::uint32_t signs = format == VK_FORMAT_R8G8B8A8_SNORM ? 0x80808080 : 0;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const std::uint32_t texel = texels[i] ^ signs;
        std::memcpy(&target[i * sizeof(texel)], &texel, sizeof(texel));
    }
}

std::span<const std::uint32_t> chainTexels(const PackedScene& packed, std::size_t first, Size size,
                                           std::size_t wordsEach = 1) {
    std::size_t count = 0;
    for (const Size level : mipSizes(size)) count += level.area();
    return packed.texels.at({first, count * wordsEach});
}

}  // namespace

HardwareTextures::HardwareTextures(Device& device, std::uint32_t maxImages, std::uint32_t maxSamplers)
    : device_(device),
      maxDescriptors_(std::min(bindableImages(device.limits()), maxImages)),
      sharesSamplers_(std::min({device.limits().maxPerStageDescriptorSamplers, device.limits().maxDescriptorSetSamplers,
                                maxSamplers}) < std::min(maxDescriptors_, kAmpleSamplers)),
      pool_(device, "the textures") {
    if (!sharesSamplers_)
        maxDescriptors_ = std::min(
            {maxDescriptors_, device.limits().maxPerStageDescriptorSamplers, device.limits().maxDescriptorSetSamplers});
}

std::optional<std::string> HardwareTextures::update(const PackedScene& packed) {
    using namespace shader;
    Chains used;
    using Slot = std::pair<std::size_t, std::uint32_t>;  // A chain's first texel, and its own sampler's flags.
    std::map<Slot, std::uint32_t> slots;
    std::map<std::uint32_t, std::uint32_t> filterings;  // By a sampler's flags.
    int longestSide = 0;
    const auto slotFor = [&](std::uint32_t firstLevel, std::uint32_t packedSize, VkFormat format, std::uint32_t flags) {
        const Size size{int(packedSize & 0xffff), int(packedSize >> 16)};
        longestSide = std::max({longestSide, size.width, size.height});
        used.try_emplace(packed.words[firstLevel], Chain{size, format, flagged(flags, kMapHalves)});
        const Slot slot(packed.words[firstLevel], sharesSamplers_ ? 0 : flags & kSamplerFlags);
        const std::uint32_t image = slots.try_emplace(slot, std::uint32_t(slots.size())).first->second;
        if (!sharesSamplers_) return image;
        return image | filterings.try_emplace(flags & kSamplerFlags, std::uint32_t(filterings.size())).first->second
                           << kSamplerShift;
    };
    if (const World& world = packed.world; world.environmentSize != 0)
        slotFor(world.environmentFirstLevel, world.environmentSize, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, kMapClampV);
    maps_ = packed.maps.items();
    for (MapRecord& map : maps_) map.firstLevel = slotFor(map.firstLevel, map.size, formatOfMap(map.flags), map.flags);
    // A shader that was compiled for images may still run, and needs some bound.
    if (slots.empty()) return std::nullopt;

    const std::size_t lastCount = std::exchange(descriptors_, {}).size();
    const std::uint32_t maxSide = device_.limits().maxImageDimension2D;
    if (slots.size() > maxDescriptors_ || std::uint32_t(longestSide) > maxSide) {
        images_.clear();
        return fmt::format("the scene has {} images of up to {} pixels a side, and {} binds {} of up to {}",
                           slots.size(), longestSide, device_.info().name, maxDescriptors_, maxSide);
    }
    if (filterings.size() > kSamplerCount) {
        images_.clear();
        return fmt::format("the scene's maps are wrapped and filtered in over {} ways", kSamplerCount);
    }
    freeStale(packed, used);
    uploadMissing(packed, used);

    descriptors_.resize(slots.size());
    for (const auto& [slot, number] : slots) {
        descriptors_[number] = {samplerFor(slot.second), images_.at(slot.first).view(),
                                VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    if (sharesSamplers_) samplerDescriptors_.assign(kSamplerCount, {samplerFor(0)});
    for (const auto& [flags, number] : filterings) samplerDescriptors_[number] = {samplerFor(flags)};
    const std::size_t count = std::max({std::bit_ceil(slots.size()), kMinImageDescriptors, lastCount});
    descriptors_.resize(std::min<std::size_t>(count, maxDescriptors_), VkDescriptorImageInfo(descriptors_.front()));
    for (std::size_t i = 0; i < maps_.size(); ++i) {
        placesTexels_ |= flagged(maps_[i].flags, kMapNearest | kMapSpansCenters);
        if (images_.at(packed.words[packed.maps[i].firstLevel]).format() != kHalvesFormat) maps_[i].flags &= ~kMapSrgb;
    }
    return std::nullopt;
}

void HardwareTextures::freeStale(const PackedScene& packed, const Chains& used) {
    std::erase_if(images_, [&](const auto& entry) { return !used.contains(entry.first); });
    for (const Range& rewritten : packed.texels.rangesAfter(followed_))
        images_.erase(images_.lower_bound(rewritten.first), images_.lower_bound(rewritten.end()));
    followed_ = packed.texels.revision();
}

void HardwareTextures::uploadMissing(const PackedScene& packed, const Chains& used) {
    std::vector<std::pair<std::size_t, Chain>> missing;
    std::ranges::copy_if(used, std::back_inserter(missing),
                         [&](const auto& entry) { return !images_.contains(entry.first); });
    if (missing.empty()) return;
    parallelFor(missing.size(), [&](std::size_t index) {
        auto& [first, chain] = missing[index];
        if (chain.format == VK_FORMAT_R8G8B8A8_SRGB &&
            !filtersAlikeAsSrgb(chainTexels(packed, first, chain.size), chain.size))
            chain.format = kHalvesFormat;
    });
    const auto finestBytes = [](const auto& entry) {
        return entry.second.size.area() * texelBytesOf(entry.second.format);
    };
    // The large ones go first, and the small ones fill the gaps. None counts as held until it is filled.
    std::ranges::stable_sort(missing, std::greater(), finestBytes);
    std::map<std::size_t, SampledImage> added;
    std::size_t bytes = 0;
    for (const auto& entry : missing) {
        added.try_emplace(entry.first, device_, pool_, entry.second.size, entry.second.format);
        bytes += 2 * finestBytes(entry);
    }
    ImageUploader uploader(device_, bytes);
    for (const auto& [first, image] : added) {
        const bool isHalves = used.at(first).isHalves;
        const auto texels = chainTexels(packed, first, image.size(), isHalves ? 2 : 1);
        const VkFormat format = image.format();
        uploadedBytes_ +=
            uploader.add(image, texelBytesOf(format), [&](std::size_t start, std::span<std::byte> target) {
                if (isHalves) {
                    std::memcpy(target.data(), &texels[2 * start], target.size());
                } else {
                    writeTexels(format, texels.subspan(start, target.size() / texelBytesOf(format)), target);
                }
            });
    }
    uploader.finish();
    images_.merge(added);
}

VkSampler HardwareTextures::samplerFor(std::uint32_t flags) {
    using namespace shader;
    Owned<VkSampler>& sampler = samplers_[flags];
    if (sampler) return sampler.get();
    const auto wrap = [&](std::uint32_t mirrored, std::uint32_t clamped) {
        if (flagged(flags, clamped)) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        return flagged(flags, mirrored) ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    };
    const VkFilter filter = flagged(flags, kMapNearest) ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .addressModeU = wrap(kMapMirrorU, kMapClampU),
                                   .addressModeV = wrap(kMapMirrorV, kMapClampV),
                                   .maxLod = VK_LOD_CLAMP_NONE};
    sampler = device_.make(vkCreateSampler, vkDestroySampler, info, "make a sampler");
    return sampler.get();
}

}  // namespace raywalk
