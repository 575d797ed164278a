#include <fmt/format.h>

#include "formats/fbx/records.h"
#include "formats/models/assimp_files.h"
#include "formats/models/posed_mesh.h"
#include "formats/parsing.h"
#include "formats/setup/cameras.h"
#include "scene/animation/posing.h"
#include "scene/animation/rig.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// A text FBX in metres with y up. Geometry 1 is the triangle (1,0,0), (2,0,0), (1,1,0), and the one take is 2 s long.
struct FbxText {
    static constexpr int kLinear = 0x4, kConstant = 0x2, kCubic = 0x408;

    static std::string property(std::string_view name, std::string_view value) {
        const char* const type = value.find(',') != value.npos ? "Vector3D" : "double";
        return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, value);
    }
    static std::string list(std::string_view name, std::string_view numbers) {
        return fmt::format("{}: *{} {{\na: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1, numbers);
    }

    void add(std::string_view kind, int id, std::string_view name, std::string_view subkind, std::string_view body) {
        objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", kind, id, name, subkind, body);
    }
    void link(int source, int destination, std::string_view to = "") {
        links += to.empty() ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                            : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, destination, to);
    }
    void addModel(int id, int parent, const std::string& properties, bool hasMesh = false) {
        add("Model", id, fmt::format("m{}", id), hasMesh ? "Mesh" : "Null", "Properties70: {\n" + properties + "}\n");
        link(id, parent);
        if (hasMesh) link(1, id);
    }
    // At 0 and 2 s.
    void key(int id, std::string_view to, std::string_view channel, std::string_view values, int flags = kLinear) {
        const int node = nextCurve++, curve = nextCurve++;
        add("AnimationCurveNode", node, "", "", "");
        add("AnimationCurve", curve, "", "",
            list("KeyTime", "0,92372316000") + list("KeyValueFloat", values) +
                list("KeyAttrFlags", std::to_string(flags)) + list("KeyAttrDataFloat", "0,0,218434821,0") +
                list("KeyAttrRefCount", "2"));
        link(node, 3);
        link(node, id, to);
        link(curve, node, channel);
    }

    [[nodiscard]] LoadedScene load() const {
        return parseScene("a.fbx",
                          "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                          "GlobalSettings: {\nProperties70: {\n" +
                              property("UnitScaleFactor", "100") + "}\n}\nObjects: {\n" + objects +
                              "}\nConnections: {\n" + links + "}\n");
    }

    std::string objects =
        "Geometry: 1, \"Geometry::\", \"Mesh\" {\n" + list("Vertices", "1,0,0,2,0,0,1,1,0") +
        list("PolygonVertexIndex", "0,1,-3") +
        "}\nAnimationStack: 2, \"AnimStack::walk\", \"\" {\n}\nAnimationLayer: 3, \"AnimLayer::\", \"\" {\n}\n";
    std::string links = "C: \"OO\",3,2\n";
    int nextCurve = 100;
};

// The triangle's first corner, in the last part.
vec3 fbxCorner(const LoadedScene& loaded, std::optional<float> seconds = {}) {
    const Model& model = lastModel(loaded);
    if (!seconds)
        return transformPoint(model.submeshes.back().modelFromMesh, model.submeshes.back().mesh->positions.at(0));
    REQUIRE(model.rig);
    const ModelPose pose(model, 0, *seconds);
    const RigSubmesh& submesh = model.rig->submeshes.back();
    const Mesh mesh =
        submesh.deformation ? posedMesh(*submesh.mesh, *submesh.deformation, pose.meshPose(submesh)) : *submesh.mesh;
    return transformPoint(pose.modelFromMesh(submesh), mesh.positions.at(0));
}

TEST_CASE("FBX: a keyed joint takes its pre-rotation and its translation once") {
    FbxText file;
    file.addModel(10, 0, "", true);
    file.addModel(11, 0, FbxText::property("PreRotation", "0,0,90") + FbxText::property("Lcl Translation", "0,5,0"));
    file.add("Deformer", 12, "", "Skin", "");
    // The inverse of where the joint is at rest.
    const std::string bind = FbxText::list("Transform", "0,-1,0,0,1,0,0,0,0,0,1,0,-5,0,0,1") +
                             FbxText::list("TransformLink", "0,1,0,0,-1,0,0,0,0,0,1,0,0,5,0,1");
    file.add("Deformer", 13, "", "Cluster",
             FbxText::list("Indexes", "0,1,2") + FbxText::list("Weights", "1,1,1") + bind);
    file.link(12, 1);
    file.link(13, 12);
    file.link(11, 13);
    file.key(11, "Lcl Rotation", "d|Z", "0,180");
    const LoadedScene loaded = file.load();
    CHECK(clipNames(loaded.scene) == std::vector<std::string>{"walk"});
    CHECK(isNear(fbxCorner(loaded, 0), {1, 0, 0}));
    CHECK(isNear(fbxCorner(loaded, 1), {5, 6, 0}));  // A quarter turn about 0,5,0.
}

TEST_CASE("FBX: a twisted skin keeps its girth by its share of dual quaternions") {
    // The corner is held half by a still joint, and half by one that turns a quarter about 0,0,0.
    const auto [type, girth] = GENERATE(table<std::string, float>(
        {{"Linear", 0.5f}, {"DualQuaternion", 0.707107f}, {"Blend", 0.25f * 0.707107f + 0.75f * 0.5f}}));
    FbxText file;
    file.addModel(10, 0, "", true);
    file.add("Deformer", 11, "", "Skin",
             fmt::format("SkinningType: \"{}\"\n", type) + FbxText::list("Indexes", "1,0") +
                 FbxText::list("BlendWeights", "1,0.25"));
    file.link(11, 1);
    const std::string identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
    for (const int joint : {12, 14}) {
        file.addModel(joint, 0, "");
        file.add("Deformer", joint + 1, "", "Cluster",
                 FbxText::list("Indexes", "0,1,2") + FbxText::list("Weights", "0.5,0.5,0.5") +
                     FbxText::list("Transform", identity) + FbxText::list("TransformLink", identity));
        file.link(joint + 1, 11);
        file.link(joint, joint + 1);
        file.key(joint, "Lcl Translation", "d|Z", "0,6");
    }
    file.key(14, "Lcl Rotation", "d|Z", "0,180");
    const LoadedScene loaded = file.load();
    CHECK(isNear(fbxCorner(loaded, 1), {girth, girth, 3}));
    CHECK(ModelPose(lastModel(loaded), 0, 1).bounds().upper.y >= girth);
}

// Model 10 shows the triangle, under a parent at 0,0,1. At 1 s model 11 stands at 0,4,1, has turned a quarter about x
// and is three times as large.
FbxText constrainedFbx(std::string_view type, std::string_view role, const std::string& properties) {
    FbxText file;
    file.addModel(9, 0, FbxText::property("Lcl Translation", "0,0,1"));
    file.addModel(10, 9, "", true);
    file.addModel(11, 0, FbxText::property("Lcl Translation", "0,0,1") + FbxText::property("Lcl Scaling", "3,3,3"));
    file.key(11, "Lcl Translation", "d|Y", "0,8");
    file.key(11, "Lcl Rotation", "d|X", "0,180");
    file.add("Constraint", 12, "rule", type, "Properties70: {\n" + properties + "}\n");
    file.link(10, 12, type == "Parent-Child" ? "Constrained object (Child)" : "Constrained Object");
    file.link(11, 12, role);
    return file;
}

TEST_CASE("FBX: constraints move a node in a clip") {
    const auto [type, role, properties, corner] = GENERATE(table<std::string, std::string, std::string, vec3>({
        {"Position From Positions", "Source", FbxText::property("Translation", "0,0,2"), {1, 4, 3}},
        {"Position From Positions", "Source", FbxText::property("Weight", "25"), {1, 1, 1}},
        {"Position From Positions", "Source", FbxText::property("AffectY", "0"), {1, 0, 1}},
        {"Rotation From Rotations", "Source", FbxText::property("Rotation", "0,0,90"), {0, 0, 2}},
        {"Scale From Scales", "Source", "", {3, 0, 1}},
        {"Parent-Child", "Source (Parent)", FbxText::property("m11.Offset T", "0,1,0"), {1, 4, 4}},
        {"Aim", "Aim At Object", "", {0, 1, 1}},
    }));
    CAPTURE(type, properties);
    const LoadedScene loaded = constrainedFbx(type, role, properties).load();
    CHECK(loaded.warnings.empty());
    CHECK(isNear(fbxCorner(loaded, 1), corner));
}

TEST_CASE("FBX: baked keys win over a constraint, and unbaked inverse kinematics get a warning") {
    FbxText baked = constrainedFbx("Position From Positions", "Source", "");
    baked.key(10, "Lcl Translation", "d|X", "0,2");
    CHECK(isNear(fbxCorner(baked.load(), 1), {2, 0, 1}));
    FbxText limb = constrainedFbx("Single Chain IK", "Effector", "");
    CHECK(anyHolds(limb.load().warnings, "the constraint \"rule\" is not followed"));
    limb.key(10, "Lcl Rotation", "d|X", "0,2");
    CHECK(limb.load().warnings.empty());
}

TEST_CASE("FBX: pivots, the order of rotations and the geometric transform hold at rest and in a clip") {
    FbxText file;
    // Of the corner: 1,0,1 by the geometry; 3,0,1 scaled about -1,0,0; then about 1,0,0 by z to 1,2,1, and by x.
    file.addModel(10, 0,
                  FbxText::property("GeometricTranslation", "0,0,1") + FbxText::property("ScalingPivot", "-1,0,0") +
                      FbxText::property("Lcl Scaling", "2,1,1") + FbxText::property("RotationPivot", "1,0,0") +
                      "P: \"RotationOrder\", \"enum\", \"\", \"\",5\n" + FbxText::property("Lcl Rotation", "90,0,90"),
                  true);
    file.key(10, "Lcl Translation", "d|X", "0,8");
    const LoadedScene loaded = file.load();
    CHECK(isNear(fbxCorner(loaded), {1, -1, 2}));
    CHECK(isNear(fbxCorner(loaded, 1), {5, -1, 2}));
}

TEST_CASE("FBX: a child takes its parent's scale as its InheritType says") {
    const auto [type, corner] = GENERATE(table<int, vec3>({{0, {2, 2, 0}}, {1, {2, 3, 0}}, {2, {2, 1, 0}}}));
    FbxText file;
    file.addModel(10, 0, FbxText::property("Lcl Scaling", "2,3,1"));
    file.addModel(11, 10,
                  fmt::format("P: \"InheritType\", \"enum\", \"\", \"\",{}\n", type) +
                      FbxText::property("Lcl Translation", "1,0,0") + FbxText::property("Lcl Rotation", "0,0,90"),
                  true);
    file.key(11, "Lcl Translation", "d|Z", "0,2");
    const LoadedScene loaded = file.load();
    CHECK(isNear(fbxCorner(loaded), corner));
    CHECK(isNear(fbxCorner(loaded, 1), corner + vec3(0, 0, 1)));
}

TEST_CASE("FBX: keys are constant, linear or eased") {
    const auto [flags, height] =
        GENERATE(table<int, float>({{FbxText::kConstant, 0.f}, {FbxText::kLinear, 8.f}, {FbxText::kCubic, 5.f}}));
    FbxText file;
    file.addModel(10, 0, "", true);
    file.key(10, "Lcl Translation", "d|Y", "0,32", flags);  // Eased, a quarter of the time goes 5/32 of the way.
    const LoadedScene loaded = file.load();
    CHECK(isNear(fbxCorner(loaded, 0.5f), {1, height, 0}, 1e-4f));
    CHECK(isNear(fbxCorner(loaded, 2), {1, 32, 0}));
}

TEST_CASE("FBX: a hidden node is not drawn, until a clip shows it") {
    FbxText file;
    file.addModel(10, 0, "", true);
    file.addModel(11, 0, FbxText::property("Visibility", "0"));
    file.addModel(12, 11, FbxText::property("Lcl Translation", "0,7,0"), true);
    CHECK(lastModel(file.load()).bounds.upper.y == 1);
    file.key(11, "Visibility", "d|Visibility", "0,1", FbxText::kConstant);
    const LoadedScene loaded = file.load();
    CHECK(lastModel(loaded).bounds.upper.y == 1);
    CHECK(ModelPose(lastModel(loaded), 0, 1).bounds().upper.y == 1);
    CHECK(ModelPose(lastModel(loaded), 0, 2).bounds().upper.y == 8);
}

TEST_CASE("FBX: a blend shape has its weight at rest, and shares it with its in-between") {
    FbxText file;
    file.addModel(10, 0, "", true);
    file.add("Deformer", 11, "", "BlendShape", "");
    file.add("Deformer", 12, "smile", "BlendShapeChannel",
             "DeformPercent: 25\n" + FbxText::list("FullWeights", "50,100"));
    for (const auto& [id, shift] : {std::pair(13, "0,0,4"), std::pair(14, "0,-2,0")}) {
        file.add("Geometry", id, fmt::format("s{}", id), "Shape",
                 FbxText::list("Indexes", "0") + FbxText::list("Vertices", shift) + FbxText::list("Normals", "0,0,0"));
        file.link(id, 12);
    }
    file.link(11, 1);
    file.link(12, 11);
    CHECK(isNear(fbxCorner(file.load()), {1, 0, 2}));
    file.key(12, "DeformPercent", "d|DeformPercent", "0,100");
    CHECK(isNear(fbxCorner(file.load(), 1.5f), {1, -1, 2}));
}

TEST_CASE("FBX: a camera, which looks along its x, follows its node") {
    FbxText file;
    file.addModel(10, 0, "", true);
    file.addModel(11, 0, "");
    file.add("NodeAttribute", 12, "", "Camera", "Properties70: {\n" + FbxText::property("FieldOfView", "40") + "}\n");
    file.link(12, 11);
    file.key(11, "Lcl Rotation", "d|Y", "0,180");
    LoadedScene loaded = file.load();
    chooseCamera(loaded, "m11");
    CHECK(isNear(cameraAxes(loaded.scene.camera).forward, {1, 0, 0}));
    CHECK(isNear(cameraAxes(posedCamera(loaded.scene, {0, 1}, loaded.scene.camera)).forward, {0, 0, -1}));
}

TEST_CASE("FBX: binary records hold numbers, texts and deflated arrays") {
    using Word = std::uint32_t;
    // The floats 1 and 2, in one stored block, with their Adler-32.
    const std::string deflated("\x78\x01\x01\x08\x00\xf7\xff\x00\x00\x80\x3f\x00\x00\x00\x40\x04\x83\x01\x00", 19);
    const std::string values = packedBytes('L', std::int64_t(-7), 'S', Word(2)) + "hi" +
                               packedBytes('f', Word(2), Word(1), Word(deflated.size())) + deflated;
    const std::string content =
        std::string("Kaydara FBX Binary  \0\x1a\0", 23) +
        packedBytes(Word(7400), Word(41 + values.size()), Word(3), Word(values.size()), '\1', 'K') + values +
        std::string(13, '\0');
    const fbx::Record root = fbx::readRecords(content);
    CHECK(root.child("K").value(0).integer() == -7);
    CHECK(root.child("K").value(1).bytes == "hi");
    CHECK(root.child("K").value(2).numbers() == std::vector<double>{1, 2});
    CHECK_THROWS_AS(fbx::readRecords(content.substr(0, 60)), InputError);
}

TEST_CASE("FBX: an old version is named") {
    CHECK(holds(refusalOf("a.fbx", "FBXHeaderExtension:  {\nFBXVersion: 6100\n}\n"), "is FBX 6.1, which is not read"));
}

}  // namespace
}  // namespace raywalk::test
