#pragma once

#include <map>
#include <set>
#include <span>

#include "pack/packed_scene.h"
#include "scene/material.h"
#include "scene/texture.h"

namespace raywalk {

// How an image becomes texels. Color and Light are for HDR images: one is divided by its alpha, and one may pass 1.
enum class TexelUse { Linear, Srgb, Color, Light, Opacity, Normals, Heights, Sky, SrgbSky };

struct TexelKey {
    std::shared_ptr<const TextureImage> image;
    TexelUse use = TexelUse::Linear;

    auto operator<=>(const TexelKey&) const = default;
};

struct MipChain {
    Size size;
    std::vector<std::uint32_t> starts;  // Of each level, among the texels.
    Range texels;
    float scale = 1;             // What a sky's texels are multiplied by.
    std::uint32_t mapFlags = 0;  // The flags of a MapRecord that say what the texels hold.

    [[nodiscard]] Size levelSize(std::size_t level) const {
        return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
    }
    [[nodiscard]] std::uint32_t packedSize() const { return std::uint32_t(size.width | size.height << 16); }
};

[[nodiscard]] TexelKey texelKeyOf(const TextureMap& map);

// Keeps images, with their mip levels, among a scene's texels.
class TexelStore {
public:
    // Adds the images that are missing. Images that are no longer wanted go when another comes.
    void require(PackedScene& packed, std::span<const TexelKey> keys);
    [[nodiscard]] const MipChain& find(const TexelKey& key) const { return chains_.at(key); }

private:
    void freeAllBut(PackedScene& packed, const std::set<TexelKey>& kept);
    std::map<TexelKey, MipChain> chains_;
};

}  // namespace raywalk
