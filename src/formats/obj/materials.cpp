// What MTL's statements mean, as exporters really use them.
#include <algorithm>

#include "core/limits.h"
#include "formats/obj/map_images.h"
#include "formats/obj/mtl.h"
#include "formats/obj/udim.h"

namespace raywalk::obj {
namespace {

float maxComponent(vec3 color) {
    return std::max({color.r, color.g, color.b});
}

float saturate(float value) {
    return std::clamp(value, 0.0f, 1.0f);
}

// Some files give the fraction that is absorbed. A dark grey glass is far rarer than that.
vec3 glassTint(const MtlMaterial& stated) {
    const vec3 filter = glm::min(stated.filter.value_or(vec3(1)), 1.0f);
    return filter == vec3(filter.r) && filter.r < 0.5f ? 1.0f - filter : filter;
}

bool isGlass(const MtlMaterial& stated, const Material& material) {
    const float model = stated.illumination.value_or(2);
    if (model == 6 || model == 7) return true;
    if (model != 4 && (model != 9 || material.opacity < 1)) return false;
    // Maya writes 4 for everything, with Ni 1.
    const bool hasNoPaint = maxComponent(material.color) < 0.2f && stated.ior.value_or(1) > 1 && stated.filter;
    return material.opacity < 1 || hasNoPaint;
}

// Blender writes Transmission as Tf. Other exporters write a Tf of 1 for what is opaque, along with illum 4 or Ni 1.
float pbrTransmission(const MtlMaterial& stated) {
    const bool isFiller = stated.illumination == 4 || stated.ior == 1;
    if (!stated.filter || (isFiller && !stated.fromBlender)) return 0;
    return saturate(glm::dot(*stated.filter, vec3(1)) / 3);
}

bool isPbr(const MtlMaterial& stated) {
    return stated.roughness || stated.metallic || stated.maps.contains(MtlRole::Roughness) ||
           stated.maps.contains(MtlRole::Metallic);
}

// Without its PBR extensions, Blender writes Metallic as Ka with illum 3, or 6 if Alpha is below 1, and Roughness as
// Ns.
void restateBlenderInputs(MtlMaterial& stated) {
    const bool hasAlpha = stated.dissolve.value_or(1) < 1 || stated.maps.contains(MtlRole::Dissolve);
    if (stated.illumination == 3 || (stated.illumination == 6 && hasAlpha)) {
        if (!stated.metallic && stated.ambient.value_or(vec3(0)).r > 0) stated.metallic = stated.ambient->r;
        if (isPbr(stated)) stated.illumination = 2;
    }
    if (isPbr(stated) && !stated.roughness && stated.shininess)
        stated.roughness = 1 - std::sqrt(saturate(*stated.shininess / 1000));
}

void makeGlass(const MtlMaterial& stated, Material& material) {
    const float paint = material.opacity < 1 ? material.opacity : 0;
    material.opacity = 1;
    if (material.kind == MaterialKind::Pbr) {
        material.pbr.transmission = 1 - paint;
        if (stated.filter) material.color = glassTint(stated);
        return;
    }
    ClassicSurface& surface = material.classic;
    surface.diffuseWeight = surface.ambientWeight = paint;
    surface.transmit = glassTint(stated) * (1 - paint);
    surface.mirror = vec3(1);
    surface.fresnel = Fresnel::Exact;
}

void setClassicSurface(const MtlMaterial& stated, ClassicSurface& surface) {
    const float model = stated.illumination.value_or(2);
    const vec3 specular = stated.specular.value_or(vec3(stated.maps.contains(MtlRole::Specular) ? 1 : 0));
    // An exponent of 0 would spread the highlight over everything.
    if (model >= 2 && stated.shininess.value_or(1) >= 1) {
        surface.highlight = specular;
        surface.shininess = stated.shininess.value_or(surface.shininess);
    }
    if (model == 3 || model == 5 || model == 8) surface.mirror = glm::min(specular, 1.0f);
}

void setPbrSurface(const MtlMaterial& stated, PbrSurface& surface) {
    surface.roughness = stated.maps.contains(MtlRole::Roughness) ? 1 : saturate(stated.roughness.value_or(0.5f));
    surface.metallic = stated.maps.contains(MtlRole::Metallic) ? 1 : saturate(stated.metallic.value_or(0));
    surface.clearcoat = saturate(stated.clearcoat.value_or(0));
    surface.clearcoatRoughness = saturate(stated.clearcoatRoughness.value_or(0));
    // Blender's Specular of 0.5 is the usual reflectance.
    const float absent = stated.maps.contains(MtlRole::Specular) ? 1 : 0.5f;
    if (stated.fromBlender) surface.specularColor = 2.0f * glm::min(stated.specular.value_or(vec3(absent)), 1.0f);
}

// A map is multiplied by its colour, which exporters leave black or leave out when there is a map.
vec3 colorUnderMap(const std::optional<vec3>& color, bool hasMap, vec3 fallback) {
    if (hasMap && color.value_or(vec3(0)) == vec3(0)) return vec3(1);
    return color.value_or(fallback);
}

class MaterialConverter {
public:
    MaterialConverter(MapImages images, LoadedScene& report) : images_(std::move(images)), report_(report) {}

    Material convert(MtlMaterial& stated) {
        // A material whose image is missing should not turn black for it.
        const bool hasColorMap = stated.maps.contains(MtlRole::Diffuse);
        const auto isLost = [&](MtlRole role) { return mapFor(stated, role) && !mapFor(stated, role)->map.image; };
        if (isLost(MtlRole::Emission)) stated.emission.reset();  // The map said which small part glows.
        if (isLost(MtlRole::Metallic)) stated.metallic = 0;
        if (isLost(MtlRole::Dissolve) && stated.dissolve == 0) stated.dissolve = 1;
        std::erase_if(stated.maps, [](const auto& entry) { return !entry.second.map.image; });
        if (maxComponent(stated.diffuse.value_or(vec3(0))) > 2) {
            report_.warnings.push_back(located(stated.where, "Kd is far above 1, and is taken as levels up to 255"));
            *stated.diffuse /= 255;
        }
        if (stated.fromBlender) restateBlenderInputs(stated);
        Material material{.name = stated.name};
        material.color = colorUnderMap(stated.diffuse, hasColorMap, material.color);
        material.emission = colorUnderMap(stated.emission, stated.maps.contains(MtlRole::Emission), vec3(0));
        if (stated.ior.value_or(0) > 0) material.ior = std::clamp(*stated.ior, 0.01f, 100.0f);
        material.opacity = opacityOf(stated);
        if (isPbr(stated)) {
            material.kind = MaterialKind::Pbr;
            setPbrSurface(stated, material.pbr);
        } else {
            setClassicSurface(stated, material.classic);
        }
        if (isGlass(stated, material)) {
            makeGlass(stated, material);
        } else if (isPbr(stated)) {
            material.pbr.transmission = pbrTransmission(stated);
        }
        addMaps(stated, material);
        if (material.opacity < 1) material.alphaMode = AlphaMode::Blend;
        return material;
    }

private:
    float opacityOf(const MtlMaterial& stated) {
        if (stated.dissolve == 0 && stated.maps.contains(MtlRole::Dissolve))
            return 1;  // As a black colour under its map.
        if (stated.dissolve) return saturate(*stated.dissolve);
        if (stated.transparency.value_or(0) < 1) return saturate(1 - stated.transparency.value_or(0));
        if (stated.illumination.value_or(2) < 4) {
            report_.warnings.push_back(located(
                stated.where, "Tr 1 is taken as opaque, as old exporters meant it; write d 0 to hide the surface"));
        }
        return 1;
    }

    static const MtlMap* mapFor(const MtlMaterial& stated, MtlRole role) {
        const auto entry = stated.maps.find(role);
        return entry == stated.maps.end() ? nullptr : &entry->second;
    }

    // `image` takes the place of the map's own.
    static void addMap(Material& material, const MtlMap* source, MapRole role, const TextureCache::Handle& image = {}) {
        if (source == nullptr) return;
        TextureMap& map = material.maps.emplace_back(source->map);
        map.role = role;
        map.srgb = role == MapRole::Color || role == MapRole::Emission || role == MapRole::Highlight ||
                   role == MapRole::SpecularColor;
        if (image) map.image = image;
    }

    void addColorAndCover(const MtlMaterial& stated, Material& material) {
        const MtlMap* const color = mapFor(stated, MtlRole::Diffuse);
        const MtlMap* const dissolve = mapFor(stated, MtlRole::Dissolve);
        addMap(material, color, MapRole::Color);
        const bool colorHasAlpha = color != nullptr && images_.hasAlpha(*color->map.image);
        if (colorHasAlpha) material.alphaMode = AlphaMode::Mask;
        if (dissolve == nullptr) return;
        const bool isColorsAlpha = colorHasAlpha && dissolve->map.image == color->map.image &&
                                   dissolve->channel.value_or(MapChannel::Alpha) == MapChannel::Alpha;
        const TextureCache::Handle cover = isColorsAlpha ? color->map.image : images_.chosenChannel(*dissolve);
        if (!isColorsAlpha) addMap(material, dissolve, MapRole::Opacity, cover);
        material.alphaMode = images_.isCutout(*cover) ? AlphaMode::Mask : AlphaMode::Blend;
    }

    void addRelief(const MtlMaterial& stated, Material& material) {
        const MtlMap* const bump = mapFor(stated, MtlRole::Bump);
        if (const MtlMap* const normal = mapFor(stated, MtlRole::Normal))
            return addMap(material, normal, MapRole::Normal);
        if (bump == nullptr) return;
        // Luminance is the default for heights, which some exporters state for any image.
        const bool mayBeNormals = bump->channel.value_or(MapChannel::Luminance) == MapChannel::Luminance;
        if (mayBeNormals && looksLikeNormalMap(*bump->map.image)) return addMap(material, bump, MapRole::Normal);
        addMap(material, bump, MapRole::Bump, images_.chosenChannel(*bump));
    }

    void addMaps(const MtlMaterial& stated, Material& material) {
        addColorAndCover(stated, material);
        addMap(material, mapFor(stated, MtlRole::Emission), MapRole::Emission);
        addMap(material, mapFor(stated, MtlRole::Occlusion), MapRole::Occlusion);
        addRelief(stated, material);
        if (const MtlMap* const specular = mapFor(stated, MtlRole::Specular)) {
            addMap(material, specular, isPbr(stated) ? MapRole::SpecularColor : MapRole::Highlight);
            if (isPbr(stated) && stated.fromBlender) material.maps.back().srgb = false;  // It is a number there.
        }

        const MtlMap* const roughness = mapFor(stated, MtlRole::Roughness);
        const MtlMap* const metallic = mapFor(stated, MtlRole::Metallic);
        if (roughness == nullptr && metallic == nullptr) return;
        addMap(material, roughness != nullptr ? roughness : metallic, MapRole::MetalRoughness,
               images_.packed(roughness, metallic, stated.where));
    }

    MapImages images_;
    LoadedScene& report_;
};

}  // namespace

std::vector<Material> convertMaterials(std::vector<MtlMaterial> stated, const std::filesystem::path& modelFile,
                                       TextureCache& textures, LoadedScene& report, int firstDerivedIndex) {
    std::vector<TextureRequest> requests;
    for (const MtlMaterial& material : stated) {
        for (const auto& [role, map] : material.maps) {
            if (map.tiles.empty()) requests.push_back(map.request);
        }
    }
    const std::vector<TextureCache::Handle> images = textures.load(requests, report);
    auto image = images.begin();
    MaterialConverter converter(MapImages(modelFile, textures, firstDerivedIndex), report);
    // The atlases' numbers start above the numbers of MapImages.
    UdimAtlases atlases(modelFile, textures, firstDerivedIndex + 2 * int(limits::kMaterials));
    std::vector<Material> materials;
    for (MtlMaterial& material : stated) {
        for (auto& [role, map] : material.maps) {
            if (map.tiles.empty()) {
                map.map.image = *image++;
            } else {
                atlases.apply(map, report);
            }
        }
        materials.push_back(converter.convert(material));
    }
    return materials;
}

}  // namespace raywalk::obj
