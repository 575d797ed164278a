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
    CHECK(use.model->parts.at(0).mesh->slots == std::vector<std::uint32_t>{0, 1, 2, 1, 3});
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
    CHECK(material("map_d grey.png").alphaMode == AlphaMode::Mask);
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

}  // namespace
}  // namespace raywalk::test
