#include "library/materials.h"

#include <algorithm>

#include "image/srgb.h"

namespace raywalk::api {
namespace {

struct FractionField {
    const char* name;
    float Material::* given;
    float PbrSurface::* own;
};

constexpr auto kFractionFields = std::to_array<FractionField>({
    {"metallic", &Material::metallic, &PbrSurface::metallic},
    {"roughness", &Material::roughness, &PbrSurface::roughness},
    {"transmission", &Material::transmission, &PbrSurface::transmission},
    {"specular", &Material::specular, &PbrSurface::specular},
    {"clearcoat", &Material::clearcoat, &PbrSurface::clearcoat},
    {"clearcoat_roughness", &Material::clearcoatRoughness, &PbrSurface::clearcoatRoughness},
    {"sheen_roughness", &Material::sheenRoughness, &PbrSurface::sheenRoughness},
    {"anisotropy", &Material::anisotropy, &PbrSurface::anisotropy},
    {"iridescence", &Material::iridescence, &PbrSurface::iridescence},
    {"diffuse_transmission", &Material::diffuseTransmission, &PbrSurface::diffuseTransmission},
});

float checkedFraction(float fraction, std::string_view name) {
    library::require(fraction >= 0 && fraction <= 1,
                     fmt::format("{} is {}; expected a number from 0 to 1", name, fraction));
    return fraction;
}

vec3 checkedColor(const Vec3& numbers, std::string_view name) {
    const vec3 color = library::vectorOf(numbers, name);
    library::require(glm::min(color, 0.0f) == vec3(0), fmt::format("{} cannot be negative", name));
    return color;
}

// That channel in all four, as bytes. A scene file has no floats for alpha.
std::shared_ptr<const TextureImage> spreadChannel(const TextureImage& image, int channel) {
    TextureImage spread{.ldr = Image8(image.size())};
    for (std::size_t pixel = 0; pixel < spread.ldr.pixels.size(); ++pixel)
        spread.ldr.pixels[pixel] = Rgba8(std::uint8_t(std::lround(255 * std::min(image.value(pixel)[channel], 1.0f))));
    return std::make_shared<const TextureImage>(std::move(spread));
}

void addGivenMap(raywalk::Material& material, const std::string& key, const ImageState& image) {
    const auto* const known = std::ranges::find(kMapRoleKeys, key);
    library::require(known != kMapRoleKeys.end(), fmt::format("there is no map \"{}\"", key));
    const auto role = MapRole(known - kMapRoleKeys.begin());
    std::shared_ptr<const TextureImage> texture = image.texture;
    const bool isFloats = texture->ldr.empty();
    if (isFloats && role == MapRole::Color)
        library::requireLinearColors({&texture->hdr.pixels[0].x, 3 * texture->hdr.pixels.size()}, "color_map");
    const bool readsAlpha =
        role == MapRole::Specular || role == MapRole::SheenRoughness || role == MapRole::DiffuseTransmission;
    if (readsAlpha && (isFloats || image.channels < 4)) texture = spreadChannel(*texture, image.channels < 4 ? 0 : 3);
    if (!texture->alpha.empty() && role == MapRole::Opacity) texture = spreadChannel(*texture, 3);
    if (!texture->alpha.empty() && role == MapRole::Color) {
        material.maps.push_back({.role = MapRole::Opacity, .image = spreadChannel(*texture, 3)});
        texture = std::make_shared<const TextureImage>(TextureImage{.hdr = texture->hdr});
    }
    std::erase_if(material.maps, [&](const TextureMap& map) { return map.role == role; });
    material.maps.push_back({.role = role, .image = texture, .srgb = !isFloats && holdsColors(role)});
}

// A mask where every pixel is either there or not, which ground truth and one's own rays then follow exactly.
AlphaMode alphaModeOf(const raywalk::Material& material) {
    if (material.opacity < 1) return AlphaMode::Blend;
    AlphaMode mode = AlphaMode::Opaque;
    for (const TextureMap& map : material.maps) {
        if (map.role != MapRole::Color && map.role != MapRole::Opacity) continue;
        const bool hasAlpha = map.image->hasAlpha();
        if (!hasAlpha && map.role == MapRole::Color) continue;
        mode = AlphaMode::Mask;
        for (std::size_t pixel = 0; pixel < map.image->size().area(); ++pixel) {
            const float alpha = map.image->value(pixel)[hasAlpha ? 3 : 0];
            if (alpha > 0 && alpha < 1) return AlphaMode::Blend;
        }
    }
    return mode;
}

}  // namespace

float linearFromSrgb(float encoded) {
    return raywalk::linearFromSrgb(encoded);
}

raywalk::Material materialOf(const Material& material) {
    library::require(material.ior >= 1 && material.ior <= 100,
                     fmt::format("ior is {}; expected a number from 1 to 100", material.ior));
    library::requireLinearColors(material.color, "color");
    raywalk::Material own{.name = material.name,
                          .kind = MaterialKind::Pbr,
                          .color = checkedColor(material.color, "color"),
                          .emission = checkedColor(material.emission, "emission"),
                          .ior = material.ior,
                          .opacity = checkedFraction(material.opacity, "opacity"),
                          .pbr = {.specularColor = checkedColor(material.specularColor, "specular_color"),
                                  .unlit = material.unlit,
                                  .sheenColor = checkedColor(material.sheenColor, "sheen_color")}};
    for (const FractionField& field : kFractionFields)
        own.pbr.*field.own = checkedFraction(material.*field.given, field.name);
    for (const auto& [key, image] : material.maps) addGivenMap(own, key, ImageState::of(image));
    std::ranges::sort(own.maps, {}, &TextureMap::role);
    own.alphaMode = alphaModeOf(own);
    return own;
}

Material fieldsOf(const raywalk::Material& material) {
    Material fields{.color = library::arrayOf(material.color),
                    .ior = material.ior,
                    .emission = library::arrayOf(material.emission),
                    .name = material.name,
                    .opacity = material.opacity,
                    .specularColor = library::arrayOf(material.pbr.specularColor),
                    .sheenColor = library::arrayOf(material.pbr.sheenColor),
                    .unlit = material.pbr.unlit};
    for (const FractionField& field : kFractionFields) fields.*field.given = material.pbr.*field.own;
    for (const TextureMap& map : material.maps) {
        if (map.image) fields.maps.emplace(kMapRoleKeys.at(std::size_t(map.role)), ImageState::imageOf(map.image));
    }
    return fields;
}

}  // namespace raywalk::api
