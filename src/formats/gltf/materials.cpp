#include "formats/gltf/materials.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/text_reader.h"

namespace raywalk::gltf {
namespace {

constexpr float kPerfectlyReflectingIor = 1000;  // What an index of 0 stands for.

float share(double value) {
    return float(std::clamp(value, 0.0, 1.0));
}

Wrap wrapOf(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::Clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
}

Filter filterOf(const tinygltf::Sampler& sampler) {
    if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) return Filter::Nearest;
    const bool hasNoMips =
        sampler.minFilter == TINYGLTF_TEXTURE_FILTER_NEAREST || sampler.minFilter == TINYGLTF_TEXTURE_FILTER_LINEAR;
    return hasNoMips ? Filter::Bilinear : Filter::Trilinear;
}

class MaterialReader {
public:
    explicit MaterialReader(Document& document) : document_(document) {}

    void add(int index) {
        materials_.push_back({.name = "default", .kind = MaterialKind::Pbr, .color = vec3(1)});
        current().pbr = {.metallic = 1, .roughness = 1, .thinWalled = true};
        if (index < 0) return;
        const tinygltf::Material& source = document_.item(document_.model.materials, index, "material");
        current().name = source.name.empty() ? fmt::format("material {}", index) : source.name;
        readColor(source);
        current().pbr.unlit = source.extensions.contains("KHR_materials_unlit");
        if (current().pbr.unlit) return;
        readSurface(source);
        readLayers(source.extensions);
        readGlass(source.extensions);
    }

    // The images are decoded together, on all cores.
    std::vector<Material> finish(TextureCache& textures, LoadedScene& report) {
        const std::vector<TextureCache::Handle> images = textures.load(requests_, report);
        auto request = requestOfMap_.begin();
        for (Material& material : materials_) {
            for (TextureMap& map : material.maps) map.image = images[*request++];
            std::erase_if(material.maps, [](const TextureMap& map) { return !map.image; });
        }
        return std::move(materials_);
    }

private:
    Material& current() { return materials_.back(); }

    void readColor(const tinygltf::Material& source) {
        const vec4 base = document_.numbers(source.pbrMetallicRoughness.baseColorFactor, vec4(1), "baseColorFactor");
        current().color = glm::max(vec3(base), 0.0f);
        addMap(MapRole::Color, source.pbrMetallicRoughness.baseColorTexture);
        if (source.alphaMode == "OPAQUE") return;
        if (source.alphaMode != "MASK" && source.alphaMode != "BLEND") {
            document_.fail(
                fmt::format("the alpha mode is {}; expected OPAQUE, MASK or BLEND", quote(source.alphaMode)));
        }
        current().alphaMode = source.alphaMode == "MASK" ? AlphaMode::Mask : AlphaMode::Blend;
        current().opacity = share(base.a);
        current().alphaCutoff = document_.number(source.alphaCutoff);
    }

    void readSurface(const tinygltf::Material& source) {
        current().pbr.metallic = share(source.pbrMetallicRoughness.metallicFactor);
        current().pbr.roughness = share(source.pbrMetallicRoughness.roughnessFactor);
        addMap(MapRole::MetalRoughness, source.pbrMetallicRoughness.metallicRoughnessTexture);
        addMap(MapRole::Normal, source.normalTexture, document_.number(source.normalTexture.scale));
        addMap(MapRole::Occlusion, source.occlusionTexture, share(source.occlusionTexture.strength));
        const Extension strength(document_, source.extensions, "KHR_materials_emissive_strength");
        const vec3 glow = document_.numbers(source.emissiveFactor, vec3(0), "emissiveFactor");
        current().emission = glm::max(document_.point(glow * strength["emissiveStrength"].number(1)), 0.0f);
        if (current().emission != vec3(0)) addMap(MapRole::Emission, source.emissiveTexture);
    }

    void readLayers(const tinygltf::ExtensionMap& extensions) {
        PbrSurface& surface = current().pbr;
        const Extension specular(document_, extensions, "KHR_materials_specular");
        surface.specular = share(specular["specularFactor"].number(1));
        surface.specularColor = glm::max(specular["specularColorFactor"].numbers(vec3(1)), 0.0f);
        addMap(MapRole::Specular, specular["specularTexture"]);
        addMap(MapRole::SpecularColor, specular["specularColorTexture"]);

        const Extension coat(document_, extensions, "KHR_materials_clearcoat");
        surface.clearcoat = share(coat["clearcoatFactor"].number(0));
        surface.clearcoatRoughness = share(coat["clearcoatRoughnessFactor"].number(0));
        addMap(MapRole::Clearcoat, coat["clearcoatTexture"]);
        addMap(MapRole::ClearcoatRoughness, coat["clearcoatRoughnessTexture"]);
        if (coat["clearcoatNormalTexture"]) warn("its clear coat's normal map is ignored");
    }

    // A ray tracer measures a volume itself, so the thickness only tells whether there is one.
    void readGlass(const tinygltf::ExtensionMap& extensions) {
        Material& material = current();
        const float ior = Extension(document_, extensions, "KHR_materials_ior")["ior"].number(1.5f);
        material.ior = ior == 0 ? kPerfectlyReflectingIor : std::clamp(ior, 1.0f, kPerfectlyReflectingIor);
        const Extension transmission(document_, extensions, "KHR_materials_transmission");
        material.pbr.transmission = share(transmission["transmissionFactor"].number(0));
        addMap(MapRole::Transmission, transmission["transmissionTexture"]);

        const Extension volume(document_, extensions, "KHR_materials_volume");
        material.pbr.thinWalled = volume["thicknessFactor"].number(0) <= 0;
        if (const float distance = volume["attenuationDistance"].number(0); distance > 0 && !material.pbr.thinWalled) {
            material.attenuationDistance = distance;
            material.attenuationColor = glm::clamp(volume["attenuationColor"].numbers(vec3(1)), 0.0f, 1.0f);
        }
    }

    template <typename TextureInfo>
    void addMap(MapRole role, const TextureInfo& info, float strength = 1) {
        addMap({.role = role, .uvSet = info.texCoord, .strength = strength}, info.index,
               Extension(document_, info.extensions, "KHR_texture_transform"));
    }

    void addMap(MapRole role, const Extension& info) {
        addMap({.role = role, .uvSet = info["texCoord"].index(0)}, info["index"].index(),
               info["extensions"]["KHR_texture_transform"]);
    }

    void addMap(TextureMap map, int textureIndex, const Extension& transform) {
        if (textureIndex < 0) return;
        const tinygltf::Texture& texture = document_.item(document_.model.textures, textureIndex, "texture");
        if (texture.source < 0) return warn(fmt::format("texture {} has no PNG or JPEG image", textureIndex));
        map.uvSet = transform["texCoord"].index(map.uvSet);
        if (map.uvSet > 1) return warn(fmt::format("a map on TEXCOORD_{} is ignored; there are two sets", map.uvSet));
        map.srgb = map.role == MapRole::Color || map.role == MapRole::Emission || map.role == MapRole::SpecularColor;
        map.offset = transform["offset"].numbers(vec2(0));
        map.scale = transform["scale"].numbers(vec2(1));
        map.rotationRadians = transform["rotation"].number(0);
        if (texture.sampler >= 0) {
            const tinygltf::Sampler& sampler = document_.item(document_.model.samplers, texture.sampler, "sampler");
            map.wrapU = wrapOf(sampler.wrapS);
            map.wrapV = wrapOf(sampler.wrapT);
            map.filter = filterOf(sampler);
        }
        const auto [request, isNew] = requestOfImage_.try_emplace(texture.source, requests_.size());
        if (isNew) requests_.push_back(document_.image(texture.source));
        requestOfMap_.push_back(request->second);
        current().maps.push_back(std::move(map));
    }

    void warn(std::string_view message) { document_.warn(fmt::format("{}: {}", quote(current().name), message)); }

    Document& document_;
    std::vector<Material> materials_;
    std::vector<TextureRequest> requests_;
    std::map<int, std::size_t> requestOfImage_;
    std::vector<std::size_t> requestOfMap_;  // For all the materials' maps in turn.
};

}  // namespace

std::vector<Material> readMaterials(Document& document, std::span<const int> indices, TextureCache& textures,
                                    LoadedScene& report) {
    MaterialReader reader(document);
    for (const int index : indices) reader.add(index);
    return reader.finish(textures, report);
}

bool isSingleSided(const Document& document, int index, const Material& material) {
    if (material.pbr.transmission > 0 && !material.pbr.thinWalled) return false;
    return index < 0 || !document.model.materials[index].doubleSided;
}

}  // namespace raywalk::gltf
