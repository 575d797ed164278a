#include "formats/models/assimp_files.h"
#include "formats/native/write.h"
#include "formats/parsing.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

// Object 2: the triangles (0,0,0), (1,0,0), (0,0,2) and (1,0,0), (3,0,2), (0,0,2), with these attributes.
std::string printedObject(std::string_view own = "", std::string_view first = "", std::string_view second = "") {
    return fmt::format(R"(<object id="2" {}><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
        <vertex x="0" y="0" z="2"/><vertex x="3" y="0" z="2"/></vertices><triangles>
        <triangle v1="0" v2="1" v3="2" {}/><triangle v1="1" v2="3" v3="2" {}/></triangles></mesh></object>)",
                       own, first, second);
}

std::string printedModel(std::string_view resources, std::string_view attributes = "",
                         std::string_view build = R"(<item objectid="2"/>)") {
    return fmt::format("<model {}><resources>{}</resources><build>{}</build></model>", attributes, resources, build);
}

std::string printedPackage(const std::string& model, const std::pair<std::string, std::string>& more = {"a.txt", ""}) {
    return zipOf({{"3D/3dmodel.model", model}, {"Metadata/thumbnail.png", "\x89PNG"}, more});
}

TEST_CASE("3MF: lengths become millimetres") {
    const LoadedScene loaded = parseScene("a.3mf", printedPackage(printedModel(printedObject(), R"(unit="inch")")));
    CHECK(loaded.warnings.empty());
    CHECK(isNear(lastModel(loaded).bounds.upper, {76.2f, 50.8f, 0}));
}

TEST_CASE("3MF: components lie in other parts, and keep their names and transforms") {
    const std::string root = printedModel(
        R"(<object id="1" name="Boat"><components><component q:path="/3D/My%20Sail.model" objectid="2"
           transform="0 1 0 -1 0 0 0 0 1 0 0 0"/></components></object>)",
        R"(xmlns:q="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="q")",
        R"(<item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>)");
    const LoadedScene loaded =
        parseScene("a.3mf", printedPackage(root, {"3d/my sail.model", printedModel(printedObject(R"(name="Sail")"))}));
    const Model& model = lastModel(loaded);
    CHECK(model.nodes.at(model.submeshes.at(0).node).name == "Sail");
    CHECK(model.nodes.at(1).name == "Boat");
    CHECK(isNear(model.bounds.lower, {10, 0, -3}));
    CHECK(isNear(model.bounds.upper, {10, 2, 0}));
}

TEST_CASE("3MF: each triangle has its own material, and each corner its colour") {
    const std::string groups = R"(<basematerials id="1"><base name="Red" displaycolor="#FF0000"/></basematerials>
        <m:colorgroup id="5"><m:color color="#008000FF"/><m:color color="#0000FF"/></m:colorgroup>)";
    const LoadedScene loaded = parseScene(
        "a.3mf",
        printedPackage(printedModel(groups + printedObject(R"(pid="1" pindex="0")", "", R"(pid="5" p1="0" p3="1")"))));
    const Mesh& mesh = lastMesh(loaded);
    CHECK(loaded.scene.materials[mesh.slots.at(0)].color == vec3(1, 0, 0));
    CHECK(loaded.scene.materials[mesh.slots.at(1)].color == vec3(1));
    CHECK(mesh.colors.at(0) == vec4(1));
    CHECK(isNear(mesh.colors.at(4), {0, 0.21586f, 0}));
    CHECK(mesh.colors.at(5) == vec4(0, 0, 1, 1));
}

TEST_CASE("3MF: a texture comes from the package, also for a converted scene") {
    const std::string groups = R"(<m:texture2d id="4" path="/3D/a.ppm" tilestyleu="mirror"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0.25" v="1"/></m:texture2dgroup>)";
    const ScratchFolder folder;
    const LoadedScene loaded =
        loadScene(folder.write("a.3mf", printedPackage(printedModel(groups + printedObject(R"(pid="5" pindex="0")")),
                                                       {"3D/a.ppm", "P3 1 1 255 9 8 7\n"})));
    CHECK(lastMesh(loaded).uvs.at(5) == vec2(0.25f, 0));
    const TextureMap map =
        loadScene(folder.write("a.json", nativeText(loaded, folder.path()))).scene.materials[0].maps.at(0);
    CHECK(map.image->ldr.at(0, 0) == Rgba8(9, 8, 7, 255));
    CHECK(map.wrapU == Wrap::Mirror);
}

TEST_CASE("3MF: a slicer's helper volumes are left out") {
    const LoadedScene prusa = parseScene(
        "a.3mf",
        printedPackage(printedModel(printedObject()),
                       {"Metadata/Slic3r_PE_model.config", R"(<config><object id="2"><volume firstid="1" lastid="1">
                                 <metadata key="volume_type" value="SupportBlocker"/></volume></object></config>)"}));
    CHECK(isNear(lastModel(prusa).bounds.upper, {1, 2, 0}));
    const std::string both =
        printedObject() + R"(<object id="3"><components><component objectid="2"/></components></object>
        <object id="4"><components><component objectid="2"/><component objectid="3"/></components></object>)";
    const LoadedScene bambu = parseScene(
        "a.3mf",
        printedPackage(printedModel(both, "", R"(<item objectid="4"/>)"),
                       {"Metadata/model_settings.config", R"(<config><object id="4"><metadata key="name" value="Cup"/>
                                 <part id="2" subtype="normal_part"/><part id="3" subtype="modifier_part"/></object></config>)"}));
    CHECK(lastModel(bambu).submeshes.size() == 1);
    CHECK(lastModel(bambu).nodes.at(1).name == "Cup");
}

TEST_CASE("3MF: a refusal names its cause and its place") {
    const auto refusal = [](const std::string& model) { return refusalOf("a.3mf", printedPackage(model)); };
    CHECK(holds(refusal(printedModel(printedObject(), R"(requiredextensions="b"
                xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02")")),
                "requires the extension \"beamlattice/2017/02\""));
    CHECK(holds(refusal(printedModel(printedObject("", R"(pid="9" p1="0")"))),
                "a.3mf: 3D/3dmodel.model:3: there is no resource 9"));
    CHECK(holds(refusal(printedModel(R"(<object id="2"><components><component objectid="2"/></components></object>)")),
                "cycle"));
    CHECK(holds(refusal("<model>"), "is not XML"));
}

}  // namespace
}  // namespace raywalk::test
