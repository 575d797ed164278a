#include "formats/assets/asset_cache.h"
#include "formats/models/assimp_files.h"
#include "formats/native/write.h"
#include "formats/parsing.h"
#include "formats/setup/cameras.h"
#include "scene/animation/posing.h"
#include "scene/animation/rig.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

constexpr std::string_view kOrangePixel = "UDMgMSAxIDI1NSAyNTUgMTI4IDAK";  // "P3 1 1 255 255 128 0"

bool hasNode(const Model& model, std::string_view name) {
    return std::ranges::count(model.nodes, name, &ModelNode::name) == 1;
}

std::string withBlanksAtLineEnds(std::string_view text) {
    std::string padded;
    for (const char letter : text) padded.append(letter == '\n' ? " \t" : "") += letter;
    return padded;
}

TEST_CASE("assimp: each format stands upright, and is told by its content too") {
    const auto [name, content, width] = GENERATE(
        table<std::string, std::string, float>({{"a.FBX", fbxFile(kOrangePixel), 1.0f},
                                                {"a.dae", ColladaFile().text(), 1.0f},
                                                {"a.3mf", threeMfFile(), 1.0f},
                                                {"a.3ds", threeDsFile(), 1.0f},
                                                {"a.ifc", ifcFile(), 1.3f},
                                                {"blanks.ifc", withBlanksAtLineEnds(ifcFile()), 1.3f},
                                                {"windows.ifc", savedOnWindows(ifcFile()), 1.3f},
                                                {"windows.dae", savedOnWindows(ColladaFile().text()), 1.0f},
                                                {"windows.fbx", savedOnWindows(fbxFile(kOrangePixel)), 1.0f}}));
    CAPTURE(name);
    for (const std::string& file : {name, std::string("download")}) {
        const LoadedScene loaded = parseScene(file, content);
        CHECK(loaded.warnings.empty());
        CHECK(isNear(lastModel(loaded).bounds.lower, vec3(0)));
        CHECK(isNear(lastModel(loaded).bounds.upper, {width, 2, 0}));
    }
}

TEST_CASE("assimp: an FBX file brings its nodes, its PBR values and its embedded image") {
    const ScratchFolder folder;
    const LoadedScene loaded = loadScene(folder.write("boat.fbx", fbxFile(kOrangePixel)));
    CHECK(lastModel(loaded).nodes.size() == 2);
    CHECK(hasNode(lastModel(loaded), "Sail"));
    // The converted scene finds the image in the model again.
    for (const Scene& scene :
         {loaded.scene, loadScene(folder.write("boat.json", nativeText(loaded, folder.path()))).scene}) {
        const Material& material = scene.materials[0];
        CHECK(material.name == "Canvas");
        CHECK(material.pbr.metallic == 0.75f);
        CHECK(material.pbr.roughness == 0.25f);
        CHECK(material.color == vec3(1));
        REQUIRE(material.maps.size() == 1);
        CHECK(material.maps[0].image->ldr.at(0, 0) == Rgba8(255, 128, 0, 255));
    }
}

TEST_CASE("assimp: an image that is made of an embedded one does not take its number") {
    std::string fbx = fbxFile(kOrangePixel);
    fbx.insert(fbx.find("    C: \"OO\",5,4"), "    C: \"OP\",4,3, \"Maya|TEX_roughness_map\"\n");
    const std::vector<TextureMap> maps = parseScene("a.fbx", fbx).scene.materials[0].maps;
    REQUIRE(maps.size() == 2);
    CHECK(maps[1].role == MapRole::MetalRoughness);
    CHECK(maps[0].image->embeddedIndex != maps[1].image->embeddedIndex);
}

TEST_CASE("assimp: glossiness, specular and occlusion maps are read") {
    std::string fbx = fbxFile(kOrangePixel);
    fbx.replace(fbx.find("DiffuseColor"), 12,
                "SpecularColor\"\nC: \"OP\",4,3, \"Maya|TEX_ao_map\"\nC: \"OP\",4,3, \"ShininessExponent");
    const std::vector<TextureMap> maps = parseScene("a.fbx", fbx).scene.materials[0].maps;
    REQUIRE(maps.size() == 3);
    CHECK(maps[0].role == MapRole::Occlusion);
    CHECK(maps[1].role == MapRole::SpecularColor);
    CHECK(maps[2].image->ldr.at(0, 0).g == 0);  // Full gloss is no roughness.
}

TEST_CASE("assimp: colours are linear in Collada and sRGB in 3MF, and Phong's exponent becomes a roughness") {
    const LoadedScene collada = parseScene("a.dae", ColladaFile().text());
    CHECK(hasNode(lastModel(collada), "Sail"));
    CHECK(collada.scene.materials[0].color == vec3(0.5f, 0.25f, 0));
    CHECK(collada.scene.materials[0].pbr.roughness == Approx(0.5));
    CHECK(isNear(parseScene("a.3mf", threeMfFile()).scene.materials[0].color, {1, 0.21586f, 0}));
}

TEST_CASE("assimp: Collada may be UTF-16, and have space around a colour") {
    std::string wide = "\xFF\xFE";
    for (const char letter : ColladaFile{.diffuse = "<color>\n 1 0 0 1 </color>"}.text()) wide += {letter, '\0'};
    CHECK(parseScene("a.dae", wide).scene.materials[0].color == vec3(1, 0, 0));
}

TEST_CASE("assimp: an image is found from its URI on the artist's disk, and a reload parses nothing") {
    const ScratchFolder folder;
    folder.write("Textures/red cloth.ppm", "P3 1 1 255 255 0 0\n");
    const ColladaFile file{
        .diffuse = R"(<texture texture="i" texcoord="uv"/>)",
        .libraries =
            R"(<library_images><image id="i"><init_from>file:///C:/Art/red%20cloth.ppm</init_from></image></library_images>)"};
    folder.write("boat.dae", file.text());
    const auto scene =
        folder.write("sea.json", R"({"raywalk": 1, "objects": [{"type": "model", "file": "boat.dae"}]})");
    const LoadOptions options{.assets = std::make_shared<AssetCache>()};
    const LoadedScene first = loadScene(scene, options);
    CHECK(first.scene.materials[0].maps.at(0).image->ldr.at(0, 0) == Rgba8(255, 0, 0, 255));
    CHECK(loadScene(scene, options).scene == first.scene);
    CHECK(options.assets->counts.parsedModels == 1);
}

TEST_CASE("assimp: cameras are offered, and lights take the sun's place") {
    ColladaFile file{.libraries = R"(<library_cameras><camera id="c" name="c"><optics><technique_common><perspective>
        <xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>0.5</znear></perspective></technique_common></optics></camera>
        </library_cameras><library_lights><light id="l"><technique_common><directional><color>0 500 0</color>
        </directional></technique_common></light></library_lights>)"};
    file.nodes +=
        R"(<node id="n2" name="Mast"><translate>0 0 9</translate><instance_camera url="#c"/><instance_light url="#l"/></node>)";
    LoadedScene loaded = parseScene("a.dae", file.text());
    CHECK(loaded.wantsCamera);
    chooseCamera(loaded, "Mast");
    const Camera& camera = loaded.scene.camera;
    CHECK(isNear(camera.eye, {0, 9, 0}));
    CHECK(isNear(cameraAxes(camera).forward, {0, -1, 0}));
    CHECK(cameraWindow(camera, loaded.scene.settings.size).right == Approx(1));
    CHECK(camera.nearClip == 0.5f);
    REQUIRE(loaded.scene.lights.size() == 1);
    CHECK(isNear(loaded.scene.lights[0].direction, {0, -1, 0}));
    CHECK(isNear(loaded.scene.lights[0].color * loaded.scene.lights[0].intensity, {0, 2.9f, 0}));
}

TEST_CASE("assimp: a Collada camera and light follow their node") {
    ColladaFile file{.libraries = R"(<library_cameras><camera id="c"><optics><technique_common><perspective>
        <xfov>90</xfov></perspective></technique_common></optics></camera></library_cameras>
        <library_lights><light id="l"><technique_common><spot><color>1 1 1</color></spot></technique_common></light>
        </library_lights>)" + colladaAnimation("n2/place.X", "0 1", "0 3")};
    file.nodes += R"(<node id="n2"><translate sid="place">0 0 9</translate><instance_camera url="#c"/>
        <instance_light url="#l"/></node>)";
    LoadedScene loaded = parseScene("a.dae", file.text());
    chooseCamera(loaded, "0");
    const Camera camera = posedCamera(loaded.scene, {0, 0.5f}, loaded.scene.camera);
    CHECK(isNear(camera.eye, {1.5f, 9, 0}));
    CHECK(isNear(cameraAxes(camera).forward, {0, -1, 0}));
    CHECK(isNear(posedScene(loaded.scene, {0, 0.5f}).lights[0].position, {1.5f, 9, 0}));
}

TEST_CASE("assimp: Collada's stepped and Bezier keys keep their shapes") {
    // With flat tangents, a quarter of the time goes 5/32 of the way.
    const auto [shape, height] = GENERATE(table<std::string, float>({{"STEP", 0.f}, {"LINEAR", 8.f}, {"BEZIER", 5.f}}));
    const std::string sources =
        fmt::format(R"(<source id="shapes"><Name_array id="sa" count="2">{0} {0}</Name_array></source>
        <source id="in"><float_array id="ia" count="4">-1 0 2 32</float_array></source>
        <source id="out"><float_array id="oa" count="4">1 0 4 32</float_array></source>)",
                    shape);
    const ColladaFile file{
        .nodes =
            R"(<node id="still"/><node id="n1"><translate sid="place">0 0 0</translate><instance_geometry url="#g"/></node>)",
        .libraries =
            colladaAnimation("n1/place.Z", "0 3", "0 32", sources, R"(<input semantic="INTERPOLATION" source="#shapes"/>
            <input semantic="IN_TANGENT" source="#in"/><input semantic="OUT_TANGENT" source="#out"/>)")};
    const LoadedScene loaded = parseScene("a.dae", file.text());
    CHECK(ModelPose(lastModel(loaded), 0, 0.75f).bounds().lower.y == Approx(height).margin(1e-4));
    CHECK(ModelPose(lastModel(loaded), 0, 3).bounds().lower.y == Approx(32));
}

TEST_CASE("assimp: a Collada morph has its weight at rest, and in a clip") {
    // The target lifts the third corner from 2 to 6. It need not have faces.
    const auto [method, corners, faces] = GENERATE(table<std::string, std::string, std::string>(
        {{"NORMALIZED", "0 0 0 1 0 0 0 0 6",
          R"(<triangles count="1"><input semantic="VERTEX" source="#u" offset="0"/><p>0 1 2</p></triangles>)"},
         {"RELATIVE", "0 0 0 0 0 0 0 0 4", ""}}));
    ColladaFile file{.nodes = R"(<node id="n1"><instance_controller url="#c"/></node>)",
                     .libraries = fmt::format(R"(<library_controllers><controller id="c"><morph source="#g" method="{}">
        <source id="t"><IDREF_array id="ta" count="1">tall</IDREF_array></source>
        <source id="w"><float_array id="wa" count="1">0.25</float_array></source>
        <targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets>
        </morph></controller></library_controllers>
        <library_geometries><geometry id="tall"><mesh><source id="q"><float_array id="qa" count="9">{}</float_array>
        <technique_common><accessor source="#qa" count="3" stride="3"><param name="X" type="float"/>
        <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
        <vertices id="u"><input semantic="POSITION" source="#q"/></vertices>{}</mesh></geometry></library_geometries>)",
                                              method, corners, faces)};
    const LoadedScene still = parseScene("a.dae", file.text());
    CHECK(still.warnings.empty());
    CHECK(lastModel(still).nodes.size() == 2);
    CHECK(isNear(lastModel(still).bounds.upper, {1, 3, 0}));
    file.libraries += colladaAnimation("w(0)", "0 2", "0 1");
    const LoadedScene moving = parseScene("a.dae", file.text());
    REQUIRE(lastModel(moving).rig);
    CHECK(isNear(ModelPose(lastModel(moving), 0, 1.5f).bounds().upper, {1, 5, 0}, 1e-3f));
}

TEST_CASE("assimp: a 3DS file's cameras and lights point at their targets") {
    const std::string spot =
        threeDsChunk(0x10, packedBytes(1.f, 0.5f, 0.f)) + threeDsChunk(0x4610, packedBytes(0.f, 0.f, 0.f, 40.f, 60.f));
    const std::string objects = threeDsObject("Eye", 0x4700, packedBytes(0.f, -5.f, 1.f, 0.f, 0.f, 1.f, 0.f, 40.f)) +
                                threeDsObject("Key", 0x4600, packedBytes(0.f, 0.f, 9.f) + spot) +
                                threeDsObject("Off", 0x4600, packedBytes(1.f, 0.f, 9.f) + threeDsChunk(0x4620, ""));
    const Scene scene = parseScene("a.3ds", threeDsFile(objects)).scene;
    const Camera& camera = scene.bookmarks.at(0).camera;
    CHECK(isNear(camera.eye, {0, 1, 5}));
    CHECK(isNear(cameraAxes(camera).forward, {0, 0, -1}));
    CHECK(std::abs(camera.fovDegrees - 46.826f) < 0.01f);  // 60 degrees across 4 by 3.
    REQUIRE(scene.lights.size() == 1);
    CHECK(isNear(scene.lights[0].position, {0, 9, 0}));
    CHECK(isNear(scene.lights[0].direction, {0, -1, 0}));
    CHECK(scene.lights[0].color == vec3(1, 0.5f, 0));
    CHECK(std::get<SpotLight>(scene.lights[0].source).outerDegrees == 30);
}

TEST_CASE("assimp: a survey keeps its centimetres") {
    const std::string twice = R"(
        <node id="a"><translate>5400000.1 0 0</translate><instance_geometry url="#g"/></node>
        <node id="b"><matrix>1 0 0 5400000.4 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_geometry url="#g"/></node>)";
    const auto [name, content] = GENERATE_COPY(table<std::string, std::string>(
        {{"vertices.dae", ColladaFile{.positions = "5400000.1 0 0 5400001.4 0 0 5400000.1 0 2"}.text()},
         {"nodes.dae", ColladaFile{.nodes = twice}.text()},
         {"packed.zae", zipOf({{"a.dae", ColladaFile{.nodes = twice}.text()}})},
         {"site.ifc", ifcFile("5400000.1,0.,0.")}}));
    CAPTURE(name);
    const LoadedScene loaded = parseScene(name, content);
    const Model& model = lastModel(loaded);
    CHECK(loaded.warnings.empty());
    CHECK(isNear(model.bounds.extent(), {1.3f, 2, 0}));
    CHECK(std::abs(model.origin.x + model.bounds.lower.x - 5400000.1) < 1e-4);
}

TEST_CASE("assimp: a broken file is refused by name") {
    const std::string loop = R"(<node id="a"><instance_node url="#a"/></node>)";
    const auto [name, content] = GENERATE_COPY(
        table<std::string, std::string>({{"empty.3ds", ""},
                                         {"cut.3ds", threeDsFile().substr(0, 40)},
                                         {"cut.3mf", threeMfFile().substr(0, 300)},
                                         {"cut.fbx", fbxFile("").substr(0, 400)},
                                         {"cut.ifc", ifcFile().substr(0, 500)},
                                         {"cut.dae", ColladaFile().text().substr(0, 900)},
                                         {"far.dae", ColladaFile{.positions = "0 0 0 1e30 0 0 0 0 2"}.text()},
                                         {"loop.dae", ColladaFile{.nodes = loop}.text()}}));
    CHECK_THAT(refusalOf(name, content), Catch::Matchers::StartsWith(name + ": "));
}

}  // namespace
}  // namespace raywalk::test
