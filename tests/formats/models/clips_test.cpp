#include "formats/models/animated_file.h"
#include "formats/models/posed_mesh.h"
#include "formats/setup/defaults.h"
#include "scene/animation/posing.h"
#include "scene/animation/rig.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

// Of the model's first moving part.
Mesh meshAt(const LoadedScene& loaded, float seconds) {
    const Model& model = lastModel(loaded);
    REQUIRE(model.rig);
    const RigSubmesh& submesh = model.rig->submeshes.at(0);
    const ModelPose pose(model, 0, seconds);
    Mesh mesh =
        submesh.deformation ? posedMesh(*submesh.mesh, *submesh.deformation, pose.meshPose(submesh)) : *submesh.mesh;
    for (vec3& position : mesh.positions) position = transformPoint(pose.modelFromMesh(submesh), position);
    return mesh;
}

bool hasVertex(const Mesh& mesh, vec3 wanted) {
    return std::ranges::any_of(mesh.positions, [&](vec3 position) { return isNear(position, wanted, 1e-4f); });
}

TEST_CASE("a glTF mesh is morphed, and then skinned by all its sets of weights") {
    AnimatedFile file;
    file.makeBendingSheet(2);
    const LoadedScene loaded = file.load();
    CHECK(loaded.warnings.empty());
    CHECK(clipNames(loaded.scene) == std::vector<std::string>{"move"});
    const Mesh mesh = meshAt(loaded, 1);
    CHECK(isNear(mesh.positions[0], {-0.5f, 0, 0}));
    CHECK(isNear(mesh.positions[5], {0.25f, 1.25f, 0}));
    CHECK(isNear(mesh.positions[7], {-1, 1, 0.5f}));
    CHECK(isNear(mesh.normals[8], {0, 2, 1}));
    const Aabb bounds = ModelPose(lastModel(loaded), 0, 1).bounds();
    for (const vec3 position : mesh.positions) CHECK(glm::clamp(position, bounds.lower, bounds.upper) == position);
    CHECK(lastMesh(loaded).positions == meshAt(loaded, 0).positions);
}

TEST_CASE("framing covers the whole of the chosen clip") {
    AnimatedFile file;
    file.addChannel(R"("node": 0, "path": "translation")", {0, 1, 2}, {0, 0, 0, 10, 0, 0, 0, 0, 0}, 3);
    LoadedScene loaded = file.load();
    loaded.scene.settings.clipTime = {0};
    applyDefaults(loaded, "");
    CHECK(isNear(loaded.scene.camera.lookAt, {5.5f, 0.5f, 0}));
}

TEST_CASE("pointers change materials, lights, cameras and what is seen") {
    AnimatedFile file;
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 1)");
    file.lists["materials"] = R"({}, {"alphaMode": "BLEND", "emissiveFactor": [1, 0.5, 0]})";
    file.lists["cameras"] = R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})";
    file.topLevel = R"("extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 4}]}},)";
    file.lists["nodes"] = R"({"children": [1, 2]}, {"camera": 0, "translation": [0, 0, 5]},
        {"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}, "KHR_node_visibility": {"visible": false}}})";
    file.addPointer("/materials/1/pbrMetallicRoughness/baseColorFactor", {1, 1, 1, 1, 0, 0.5f, 1, 0}, 4);
    file.addPointer("/materials/1/extensions/KHR_materials_emissive_strength/emissiveStrength", {0, 8}, 1);
    file.addPointer("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 0}, 1);
    file.addPointer("/cameras/0/perspective/yfov", {0, kPi / 2}, 1);
    file.addPointer("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", {0, kPi / 2}, 1);
    file.addPointer("/nodes/0/translation", {0, 0, 0, 2, 0, 0}, 3);
    file.addPointer("/nodes/2/extensions/KHR_node_visibility/visible", {0, 1}, 1, "STEP");
    const Scene scene = file.load().scene;
    CHECK(sceneBounds(scene).empty());
    CHECK(scene.lights.at(0).intensity == 0);

    const Scene middle = posedScene(scene, {0, 0.5f});
    const Material& material = middle.materials.at(0);
    CHECK((material.color == vec3(0.5f, 0.75f, 1) && material.opacity == 0.5f && material.pbr.roughness == 1));
    CHECK(material.emission == vec3(4, 2, 0));
    CHECK((middle.lights[0].intensity == 0 &&
           std::abs(std::get<SpotLight>(middle.lights[0].source).outerDegrees - 45) < 1e-4f));
    const Camera camera = posedCamera(scene, {0, 0.5f}, scene.camera);
    CHECK((isNear(camera.eye, {1, 0, 5}) && std::abs(camera.fovDegrees - 45) < 1e-4f));

    const Scene end = posedScene(scene, {0, 1});
    CHECK(isNear(sceneBounds(end).upper, {3, 1, 0}));
    CHECK((end.lights[0].intensity == 4 && isNear(end.lights[0].position, {2, 0, 0})));
}

TEST_CASE("a channel that cannot be played costs only itself, and says where it is") {
    AnimatedFile file;
    file.addChannel(R"("node": 0, "path": "scale")", {0, 1}, {1, 1, 1, 2, 2, 2}, 3);
    const std::string place = R"("node": 0, "path": "translation")";
    std::string cause;
    SECTION("times that fall") {
        file.addChannel(place, {1, 0.5f}, {0, 0, 0, 1, 1, 1}, 3);
        cause = "the times fall from 1 to 0.5";
    }
    SECTION("too few values") {
        file.addChannel(place, {0, 1}, {0, 0, 0}, 3);
        cause = "2 times and 1 values";
    }
    SECTION("values of another width") {
        file.addChannel(place, {0, 1}, {0, 0, 1, 1}, 2);
        cause = "takes 3 numbers";
    }
    SECTION("a node that is not there") {
        file.addPointer("/nodes/7/scale", {1, 1, 1, 1, 1, 1}, 3);
        cause = "names nothing";
    }
    SECTION("an unknown value") {
        file.addPointer("/nodes/0/smell", {0, 1}, 1);
        cause = "no value that can be animated";
    }
    const LoadedScene loaded = file.load();
    REQUIRE(loaded.warnings.size() == 1);
    CHECK(loaded.warnings[0] == Holding{cause});
    CHECK(loaded.warnings[0] == Holding{"animations[0]"});
    CHECK(isNear(meshAt(loaded, 1).positions[1], {2, 0, 0}));
}

TEST_CASE("weights that sum to 0 leave their vertex where it is, and a joint out of range is refused") {
    AnimatedFile file;
    file.lists["nodes"] = R"({"mesh": 0, "skin": 0}, {})";
    file.lists["skins"] = R"({"joints": [1]})";
    file.addChannel(R"("node": 1, "path": "translation")", {0, 1}, {0, 0, 0, 0, 0, 3}, 3);
    const auto bindTo = [&](std::uint8_t joint) {
        const int joints = file.addList(std::vector(12, joint), 4, 5121);
        file.setPrimitive(fmt::format(R"("attributes": {{"POSITION": 0, "JOINTS_0": {}, "WEIGHTS_0": {}}})", joints,
                                      file.addFloats({0, 0, 0, 0, 0.5f, 0, 0, 0, 1, 1, 0, 0}, 4)));
    };
    bindTo(0);
    const LoadedScene loaded = file.load();
    CHECK(anyHolds(loaded.warnings, "weights sum to 0"));
    CHECK(meshAt(loaded, 1).positions == std::vector<vec3>{{0, 0, 0}, {1, 0, 3}, {0, 1, 3}});
    bindTo(1);
    CHECK(file.refusal() == Holding{"uses joint 1, but its skin has 1"});
}

TEST_CASE("a Collada clip moves a skin") {
    const auto source = [](std::string_view id, std::string_view numbers, int count, int stride,
                           std::string_view params) {
        const char* list = params.find("\"name\"") == params.npos ? "float_array" : "Name_array";
        return fmt::format(R"(<source id="{0}"><{5} id="{0}-a" count="{1}">{2}</{5}><technique_common>
            <accessor source="#{0}-a" count="{6}" stride="{3}">{4}</accessor></technique_common></source>)",
                           id, count * stride, numbers, stride, params, list, count);
    };
    const std::string one = R"(<param name="X" type="float"/>)";
    const std::string three = one + R"(<param name="Y" type="float"/><param name="Z" type="float"/>)";
    const std::string text = fmt::format(
        R"(<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <library_geometries><geometry id="g"><mesh>{}<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
        <library_controllers><controller id="c"><skin source="#g"><bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
          {}{}{}
          <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
          <vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
          <vcount> 1 1 1</vcount><v> 0 0 0 0 1 0</v></vertex_weights></skin></controller></library_controllers>
        <library_animations><animation id="lift">{}{}<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#o"/></sampler>
          <channel source="#s" target="tip/place"/></animation></library_animations>
        <library_visual_scenes><visual_scene id="all"><node id="foot" sid="foot" type="JOINT">
          <node id="tip" sid="tip" type="JOINT"><translate sid="place">0 0 0</translate></node></node>
          <node id="body"><instance_controller url="#c"><skeleton>#foot</skeleton></instance_controller></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#all"/></scene></COLLADA>)",
        source("p", "0 0 0 1 0 0 0 1 0", 3, 3, three),
        source("j", "foot tip", 2, 1, R"(<param name="JOINT" type="name"/>)"),
        source("b", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", 2, 16,
               R"(<param name="TRANSFORM" type="float4x4"/>)"),
        source("w", "1", 1, 1, one), source("t", "0 2", 2, 1, one), source("o", "0 0 0 0 4 0", 2, 3, three));
    const LoadedScene loaded = parseScene("a.dae", text);
    CHECK(clipsOf(loaded.scene).at(0).seconds == 2);
    const Mesh mesh = meshAt(loaded, 0.5f);
    CHECK((hasVertex(mesh, {0, 2, 0}) && hasVertex(mesh, {1, 0, 0})));
}

}  // namespace
}  // namespace raywalk::test
