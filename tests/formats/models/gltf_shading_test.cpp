#include "formats/models/gltf_file.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {

GltfFile gltfWithMaterial(const std::string& material) {
    GltfFile file;
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0)");
    file.lists["materials"] = material;
    return file;
}

TEST_CASE("glTF: a material's extensions are read") {
    const LoadedScene loaded =
        gltfWithMaterial(R"({"emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25,
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.5], "metallicFactor": 0}, "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 2},
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_clearcoat": {"clearcoatFactor": 0.5},
        "KHR_materials_specular": {"specularColorFactor": [0, 1, 0]},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 3, "attenuationColor": [0, 0, 1]}}})")
            .load();
    const Material& material = loaded.scene.materials.at(0);
    CHECK(material.emission == vec3(4, 2, 0));
    CHECK((material.alphaMode == AlphaMode::Mask && material.opacity == 0.5f && material.alphaCutoff == 0.25f));
    CHECK(material.pbr == PbrSurface{.roughness = 1, .transmission = 1, .specularColor = {0, 1, 0}, .clearcoat = 0.5f});
    CHECK((material.ior == 2 && material.attenuationDistance == 3 && material.attenuationColor == vec3(0, 0, 1)));
    CHECK_FALSE(lastMesh(loaded).singleSided);
    CHECK(lastMesh(gltfWithMaterial("{}").load()).singleSided);
    CHECK(gltfWithMaterial(R"({"extensions": {"KHR_materials_unlit": {}}})").load().scene.materials.at(0).pbr.unlit);
}

TEST_CASE("glTF: sheen, anisotropy, films, dispersion and diffuse transmission are read") {
    const LoadedScene loaded = gltfWithMaterial(R"({"extensions": {
        "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0]}, "KHR_materials_dispersion": {"dispersion": 2},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707964},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 300},
        "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [0, 1, 0]}}})")
                                   .load();
    const PbrSurface& pbr = loaded.scene.materials.at(0).pbr;
    CHECK(
        (pbr.sheenColor == vec3(1, 0, 0) && pbr.sheenRoughness == 0 && pbr.dispersion == 2 && pbr.anisotropy == 0.5f));
    CHECK(pbr.anisotropyDegrees == Approx(90));
    CHECK((pbr.iridescence == 1 && pbr.iridescenceIor == 1.3f && pbr.iridescenceNanometres == 300));
    CHECK((pbr.diffuseTransmission == 0.25f && pbr.diffuseTransmissionColor == vec3(0, 1, 0)));
}

TEST_CASE("glTF: specular-glossiness becomes a dielectric, with a roughness map for each factor") {
    const auto materialWith = [](const std::string& fields) {
        return R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]},
            "extensions": {"KHR_materials_pbrSpecularGlossiness": {)" +
               fields + "}}}";
    };
    const std::string mapped = R"("specularGlossinessTexture": {"index": 0, "texCoord": 1})";
    GltfFile file = gltfWithMaterial(
        materialWith(R"("diffuseFactor": [1, 0, 0, 0.5], "specularFactor": [0, 0.5, 1], "glossinessFactor": 0.25)") +
        ", " + materialWith(mapped) + ", " + materialWith(mapped + R"(, "glossinessFactor": 0.5)"));
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1},
        {"attributes": {"POSITION": 0}, "material": 2)");
    // A TGA of one pixel, with an alpha of 200, since encodeImage() stores none.
    file.addNumbers<std::uint8_t>({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 10, 20, 30, 200});
    file.lists["images"] = R"({"bufferView": 1})";
    file.lists["textures"] = R"({"source": 0})";
    file.lists["extensionsRequired"] = R"("KHR_materials_pbrSpecularGlossiness")";
    const LoadedScene loaded = file.load();

    const Material& plain = loaded.scene.materials.at(0);
    CHECK((plain.color == vec3(1, 0, 0) && plain.opacity == 0.5f && plain.ior == 1000));
    CHECK(plain.pbr == PbrSurface{.roughness = 0.75f, .thinWalled = true, .specularColor = {0, 0.5f, 1}});
    for (const auto& [index, level] : {std::pair(1, 55), std::pair(2, 155)}) {
        const Material& material = loaded.scene.materials.at(index);
        REQUIRE(material.maps.size() == 2);
        CHECK((material.maps[0].role == MapRole::SpecularColor && material.maps[0].srgb));
        const TextureMap& map = material.maps[1];
        CHECK(map == TextureMap{.role = MapRole::MetalRoughness, .image = map.image, .uvSet = 1});
        CHECK((material.pbr.roughness == 1 && material.pbr.metallic == 0));
        CHECK(map.image->ldr.at(0, 0).g == level);
    }
}

TEST_CASE("glTF: maps share their image, and keep their sampler, transform and colour space") {
    GltfFile file = gltfWithMaterial(R"({"normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0.5, 0], "rotation": 1, "texCoord": 1}}}}})");
    file.addView(encodeImage(Image8({2, 1}, {255, 0, 0, 255}), ImageFormat::Png));
    file.lists["images"] = R"({"bufferView": 1}, {"uri": "gone.png"})";
    file.lists["textures"] = R"({"source": 0, "sampler": 0}, {"source": 1})";
    file.lists["samplers"] = R"({"magFilter": 9728, "wrapS": 33648, "wrapT": 33071})";
    const LoadedScene loaded = file.load();
    const std::vector<TextureMap>& maps = loaded.scene.materials.at(0).maps;
    REQUIRE(maps.size() == 2);
    CHECK(maps[0] == TextureMap{.image = maps[1].image,
                                .srgb = true,
                                .wrapU = Wrap::Mirror,
                                .wrapV = Wrap::Clamp,
                                .filter = Filter::Nearest,
                                .uvSet = 1,
                                .offset = {0.5f, 0},
                                .rotationRadians = 1});
    CHECK((maps[1].role == MapRole::Normal && !maps[1].srgb && maps[1].strength == 2));
    CHECK(maps[1].image->ldr.size == Size{2, 1});
    CHECK(anyHolds(loaded.warnings, "gone.png"));
}

TEST_CASE("glTF: an image that cannot be read costs only its texture") {
    GltfFile file = gltfWithMaterial(R"({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1}})");
    file.addView(encodeImage(Image8({2, 1}), ImageFormat::Png));
    file.lists["bufferViews"] += R"(, {"buffer": 0, "byteLength": 99999}, {"buffer": 1, "byteLength": 4})";
    file.moreBuffers = R"(, {"uri": "gone.bin", "byteLength": 4})";
    const auto checkOnlyOcclusionIsLeft = [&](std::string_view warning) {
        const LoadedScene loaded = file.load();
        const std::vector<TextureMap>& maps = loaded.scene.materials.at(0).maps;
        REQUIRE(maps.size() == 1);
        CHECK((maps[0].role == MapRole::Occlusion && maps[0].image->ldr.size == Size{2, 1}));
        CHECK(anyHolds(loaded.warnings, warning));
    };
    file.lists["textures"] = R"({"source": 1}, {"source": 0})";
    for (const std::string image :
         {"{}", R"({"bufferView": 0})", R"({"bufferView": 2})", R"({"bufferView": 3})", R"({"bufferView": 9})",
          R"({"uri": "data:image/png,abc"})", R"({"uri": "data:;base64,"})"}) {
        CAPTURE(image);
        file.lists["images"] = R"({"bufferView": 1}, )" + image;
        checkOnlyOcclusionIsLeft("is left out");
    }
    file.lists["extensionsRequired"] = R"("KHR_texture_basisu")";
    for (const std::string texture : {R"({"source": 5})", R"({"extensions": {"EXT_texture_avif": {"source": 1}}})"}) {
        file.lists["textures"] = texture + R"(, {"source": 0})";
        checkOnlyOcclusionIsLeft("texture 0 has no");
    }
    file.lists["accessors"] = R"({"bufferView": 3, "componentType": 5126, "type": "VEC3", "count": 3})";
    CHECK(holds(file.refusal(), "gone.bin"));
}

TEST_CASE("glTF: what a file leaves out has the specification's default") {
    GltfFile file =
        gltfWithMaterial(R"({"alphaMode": "MASK", "normalTexture": {"index": 0}, "occlusionTexture": {"index": 1},
        "emissiveFactor": null, "extensions": []})");
    file.addView(encodeImage(Image8({1, 1}), ImageFormat::Png));
    file.lists["images"] = R"({"bufferView": 1})";
    file.lists["textures"] = R"({"source": 0}, {"source": 0, "sampler": 0})";
    file.lists["samplers"] = R"({"wrapT": 33071.0})";
    file.topLevel = R"("extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}}, )";
    file.lists["nodes"] = R"({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    const LoadedScene loaded = file.load();

    const Material& material = loaded.scene.materials.at(0);
    CHECK((material.color == vec3(1) && material.opacity == 1 && material.alphaCutoff == 0.5f));
    CHECK((material.emission == vec3(0) && material.ior == 1.5f));
    CHECK(material.pbr == PbrSurface{.metallic = 1, .roughness = 1, .thinWalled = true});
    const auto& image = material.maps.at(0).image;
    CHECK(material.maps[0] == TextureMap{.role = MapRole::Normal, .image = image});
    CHECK(material.maps.at(1) == TextureMap{.role = MapRole::Occlusion, .image = image, .wrapV = Wrap::Clamp});
    const Light& light = loaded.scene.lights.at(0);
    CHECK((light.color == vec3(1) && light.intensity == 1 && falloffOf(light.source)->range == 0));
    CHECK(
        (std::get<SpotLight>(light.source).innerDegrees == 0 && std::get<SpotLight>(light.source).outerDegrees == 45));
    CHECK(lastModel(loaded).submeshes.at(0).modelFromMesh == mat4(1));
}

TEST_CASE("glTF: an error names the line and the path of the value") {
    CHECK(gltfWithMaterial("{\n\n\"normalTexture\": {\"index\": 3}}").refusal() ==
          "a.glb:3: texture 3 is used, but the file has 0, counted from 0 (at materials[0].normalTexture.index)");
    CHECK(gltfWithMaterial(R"({"emissiveFactor": [0, "1", 0]})").refusal() ==
          R"(a.glb:1: "emissiveFactor" is "1"; expected a number (at materials[0].emissiveFactor[1]))");
}

TEST_CASE("glTF: a hidden node hides the meshes and lights below it, but no camera") {
    GltfFile file;
    file.topLevel = R"("extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}, )";
    file.lists["extensionsRequired"] = R"("KHR_node_visibility")";
    file.lists["cameras"] = R"({"type": "perspective", "perspective": {"yfov": 1}})";
    file.lists["scenes"] = R"({"nodes": [0, 1, 2]})";
    file.lists["nodes"] = R"({"mesh": 0, "camera": 0,
        "extensions": {"KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}},
        {"mesh": 0, "children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {}}})";
    const LoadedScene loaded = file.load();
    REQUIRE(lastModel(loaded).submeshes.size() == 1);
    CHECK(lastModel(loaded).submeshes[0].node == 2);
    CHECK(loaded.wantsLight);
    CHECK_FALSE(loaded.wantsCamera);
}

TEST_CASE("glTF: lights and cameras look down their node's -z") {
    GltfFile file;
    file.topLevel = R"("extensions": {"KHR_lights_punctual": {"lights": [
        {"type": "spot", "intensity": 7, "spot": {"outerConeAngle": 0.5235988}}]}}, )";
    file.lists["cameras"] =
        R"({"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 1, "aspectRatio": 2}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 1}})";
    file.lists["nodes"] =
        R"({"camera": 0, "children": [1], "translation": [0, 5, 0], "rotation": [-0.7071068, 0, 0, 0.7071068]},
        {"camera": 1, "scale": [3, 3, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    const LoadedScene loaded = file.load();
    const Scene& scene = loaded.scene;
    CHECK_FALSE((loaded.wantsCamera || loaded.wantsLight));
    CHECK(isNear(scene.lights.at(0).direction, {0, -1, 0}));
    CHECK(scene.lights[0].intensity == 7);
    CHECK(std::get<SpotLight>(scene.lights[0].source).outerDegrees == Approx(30));
    CHECK(scene.settings.size == Size{1440, 720});
    CHECK(isNear(cameraRay(scene.camera, {4, 2}, {2, 0}).direction, glm::normalize(vec3(0, -1, -1))));
    CHECK(scene.bookmarks.at(1).camera.parallelExtent == 6);
}

}  // namespace raywalk::test
