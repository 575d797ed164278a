#include "formats/obj/map_images.h"

#include <array>
#include <cmath>

#include "core/hash.h"
#include "core/limits.h"
#include "image/levels.h"

namespace raywalk::obj {
namespace {

float channelAt(const TextureImage* image, MapChannel channel, Size grid, int x, int y) {
    if (image == nullptr) return 1;
    const Size size = image->size();
    const vec4 value =
        image->value(std::size_t(y * size.height / grid.height) * size.width + x * size.width / grid.width);
    if (channel == MapChannel::InverseRed) return 1 - value.r;
    return channel == MapChannel::Luminance ? glm::dot(vec3(value), kLuminanceWeights) : value[int(channel)];
}

template <typename Level, typename Sources>
Image<glm::vec<4, Level>> gatherLevels(const Sources& sources, Size size) {
    constexpr Level kWhite = std::numeric_limits<Level>::max();
    Image<glm::vec<4, Level>> levels(size, glm::vec<4, Level>(kWhite));
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            for (int i = 0; i < 3; ++i) {
                const float value = channelAt(sources[i].first, sources[i].second, size, x, y);
                levels.at(x, y)[i] = Level(std::lrint(std::clamp(value, 0.0f, 1.0f) * kWhite));
            }
        }
    }
    return levels;
}

// Partial cover is a soft edge while it is rare, and nowhere five texels across.
bool hasOnlySoftEdges(const TextureImage& image, MapChannel channel) {
    const Size size = image.size();
    const auto isPartial = [&](int x, int y) {
        const float cover =
            channelAt(&image, channel, size, (x + 2 * size.width) % size.width, (y + 2 * size.height) % size.height);
        return cover > 0.005f && cover < 0.995f;
    };
    std::size_t partial = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (!isPartial(x, y)) continue;
            ++partial;
            if (isPartial(x - 2, y) && isPartial(x + 2, y) && isPartial(x, y - 2) && isPartial(x, y + 2)) return false;
        }
    }
    return partial <= size.area() / 10;
}

}  // namespace

bool looksLikeNormalMap(const TextureImage& image) {
    glm::dvec3 sum(0);
    const std::size_t count = image.size().area();
    for (std::size_t index = 0; index < count; index += count / 1000 + 1) sum += glm::dvec3(image.value(index));
    return sum.b > 1.4 * std::max(sum.r, sum.g) && std::abs(sum.r - sum.g) < 0.2 * sum.b;
}

bool MapImages::hasAlpha(const TextureImage& image) {
    const auto [entry, isNew] = alphaUse_.try_emplace(&image);
    if (isNew) entry->second = image.hasAlpha();
    return entry->second;
}

bool MapImages::isCutout(const TextureImage& image) {
    const auto [entry, isNew] = cutouts_.try_emplace(&image);
    if (isNew) entry->second = hasOnlySoftEdges(image, hasAlpha(image) ? MapChannel::Alpha : MapChannel::Red);
    return entry->second;
}

TextureCache::Handle MapImages::chosenChannel(const MtlMap& map) {
    const TextureCache::Handle& image = map.map.image;
    if (!map.channel || (map.channel == MapChannel::Red && !hasAlpha(*image))) return image;
    const Source source{image.get(), *map.channel};
    TextureCache::Handle& grey = greyImages_[{source, source, source}];
    // Saved scenes name packed images by their index, so grey images are numbered apart from them.
    const auto index = int(limits::kMaterials + greyImages_.size() - 1);
    if (!grey) grey = gathered({source, source, source}, index, map.request.namedAt);
    return grey;
}

TextureCache::Handle MapImages::packed(const MtlMap* roughness, const MtlMap* metallic, const Location& where) {
    const auto sourceOf = [](const MtlMap* map) {
        return map == nullptr ? Source() : Source(map->map.image.get(), map->channel.value_or(MapChannel::Red));
    };
    const Sources sources{Source(), sourceOf(roughness), sourceOf(metallic)};
    TextureCache::Handle& both = packedImages_[sources];
    if (!both) both = gathered(sources, int(packedImages_.size() - 1), where);
    return both;
}

TextureCache::Handle MapImages::gathered(const Sources& sources, int index, const Location& where) {
    Size size{1, 1};
    bool isDeep = false;
    for (const auto& [image, channel] : sources) {
        if (image == nullptr) continue;
        if (image->size().area() > size.area()) size = image->size();
        isDeep = isDeep || image->isDeep();
    }
    const std::array images{sources[0].first, sources[1].first, sources[2].first};
    const std::array channels{sources[0].second, sources[1].second, sources[2].second};
    const TextureRequest request{.file = modelFile_,
                                 .namedAt = where,
                                 .embeddedIndex = firstIndex_ + index,
                                 .embeddedDigest = hashValues(channels.data(), channels.size(), 0)};
    return textures_.derive(request, images, size, [&]() -> StoredImage {
        if (isDeep) return storedLevels(gatherLevels<std::uint16_t>(sources, size));
        return gatherLevels<std::uint8_t>(sources, size);
    });
}

}  // namespace raywalk::obj
