#include "formats/assets/asset_cache.h"
#include "formats/load.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

struct MtlFolder : ScratchFolder {
    [[nodiscard]] LoadedScene load(const std::string& statements) const {
        return loadScene(write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + statements));
    }

    [[nodiscard]] LoadedScene withMaterial(const std::string& statements) const {
        write("a.mtl", "newmtl m\n" + statements);
        return load("mtllib a.mtl\nusemtl m\nf 1 2 3");
    }

    [[nodiscard]] Material material(const std::string& statements) const {
        return withMaterial(statements).scene.materials.at(0);
    }

    void writePng(const std::string& name, Rgba8 color) const {
        write(name, encodeImage(Image8({2, 2}, color), ImageFormat::Png));
    }
};

TEST_CASE_METHOD(MtlFolder, "MTL: each used material gets one slot") {
    write("one.mtl", "newmtl Material #25\nKd 1 0 0 # red\nnewmtl Material #26\nKd 0.5\n");
    write("Two.MTL", "newmtl blue #of the sky\nKd 0 0 1\n");
    const LoadedScene loaded = load(
        "mtllib one.mtl two.mtl\nf 1 2 3\nusemtl Material #26\nf 1 2 3\nusemtl blue # note\nf 1 2 3\nusemtl Material "
        "#26\nf 1 2 3\nusemtl Material #27\nf 1 2 3");
    const auto& use = std::get<ModelUse>(loaded.scene.nodes.at(0).shape);
    CHECK(use.model->submeshes.at(0).mesh->slots == std::vector<std::uint32_t>{0, 1, 2, 1, 3});
    CHECK(loaded.scene.materials.at(1).color == vec3(0.5f));
    CHECK(loaded.scene.materials.at(2).color == vec3(0, 0, 1));
    REQUIRE(loaded.warnings.size() == 1);
    CHECK(loaded.warnings[0] == Holding{"a.obj:12: no MTL file defines the material \"Material #27\""});
}

TEST_CASE_METHOD(MtlFolder, "MTL: a library that was renamed with its model is found, with a warning") {
    write("a.mtl", "newmtl m\nKd 1 0 0");
    const LoadedScene loaded = load("mtllib old name.mtl\nusemtl m\nf 1 2 3");
    CHECK(loaded.scene.materials.at(0).color == vec3(1, 0, 0));
    CHECK(loaded.warnings.at(0) == Holding{"old name.mtl"});
    CHECK(loaded.warnings.at(1) == Holding{"\"a.mtl\" is read instead"});
}

TEST_CASE_METHOD(MtlFolder, "MTL: a colour in levels up to 255 is scaled, with a warning") {
    const LoadedScene loaded = withMaterial("Kd 255 51 0");
    CHECK(loaded.scene.materials.at(0).color == vec3(1, 0.2f, 0));
    CHECK(loaded.warnings.at(0) == Holding{"a.mtl:1: Kd is far above 1"});
}

TEST_CASE_METHOD(MtlFolder, "MTL: a missing library or image is a warning, and is watched") {
    const LoadedScene noLibrary = load("mtllib gone.mtl\nusemtl red\nf 1 2 3");
    REQUIRE(noLibrary.warnings.size() == 1);
    CHECK(noLibrary.warnings[0] == Holding{"gone.mtl"});
    CHECK(noLibrary.files.back() == path() / "gone.mtl");
    const LoadedScene noImage = withMaterial("map_Kd gone.png\nmap_Ks gone.png");
    REQUIRE(noImage.warnings.size() == 1);
    CHECK(noImage.warnings[0] == Holding{"a.mtl:2: an image is left out"});
    CHECK(noImage.scene.materials.at(0).maps.empty());
    CHECK(refusalOf([&] { return material("Kd 0,8 0,1 0,1"); }) ==
          Holding{"a.mtl:2: expected a colour, but found \"0,8\""});
}

TEST_CASE_METHOD(MtlFolder, "MTL: illum makes mirrors and glass") {
    CHECK(material("Ks 0.9 0.9 0.9\nillum 2").classic.mirror == vec3(0));
    CHECK(material("Ks 0.9 0.9 0.9\nillum 1").classic.highlight == vec3(0));
    CHECK(material("Ks 0.9 0.9 0.9\nillum 5").classic.mirror == vec3(0.9f));
    const Material glass = material("Kd 0.01 0.01 0.01\nTf 0.1 0.1 0.1\nNi 2.5\nillum 7");
    CHECK(glass.classic.transmit == vec3(0.9f));
    CHECK(glass.classic.fresnel == Fresnel::Exact);
    CHECK(glass.ior == 2.5f);
    CHECK(material("Tf 0.2 0.9 0.2\nillum 6").classic.transmit == vec3(0.2f, 0.9f, 0.2f));
    CHECK(material("d 0.25\nillum 4").classic.transmit == vec3(0.75f));
    CHECK(material("Kd 0.5 0.5 0.5\nTf 1 1 1\nNi 1\nillum 4").classic.transmit == vec3(0));
}

TEST_CASE_METHOD(MtlFolder, "MTL: d wins over Tr") {
    CHECK(material("d 1\nTr 0.5").alphaMode == AlphaMode::Opaque);
    CHECK(material("Tr 0.25").opacity == 0.75f);
    CHECK(material("d -halo 0.5").alphaMode == AlphaMode::Blend);
    CHECK(withMaterial("Tr 1").warnings.at(0) == Holding{"Tr 1 is taken as opaque"});
}

TEST_CASE_METHOD(MtlFolder, "MTL: images are found as Windows names them") {
    writePng("Tex/Two Words.png", Rgba8(255));
    writePng("textures/wood.png", Rgba8(255));
    for (const char* name : {"tex\\two words.PNG", "\"Tex/Two Words.png\"", "C:\\Users\\art\\wood.png"}) {
        const Material textured = material(std::string("Kd 0 0 0\nmap_Kd ") + name);
        CHECK(textured.maps.size() == 1);
        CHECK(textured.color == vec3(1));
    }
}

TEST_CASE_METHOD(MtlFolder, "MTL: map options and roles") {
    writePng("grey.png", Rgba8(90));
    writePng("blue.png", {128, 128, 255, 255});
    const TextureMap color = material("map_Kd -s 2 4 1 -blendu on -o 0.5 0.25 -clamp on grey.png").maps.at(0);
    CHECK(color.srgb);
    CHECK(color.scale == vec2(2, 4));
    CHECK(color.offset == vec2(0.5f, -3.25f));
    CHECK(color.wrapV == Wrap::Clamp);
    CHECK(material("bump -bm 0.5 grey.png").maps.at(0).strength == 0.5f);
    CHECK(material("bump grey.png -bm 0.25").maps.at(0).strength == 0.25f);
    CHECK(material("map_Bump grey.png").maps.at(0).role == MapRole::Bump);
    CHECK(material("map_Bump blue.png").maps.at(0).role == MapRole::Normal);
    CHECK(material("Ke 0 0 0\nmap_Ke grey.png").emission == vec3(1));
}

TEST_CASE_METHOD(MtlFolder, "MTL: Pr and Pm make a pbr material, with both maps in one image") {
    const Material plain = material("Pr 0.25\nPm 1\nPc 0.5");
    CHECK(plain.kind == MaterialKind::Pbr);
    CHECK(plain.pbr == PbrSurface{.metallic = 1, .roughness = 0.25f, .clearcoat = 0.5f});
    writePng("rough.png", Rgba8(90));
    writePng("metal.png", Rgba8(200));
    const TextureMap both = material("map_Pr rough.png\nmap_Pm metal.png").maps.at(0);
    CHECK(both.role == MapRole::MetalRoughness);
    CHECK(both.image->ldr.at(1, 1) == Rgba8(255, 90, 200, 255));
}

TEST_CASE_METHOD(MtlFolder, "MTL: map_d is cover that multiplies d, and a cut-out if only its edges are soft") {
    writePng("grey.png", Rgba8(102));
    const Material veil = material("d 0.5\nmap_d grey.png");
    CHECK(veil.alphaMode == AlphaMode::Blend);
    CHECK(veil.opacity == 0.5f);
    CHECK(veil.maps.at(0).role == MapRole::Opacity);
    CHECK(material("map_d grey.png").alphaMode == AlphaMode::Blend);
    CHECK(material("d 0\nmap_d grey.png").opacity == 1);

    Image8 leaf({64, 4}, Rgba8(255));
    const auto modeWithGreyUpTo = [&](int end) {
        for (int y = 0; y < 4; ++y) std::fill_n(&leaf.at(0, y), end, Rgba8(102));
        write("leaf.png", encodeImage(leaf, ImageFormat::Png));
        return material("map_d leaf.png").alphaMode;
    };
    CHECK(modeWithGreyUpTo(2) == AlphaMode::Mask);
    CHECK(modeWithGreyUpTo(5) == AlphaMode::Blend);
}

TEST_CASE_METHOD(MtlFolder, "MTL: -imfchan picks the channel of a map of one value") {
    writePng("orm.png", {10, 20, 230, 255});
    const auto texel = [&](const char* statements) { return material(statements).maps.at(0).image->ldr.at(0, 0); };
    CHECK(texel("map_Pr -imfchan g orm.png\nmap_Pm -imfchan B orm.png") == Rgba8(255, 20, 230, 255));
    CHECK(texel("map_Pr -imfchan m orm.png\nmap_Pm -imfchan l orm.png") == Rgba8(255, 255, 33, 255));
    CHECK(texel("map_d -imfchan g orm.png").r == 20);
    CHECK(texel("bump -imfchan b orm.png").r == 230);
    CHECK(material("bump -imfchan b orm.png").maps.at(0).role == MapRole::Bump);
}

TEST_CASE_METHOD(MtlFolder, "MTL: float maps are read as the same levels are, and more finely") {
    write("normal.exr", encodeImage(ImageF({2, 2}, vec3(0.6f, 0.5f, 0.99f)), ImageFormat::Exr));
    write("dark.exr", encodeImage(ImageF({2, 2}, vec3(0.001f)), ImageFormat::Exr));
    CHECK(material("map_Bump normal.exr").maps.at(0).role == MapRole::Normal);
    const vec4 both = material("map_Pr dark.exr\nmap_Pm normal.exr").maps.at(0).image->value(0);
    CHECK(both.g == Approx(0.001).margin(1e-5));
    CHECK(both.b == Approx(0.6).margin(1e-5));
}

TEST_CASE_METHOD(MtlFolder, "MTL: Blender's glass, alpha and metal") {
    const auto exported = [&](const std::string& statements) {
        write("a.mtl",
              "\xEF\xBB\xBF# Blender 4.2.0 MTL File: 'None'\r\nnewmtl m\nKs 0.5 0.5 0.5\nNi 1.5\n" + statements);
        return load("mtllib a.mtl\nusemtl m\nf 1 2 3").scene.materials.at(0);
    };
    const Material glass = exported("Kd 1 0.5 0\nd 1\nillum 2\nPr 0\nPm 0\nTf 0.75 0.75 0.75");
    CHECK(glass.pbr == PbrSurface{.roughness = 0, .transmission = 0.75f});
    CHECK(glass.color == vec3(1, 0.5f, 0));
    CHECK(material("Pr 0\nTf 1 1 1\nNi 1\nillum 4").pbr.transmission == 0);

    for (const char* statements : {"Ka 1 1 1\nd 0.5\nillum 9", "Ka 1 1 1\nd 0.5\nillum 6", "Pm 1\nd 0.5\nillum 6"}) {
        const Material veil = exported(statements);
        CHECK((veil.opacity == 0.5f && veil.alphaMode == AlphaMode::Blend && !veil.enclosesMedium()));
    }
    const Material metal = exported("Ns 250\nKa 0.25 0.25 0.25\nillum 3");
    CHECK(metal.kind == MaterialKind::Pbr);
    CHECK(metal.pbr == PbrSurface{.metallic = 0.25f, .roughness = 0.5f});
    CHECK(material("Ka 0.25\nKs 0.5\nillum 3").classic.mirror == vec3(0.5f));

    writePng("rough.png", Rgba8(90));
    writePng("metal.png", Rgba8(200));
    CHECK(exported("map_Ns rough.png\nmap_refl metal.png").maps.at(0).image->ldr.at(0, 0) == Rgba8(255, 90, 200, 255));
}

TEST_CASE_METHOD(MtlFolder, "MTL: a colour map takes the place of its faces' vertex colours") {
    write("a.mtl", "newmtl mapped\nmap_Kd skin.png\nnewmtl bare\n");
    const LoadOptions options{.assets = std::make_shared<AssetCache>()};
    std::vector<LoadedScene> kept;
    const auto meshOf = [&](const std::string& faces) {
        const std::string head = "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 1 1 0 1 0 0\nvt 0 0\n";
        kept.push_back(loadScene(write("a.obj", head + "usemtl mapped\nf 1/1 2/1 3/1\n" + faces), options));
        return *std::get<ModelUse>(kept.back().scene.nodes.at(0).shape).model->submeshes.at(0).mesh;
    };
    CHECK(meshOf("").colors.at(0) == vec4(1, 0, 0, 1));  // While the image is missing.
    writePng("skin.png", Rgba8(255));
    CHECK(meshOf("").colors.empty());
    const Mesh mixed = meshOf("usemtl bare\nf 2/1 4/1 3/1");
    for (int corner = 0; corner < 3; ++corner) {
        CHECK(mixed.colors.at(mixed.triangles.at(0)[corner]) == vec4(1));
        CHECK(mixed.colors.at(mixed.triangles.at(1)[corner]) == vec4(1, 0, 0, 1));
    }
    CHECK(mixed.positions.at(mixed.triangles.at(0).y) == vec3(1, 0, 0));
}

}  // namespace
}  // namespace raywalk::test
