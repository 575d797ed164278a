#include "formats/models/gltf_file.h"
#include "formats/parsing.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

std::string sceneWithMedium(const std::string& keys, const std::string& shape = R"("type": "sphere")") {
    return R"({"raywalk": 1, "objects": [{)" + shape + ",\n" + R"("material": {"type": "medium", )" + keys + "}}]}";
}

GltfFile gltfThatScatters(const std::string& boundary, const std::string& scatter) {
    GltfFile file;
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0)");
    file.lists["materials"] =
        R"({"extensions": {)" + boundary + R"(, "KHR_materials_volume_scatter": {)" + scatter + R"(},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 0.5, "attenuationColor": [0.5, 0.5, 0.5]}}})";
    return file;
}

}  // namespace

TEST_CASE("native: a medium's coefficients are read, and bad ones get a located error") {
    const LoadedScene loaded =
        parseScene("fog.json", sceneWithMedium(R"("scattering": 0.25, "absorption": [1, 2, 0], "g": -1)"));
    const Material& fog = loaded.scene.materials.at(0);
    CHECK((fog.kind == MaterialKind::Medium && fog.scattering == vec3(0.25f) && fog.absorption == vec3(1, 2, 0)));
    CHECK(fog.scatteringAnisotropy == -1);
    CHECK(loaded.warnings.empty());
    for (const char* keys : {R"("scattering": -1)", R"("absorption": [0, -0.1, 0])", R"("scattering": 1e39)",
                             R"("absorption": NaN)", R"("g": 1.01)", R"("g": -2)"}) {
        INFO(keys);
        CHECK(holds(refusalOf("fog.json", sceneWithMedium(keys)), "fog.json:2:"));
    }
}

TEST_CASE("native: a medium in an open mesh or shape gets a warning") {
    const auto warns = [](const std::string& shape) {
        return anyHolds(parseScene("fog.json", sceneWithMedium(R"("scattering": 1)", shape)).warnings, "is an open");
    };
    const std::string mesh =
        R"("type": "mesh", "positions": [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], "triangles": [0, 2, 1, 0, 1, 3, 0, 3, 2)";
    CHECK(warns(mesh + "]"));
    CHECK_FALSE(warns(mesh + ", 1, 2, 3]"));
    CHECK(warns(R"("type": "quad")"));
    CHECK_FALSE(warns(R"("type": "box")"));
}

TEST_CASE("glTF: a volume's extinction is shared between scattering and absorption by its colour") {
    const std::string scatter = R"("multiscatterColor": [0, 0.5, 1], "scatterAnisotropy": 0.25)";
    for (const char* boundary : {R"("KHR_materials_transmission": {"transmissionFactor": 1})",
                                 R"("KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 1})"}) {
        const LoadedScene loaded = gltfThatScatters(boundary, scatter).load();
        const Material& wax = loaded.scene.materials.at(0);
        const float extinction = 2 * std::log(2.0f);
        CHECK(wax.enclosesMedium());
        CHECK(isNear(wax.scattering / extinction, {0, 0.9117f, 1}, 1e-3f));
        CHECK(isNear(wax.scattering - glm::log(wax.attenuationColor) / wax.attenuationDistance, vec3(extinction)));
        CHECK(wax.scatteringAnisotropy == 0.25f);
        CHECK(loaded.warnings.empty());
        CHECK_THROWS_AS(gltfThatScatters(boundary, R"("scatterAnisotropy": 1.5)").load(), InputError);
    }
}

}  // namespace raywalk::test
