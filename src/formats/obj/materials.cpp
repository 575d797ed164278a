// What MTL's statements mean, as exporters really use them.
#include <algorithm>
#include <array>

#include "formats/obj/mtl.h"

namespace raywalk::obj {
namespace {

float maxComponent(vec3 color) {
    return std::max({color.r, color.g, color.b});
}

float saturate(float value) {
    return std::clamp(value, 0.0f, 1.0f);
}

// Blender writes its normal maps as map_Bump. Theirs is the blue of (0.5, 0.5, 1), where heights are grey.
bool looksLikeNormalMap(const Image8& image) {
    glm::dvec3 sum(0);
    const std::size_t step = image.pixels.size() / 1000 + 1;
    for (std::size_t index = 0; index < image.pixels.size(); index += step) sum += glm::dvec3(image.pixels[index]);
    return sum.b > 1.4 * std::max(sum.r, sum.g) && std::abs(sum.r - sum.g) < 0.2 * sum.b;
}

std::uint8_t redAt(const TextureImage* image, Size size, int x, int y) {
    if (image == nullptr || image->ldr.empty()) return 255;
    const Image8& ldr = image->ldr;
    return ldr.at(x * ldr.size.width / size.width, y * ldr.size.height / size.height).r;
}

// Some files give the fraction that is absorbed. A dark grey glass is far rarer than that.
vec3 glassTint(const MtlMaterial& stated) {
    const vec3 filter = glm::min(stated.filter.value_or(vec3(1)), 1.0f);
    return filter == vec3(filter.r) && filter.r < 0.5f ? 1.0f - filter : filter;
}

bool isGlass(const MtlMaterial& stated, const Material& material) {
    const float model = stated.illumination.value_or(2);
    if (model == 6 || model == 7) return true;
    if (model != 4 && model != 9) return false;
    // Maya writes 4 for everything, with Ni 1.
    const bool hasNoPaint = maxComponent(material.color) < 0.2f && stated.ior.value_or(1) > 1 && stated.filter;
    return material.opacity < 1 || hasNoPaint;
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
}

// A map is multiplied by its colour, which exporters leave black or leave out when there is a map.
vec3 colorUnderMap(const std::optional<vec3>& color, bool hasMap, vec3 fallback) {
    if (hasMap && color.value_or(vec3(0)) == vec3(0)) return vec3(1);
    return color.value_or(fallback);
}

class MaterialConverter {
public:
    MaterialConverter(const std::filesystem::path& modelFile, TextureCache& textures, LoadedScene& report)
        : modelFile_(modelFile), textures_(textures), report_(report) {}

    Material convert(MtlMaterial& stated) {
        // A material whose image is missing should not turn black for it.
        const bool hasColorMap = stated.maps.contains(MtlRole::Diffuse);
        std::erase_if(stated.maps, [](const auto& entry) { return !entry.second.map.image; });
        if (maxComponent(stated.diffuse.value_or(vec3(0))) > 2) {
            report_.warnings.push_back(located(stated.where, "Kd is far above 1, and is taken as levels up to 255"));
            *stated.diffuse /= 255;
        }
        Material material{.name = stated.name};
        material.color = colorUnderMap(stated.diffuse, hasColorMap, material.color);
        material.emission = colorUnderMap(stated.emission, stated.maps.contains(MtlRole::Emission), vec3(0));
        if (stated.ior.value_or(0) > 0) material.ior = std::clamp(*stated.ior, 0.01f, 100.0f);
        material.opacity = opacityOf(stated);
        if (stated.roughness || stated.metallic || stated.maps.contains(MtlRole::Roughness) ||
            stated.maps.contains(MtlRole::Metallic)) {
            material.kind = MaterialKind::Pbr;
            setPbrSurface(stated, material.pbr);
        } else {
            setClassicSurface(stated, material.classic);
        }
        if (isGlass(stated, material)) makeGlass(stated, material);
        addMaps(stated, material);
        if (material.opacity < 1) material.alphaMode = AlphaMode::Blend;
        return material;
    }

private:
    float opacityOf(const MtlMaterial& stated) {
        if (stated.dissolve) return saturate(*stated.dissolve);
        if (stated.transparency.value_or(0) < 1) return saturate(1 - stated.transparency.value_or(0));
        if (stated.illumination.value_or(2) < 4) {
            report_.warnings.push_back(located(
                stated.where, "Tr 1 is taken as opaque, as old exporters meant it; write d 0 to hide the surface"));
        }
        return 1;
    }

    bool hasAlpha(const TextureImage& image) {
        const auto [entry, isNew] = alphaUse_.try_emplace(&image);
        if (isNew) entry->second = std::ranges::any_of(image.ldr.pixels, [](Rgba8 pixel) { return pixel.a < 255; });
        return entry->second;
    }

    void addMaps(const MtlMaterial& stated, Material& material) {
        const auto mapFor = [&](MtlRole role) {
            const auto entry = stated.maps.find(role);
            return entry == stated.maps.end() ? nullptr : &entry->second.map;
        };
        const auto add = [&](const TextureMap* source, MapRole role, bool srgb) {
            if (source == nullptr) return;
            TextureMap& map = material.maps.emplace_back(*source);
            map.role = role;
            map.srgb = srgb;
        };
        const TextureMap* const color = mapFor(MtlRole::Diffuse);
        const TextureMap* const dissolve = mapFor(MtlRole::Dissolve);
        const TextureMap* const bump = mapFor(MtlRole::Bump);
        const bool colorCutsOut = color != nullptr && hasAlpha(*color->image);
        add(color, MapRole::Color, true);
        if (!colorCutsOut || dissolve == nullptr || dissolve->image != color->image)
            add(dissolve, MapRole::Opacity, false);
        if (colorCutsOut || dissolve != nullptr) material.alphaMode = AlphaMode::Mask;
        add(mapFor(MtlRole::Emission), MapRole::Emission, true);
        if (const TextureMap* const normal = mapFor(MtlRole::Normal)) {
            add(normal, MapRole::Normal, false);
        } else if (bump != nullptr) {
            add(bump, looksLikeNormalMap(bump->image->ldr) ? MapRole::Normal : MapRole::Bump, false);
        }
        const bool isPbr = material.kind == MaterialKind::Pbr;
        add(mapFor(MtlRole::Specular), isPbr ? MapRole::SpecularColor : MapRole::Highlight, true);

        const TextureMap* const roughness = mapFor(MtlRole::Roughness);
        const TextureMap* const metallic = mapFor(MtlRole::Metallic);
        if (roughness == nullptr && metallic == nullptr) return;
        add(roughness != nullptr ? roughness : metallic, MapRole::MetalRoughness, false);
        material.maps.back().image = packed(roughness != nullptr ? roughness->image.get() : nullptr,
                                            metallic != nullptr ? metallic->image.get() : nullptr, stated.where);
    }

    // Two grey images as the green and blue of one.
    TextureCache::Handle packed(const TextureImage* roughness, const TextureImage* metallic, const Location& where) {
        TextureCache::Handle& handle = packedImages_[{roughness, metallic}];
        if (handle) return handle;
        Size size{1, 1};
        for (const TextureImage* image : {roughness, metallic}) {
            if (image != nullptr && image->ldr.size.area() > size.area()) size = image->ldr.size;
        }
        const TextureRequest request{modelFile_, where, int(packedImages_.size() - 1)};
        handle = textures_.derive(request, std::array{roughness, metallic}, size, [&] {
            Image8 both(size);
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x) {
                    both.at(x, y) = Rgba8(255, redAt(roughness, size, x, y), redAt(metallic, size, x, y), 255);
                }
            }
            return both;
        });
        return handle;
    }

    const std::filesystem::path& modelFile_;
    TextureCache& textures_;
    LoadedScene& report_;
    std::map<const TextureImage*, bool> alphaUse_;
    std::map<std::pair<const TextureImage*, const TextureImage*>, TextureCache::Handle> packedImages_;
};

}  // namespace

std::vector<Material> convertMaterials(std::vector<MtlMaterial> stated, const std::filesystem::path& modelFile,
                                       TextureCache& textures, LoadedScene& report) {
    std::vector<TextureRequest> requests;
    for (const MtlMaterial& material : stated) {
        for (const auto& [role, map] : material.maps) requests.push_back(map.request);
    }
    const std::vector<TextureCache::Handle> images = textures.load(requests, report);
    auto image = images.begin();
    MaterialConverter converter(modelFile, textures, report);
    std::vector<Material> materials;
    for (MtlMaterial& material : stated) {
        for (auto& [role, map] : material.maps) map.map.image = *image++;
        materials.push_back(converter.convert(material));
    }
    return materials;
}

}  // namespace raywalk::obj
