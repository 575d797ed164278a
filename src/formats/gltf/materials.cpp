#include "formats/gltf/materials.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <set>

#include "formats/text/text_reader.h"

namespace raywalk::gltf {
namespace {

constexpr float kPerfectlyReflectingIor = 1000;  // What an index of 0 stands for.

// OpenGL's codes. Any other is taken as the default.
constexpr double kNearest = 9728;
constexpr double kLinear = 9729;
constexpr double kClampToEdge = 33071;
constexpr double kMirroredRepeat = 33648;

Wrap wrapOf(const Property& mode) {
    if (mode.doubleNumber() == kClampToEdge) return Wrap::Clamp;
    return mode.doubleNumber() == kMirroredRepeat ? Wrap::Mirror : Wrap::Repeat;
}

Filter filterOf(const Property& sampler) {
    if (sampler["magFilter"].doubleNumber() == kNearest) return Filter::Nearest;
    const double minFilter = sampler["minFilter"].doubleNumber();
    return minFilter == kNearest || minFilter == kLinear ? Filter::Bilinear : Filter::Trilinear;
}

// The core image is there for readers without the extensions, and may be a mere placeholder.
int imageOf(const Property& texture) {
    const int core = texture["source"].integer(-1);
    return texture.extension("EXT_texture_webp")["source"].integer(
        texture.extension("KHR_texture_basisu")["source"].integer(core));
}

class MaterialReader {
public:
    MaterialReader(Document& document, std::span<const Clip> clips) : document_(document) {
        for (const Clip& clip : clips) {
            for (const Channel& channel : clip.channels) {
                if (channel.key == "emission") glowInClips_.insert(int(channel.item));
            }
        }
    }

    void add(int index) {
        read_.materials.push_back({.name = "default", .kind = MaterialKind::Pbr, .color = vec3(1)});
        current().pbr = {.metallic = 1, .roughness = 1, .thinWalled = true};
        if (index < 0) return;
        const Property& source = document_.materials[index];
        current().name = source.name().empty() ? fmt::format("material {}", index) : source.name();
        current().pbr.unlit = bool(source.extension("KHR_materials_unlit"));
        const Property glossy = source.extension("KHR_materials_pbrSpecularGlossiness");
        if (glossy && !current().pbr.unlit) {
            readColor(source, glossy["diffuseFactor"], glossy["diffuseTexture"]);
            readSpecularGlossiness(glossy);
            readSurface(source);
            readClearcoat(source.extension("KHR_materials_clearcoat"));
            return;
        }
        const Property pbr = source["pbrMetallicRoughness"];
        readColor(source, pbr["baseColorFactor"], pbr["baseColorTexture"]);
        if (current().pbr.unlit) return;
        readMetalRoughness(pbr);
        readSurface(source);
        readSpecular(source.extension("KHR_materials_specular"));
        readClearcoat(source.extension("KHR_materials_clearcoat"));
        readIor(source.extension("KHR_materials_ior"));
        readTransmission(source.extension("KHR_materials_transmission"));
        readVolume(source.extension("KHR_materials_volume"));
        readSheen(source.extension("KHR_materials_sheen"));
        readAnisotropy(source.extension("KHR_materials_anisotropy"));
        readIridescence(source.extension("KHR_materials_iridescence"));
        readDiffuseTransmission(source.extension("KHR_materials_diffuse_transmission"));
        readVolumeScatter(source.extension("KHR_materials_volume_scatter"));
        current().pbr.dispersion =
            std::max(source.extension("KHR_materials_dispersion")["dispersion"].clampedNumber(0), 0.0f);
    }

    Materials finish() { return std::move(read_); }

private:
    Material& current() { return read_.materials.back(); }

    void readColor(const Property& source, const Property& factor, const Property& texture) {
        const vec4 base = factor.numbers(vec4(1));
        current().color = glm::max(vec3(base), 0.0f);
        addMap(MapRole::Color, texture);

        const std::string_view mode = source["alphaMode"].text("OPAQUE");
        if (mode == "OPAQUE") return;
        if (mode != "MASK" && mode != "BLEND") source["alphaMode"].expected("OPAQUE, MASK or BLEND");
        current().alphaMode = mode == "MASK" ? AlphaMode::Mask : AlphaMode::Blend;
        current().opacity = std::clamp(base.a, 0.0f, 1.0f);
        current().alphaCutoff = source["alphaCutoff"].number(0.5f);
    }

    // KHR_materials_specular's conversion: a dielectric whose F0 is its specular colour.
    void readSpecularGlossiness(const Property& glossy) {
        current().ior = kPerfectlyReflectingIor;
        current().pbr.metallic = 0;
        current().pbr.roughness = 1 - glossy["glossinessFactor"].fraction(1);
        current().pbr.specularColor = glm::clamp(glossy["specularFactor"].numbers(vec3(1)), 0.0f, 1.0f);
        addMap(MapRole::SpecularColor, glossy["specularGlossinessTexture"]);
        read_.withGlossiness.push_back(read_.materials.size() - 1);
    }

    void readMetalRoughness(const Property& pbr) {
        current().pbr.metallic = pbr["metallicFactor"].fraction(1);
        current().pbr.roughness = pbr["roughnessFactor"].fraction(1);
        addMap(MapRole::MetalRoughness, pbr["metallicRoughnessTexture"]);
    }

    void readSurface(const Property& source) {
        addMap(MapRole::Normal, source["normalTexture"], source["normalTexture"]["scale"].number(1));
        addMap(MapRole::Occlusion, source["occlusionTexture"], source["occlusionTexture"]["strength"].fraction(1));

        const float strength = source.extension("KHR_materials_emissive_strength")["emissiveStrength"].clampedNumber(1);
        current().emission = glm::max(document_.point(source["emissiveFactor"].numbers(vec3(0)) * strength), 0.0f);
        if (current().emission != vec3(0) || glowInClips_.contains(read_.materials.size() - 1))
            addMap(MapRole::Emission, source["emissiveTexture"]);
    }

    void readSpecular(const Property& specular) {
        current().pbr.specular = specular["specularFactor"].fraction(1);
        current().pbr.specularColor = glm::max(specular["specularColorFactor"].numbers(vec3(1)), 0.0f);
        addMap(MapRole::Specular, specular["specularTexture"]);
        addMap(MapRole::SpecularColor, specular["specularColorTexture"]);
    }

    void readClearcoat(const Property& coat) {
        current().pbr.clearcoat = coat["clearcoatFactor"].fraction(0);
        current().pbr.clearcoatRoughness = coat["clearcoatRoughnessFactor"].fraction(0);
        addMap(MapRole::Clearcoat, coat["clearcoatTexture"]);
        addMap(MapRole::ClearcoatRoughness, coat["clearcoatRoughnessTexture"]);
        addMap(MapRole::ClearcoatNormal, coat["clearcoatNormalTexture"],
               coat["clearcoatNormalTexture"]["scale"].number(1));
    }

    void readSheen(const Property& sheen) {
        if (!sheen) return;
        current().pbr.sheenColor = glm::clamp(sheen["sheenColorFactor"].numbers(vec3(0)), 0.0f, 1.0f);
        current().pbr.sheenRoughness = sheen["sheenRoughnessFactor"].fraction(0);
        addMap(MapRole::SheenColor, sheen["sheenColorTexture"]);
        addMap(MapRole::SheenRoughness, sheen["sheenRoughnessTexture"]);
    }

    void readAnisotropy(const Property& anisotropy) {
        current().pbr.anisotropy = anisotropy["anisotropyStrength"].fraction(0);
        current().pbr.anisotropyDegrees =
            glm::degrees(std::remainder(anisotropy["anisotropyRotation"].clampedNumber(0), 2 * kPi));
        addMap(MapRole::Anisotropy, anisotropy["anisotropyTexture"]);
    }

    void readIridescence(const Property& film) {
        PbrSurface& pbr = current().pbr;
        pbr.iridescence = film["iridescenceFactor"].fraction(0);
        pbr.iridescenceIor = film["iridescenceIor"].clampedNumber(1.3f);
        pbr.iridescenceMinNanometres = film["iridescenceThicknessMinimum"].clampedNumber(100);
        pbr.iridescenceNanometres = film["iridescenceThicknessMaximum"].clampedNumber(400);
        addMap(MapRole::Iridescence, film["iridescenceTexture"]);
        addMap(MapRole::IridescenceThickness, film["iridescenceThicknessTexture"]);
    }

    void readDiffuseTransmission(const Property& sheet) {
        current().pbr.diffuseTransmission = sheet["diffuseTransmissionFactor"].fraction(0);
        current().pbr.diffuseTransmissionColor =
            glm::clamp(sheet["diffuseTransmissionColorFactor"].numbers(vec3(1)), 0.0f, 1.0f);
        addMap(MapRole::DiffuseTransmission, sheet["diffuseTransmissionTexture"]);
        addMap(MapRole::DiffuseTransmissionColor, sheet["diffuseTransmissionColorTexture"]);
    }

    void readIor(const Property& extension) {
        const float ior = extension["ior"].clampedNumber(1.5f);
        current().ior = ior == 0 ? kPerfectlyReflectingIor : std::clamp(ior, 1.0f, kPerfectlyReflectingIor);
    }

    void readTransmission(const Property& transmission) {
        current().pbr.transmission = transmission["transmissionFactor"].fraction(0);
        addMap(MapRole::Transmission, transmission["transmissionTexture"]);
    }

    // A ray tracer measures a volume itself, so the thickness only tells whether there is one.
    void readVolume(const Property& volume) {
        Material& material = current();
        material.pbr.thinWalled = volume["thicknessFactor"].clampedNumber(0) <= 0;
        const float distance =
            volume["attenuationDistance"].clampedNumber(0);  // The default, infinity, absorbs nothing.
        if (distance <= 0 || material.pbr.thinWalled) return;
        material.attenuationDistance = distance;
        material.attenuationColor = glm::clamp(volume["attenuationColor"].numbers(vec3(1)), 0.0f, 1.0f);
    }

    // The volume's attenuation is then its extinction, and the colour is what a thick body shows. Kulla and Conty's fit
    // (2017) gives the fraction of the extinction that is scattering.
    void readVolumeScatter(const Property& scatter) {
        Material& material = current();
        if (!scatter || material.pbr.thinWalled) return;
        const vec3 shown = glm::clamp(
            scatter["multiscatterColorFactor"].numbers(scatter["multiscatterColor"].numbers(vec3(0))), 0.0f, 1.0f);
        const vec3 root = 4.09712f + 4.20863f * shown - glm::sqrt(9.59217f + (41.6808f + 17.7126f * shown) * shown);
        const vec3 albedo = glm::mix(1.0f - root * root, vec3(0), glm::equal(shown, vec3(0)));
        const vec3 left = glm::max(material.attenuationColor, 1e-6f);
        material.scattering = glm::max(-albedo * glm::log(left) / std::max(material.attenuationDistance, 1e-20f), 0.0f);
        material.attenuationColor = glm::pow(left, 1.0f - glm::max(albedo, 0.0f));
        material.scatteringAnisotropy = scatter["scatterAnisotropy"].number(0);
        if (std::abs(material.scatteringAnisotropy) > 1) scatter["scatterAnisotropy"].expected("a number from -1 to 1");
        if (scatter["multiscatterColorTexture"])
            warn("multiscatterColorTexture is ignored, as a medium has one colour");
        // Light enters only solid glass, so a diffuse boundary becomes one of glass.
        PbrSurface& pbr = material.pbr;
        if (pbr.transmission > 0 || pbr.diffuseTransmission == 0 || material.scattering == vec3(0)) return;
        pbr.transmission = std::exchange(pbr.diffuseTransmission, 0);
        if (pbr.transmission == 1) material.color = pbr.diffuseTransmissionColor;
        if (std::ranges::count(material.maps, MapRole::DiffuseTransmission, &TextureMap::role) > 0)
            warn("diffuseTransmissionTexture is ignored on a body that scatters");
    }

    void addMap(MapRole role, const Property& info, float strength = 1) {
        const int index = document_.textures.indexOf(info["index"]);
        if (index < 0) return;
        const Property& texture = document_.textures[index];
        const int image = imageOf(texture);
        if (image < 0 || image >= document_.images.size())
            return warn(fmt::format("texture {} has no image in a format that raywalk reads", index));

        TextureMap map{.role = role, .strength = strength};
        const Property transform = info.extension("KHR_texture_transform");
        map.uvSet = transform["texCoord"].integer(info["texCoord"].integer(0));
        if (map.uvSet > 1) return warn(fmt::format("a map on TEXCOORD_{} is ignored; there are two sets", map.uvSet));
        map.srgb = holdsColors(role);
        map.offset = transform["offset"].numbers(vec2(0));
        map.scale = transform["scale"].numbers(vec2(1));
        map.rotationRadians = transform["rotation"].clampedNumber(0);

        const Property sampler = document_.samplers[texture["sampler"]];
        map.wrapU = wrapOf(sampler["wrapS"]);
        map.wrapV = wrapOf(sampler["wrapT"]);
        map.filter = filterOf(sampler);

        const auto [entry, isNew] = placeOfImage_.try_emplace(image);
        std::optional<std::size_t>& place = entry->second;
        if (auto source = isNew ? document_.image(image) : std::nullopt) {
            place = read_.images.size();
            read_.images.push_back(std::move(*source));
        }
        if (!place) return;
        read_.imageOfMap.push_back(*place);
        current().maps.push_back(std::move(map));
    }

    void warn(std::string_view message) { document_.warn(fmt::format("{}: {}", quote(current().name), message)); }

    Document& document_;
    Materials read_;
    std::set<std::size_t> glowInClips_;
    std::map<int, std::optional<std::size_t>> placeOfImage_;  // Nothing for one that is left out.
};

}  // namespace

Materials readMaterials(Document& document, std::span<const int> indices, std::span<const Clip> clips) {
    MaterialReader reader(document, clips);
    for (const int index : indices) reader.add(index);
    return reader.finish();
}

bool isSingleSided(const Property& source, const Material& material) {
    if (material.pbr.transmission > 0 && !material.pbr.thinWalled) return false;
    return !source["doubleSided"].boolean();
}

}  // namespace raywalk::gltf
