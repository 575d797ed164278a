#include "formats/gltf/glossiness.h"

#include <algorithm>
#include <array>

#include "core/hash.h"

namespace raywalk::gltf {
namespace {

Image8 roughnessImage(const Image8& specularGlossiness, float factor) {
    Image8 image = specularGlossiness;
    for (Rgba8& pixel : image.pixels) pixel = Rgba8(255, std::lround(255 - factor * float(pixel.a)), 255, 255);
    return image;
}

}  // namespace

void GlossinessConverter::addRoughnessMap(Material& material) {
    const auto specular = std::ranges::find(material.maps, MapRole::SpecularColor, &TextureMap::role);
    if (specular == material.maps.end()) return;
    const TextureImage* source = specular->image.get();
    if (std::ranges::all_of(source->ldr.pixels, [](Rgba8 pixel) { return pixel.a == 255; })) return;

    const float factor = 1 - material.pbr.roughness;
    TextureCache::Handle& image = images_[{source, factor}];
    if (!image) {
        const TextureRequest request{.file = file_,
                                     .namedAt = {file_},
                                     .embeddedIndex = firstIndex_ + int(images_.size()) - 1,
                                     .embeddedDigest = hashValues(&factor, 1, 0)};
        image = textures_.derive(request, std::array{source}, source->ldr.size,
                                 [&] { return roughnessImage(source->ldr, factor); });
    }
    TextureMap map = *specular;
    map.role = MapRole::MetalRoughness;
    map.image = image;
    map.srgb = false;
    material.maps.push_back(std::move(map));
    material.pbr.roughness = 1;
}

}  // namespace raywalk::gltf
