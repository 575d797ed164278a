#pragma once

#include <array>

#include "formats/obj/mtl.h"

namespace raywalk::obj {

// Blender writes its normal maps as map_Bump. Theirs is the blue of (0.5, 0.5, 1), where heights are grey.
[[nodiscard]] bool looksLikeNormalMap(const TextureImage& image);

// What an image is like as cover, and the images that are made of others' channels. Each is worked out once.
class MapImages {
public:
    MapImages(const std::filesystem::path& modelFile, TextureCache& textures, int firstIndex)
        : modelFile_(modelFile), textures_(textures), firstIndex_(firstIndex) {}

    [[nodiscard]] bool hasAlpha(const TextureImage& image);
    // Whether its cover is all or nothing, but for soft edges.
    [[nodiscard]] bool isCutout(const TextureImage& image);

    // The map's image; or, if it names a channel, that channel as a grey image.
    [[nodiscard]] TextureCache::Handle chosenChannel(const MtlMap& map);
    // Two maps of one value, of which one may be null, as the green and blue of one image.
    [[nodiscard]] TextureCache::Handle packed(const MtlMap* roughness, const MtlMap* metallic, const Location& where);

private:
    using Source = std::pair<const TextureImage*, MapChannel>;  // White if null.
    using Sources = std::array<Source, 3>;                      // Of red, green and blue.

    [[nodiscard]] TextureCache::Handle gathered(const Sources& sources, int index, const Location& where);

    const std::filesystem::path& modelFile_;
    TextureCache& textures_;
    int firstIndex_;
    std::map<const TextureImage*, bool> alphaUse_, cutouts_;
    std::map<Sources, TextureCache::Handle> packedImages_, greyImages_;
};

}  // namespace raywalk::obj
