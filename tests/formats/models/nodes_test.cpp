#include "formats/models/gltf_file.h"
#include "formats/obj/geometry.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {

TEST_CASE("glTF: a model keeps the file's nodes, with their names, parents and transforms") {
    GltfFile file;
    file.lists["scenes"] = R"({"nodes": [1]})";
    file.lists["nodes"] = R"({"name": "wheel", "mesh": 0, "matrix": [1,0,0,0, 2,1,0,0, 0,0,1,0, 3,0,0,1]},
        {"name": "car", "children": [0], "translation": [0, 0, 5], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 2, -3]},
        {"mesh": 0})";
    const LoadedScene loaded = file.load();
    CHECK(loaded.scene.nodes.size() == 1);
    const Model& model = lastModel(loaded);
    REQUIRE(model.nodes.size() == 3);
    CHECK((model.nodes[0].name == "wheel" && model.nodes[0].parent == 1));
    CHECK(model.nodes[0].transform.base.value()[1] == vec4(2, 1, 0, 0));
    CHECK((model.nodes[1].name == "car" && model.nodes[1].parent == kNoNode));
    CHECK(model.nodes[1].transform == Transform{{0, 0, 5}, Rotation(glm::quat(0.8f, 0, 0.6f, 0)), {1, 2, -3}});

    REQUIRE(model.submeshes.size() == 1);
    CHECK(model.submeshes[0].node == 0);
    const mat4 composed = model.nodes[1].transform.matrix() * model.nodes[0].transform.matrix();
    CHECK(isNear(transformPoint(composed, {1, 2, 3}), transformPoint(model.submeshes[0].modelFromMesh, {1, 2, 3})));
}

TEST_CASE("OBJ: objects and groups are nodes that name ranges of one mesh") {
    const std::string text =
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\n"
        "o front door\ng unused\ng glass\nf 1 2 3 4\ng glass\nf 1 2 3\ng\nf 1 2 3\ng glass # again\nf 1 2 3\n"
        "o roof\nf 1 2 3\ng glass\nf 1 2 3\n";
    const LoadedScene loaded = parseScene("house.obj", text);
    const Model& model = lastModel(loaded);
    std::vector<std::pair<std::string, std::uint32_t>> nodes;
    nodes.reserve(model.nodes.size());
    for (const ModelNode& node : model.nodes) nodes.emplace_back(node.name, node.parent);
    CHECK(nodes == decltype(nodes){{"house", kNoNode}, {"front door", 0}, {"glass", 1}, {"roof", 0}, {"glass", 3}});
    REQUIRE(model.submeshes.size() == 1);
    CHECK(model.submeshes[0].node == 0);
    CHECK(model.ranges ==
          std::vector<TriangleRange>{{0, 1, 3, 2}, {0, 4, 1, 1}, {0, 5, 1, 2}, {0, 6, 1, 3}, {0, 7, 1, 4}});
    CHECK(obj::groupTree(obj::parseGeometry("house.obj", text, 8), "house").ranges == model.ranges);
}

TEST_CASE("a model's tree is validated") {
    const auto mesh = std::make_shared<const Mesh>(Mesh{.positions = {vec3(0)}, .triangles = {uvec3(0), uvec3(0)}});
    const auto refusal = [&](const std::vector<ModelNode>& nodes, const std::vector<TriangleRange>& ranges = {}) {
        return refusalOf([&] { return makeModel({{.mesh = mesh, .node = 0}}, {}, nodes, ranges); });
    };
    const ModelNode root;
    CHECK(refusal({{.parent = 1}, root, {.parent = 0}}, {{0, 0, 1, 1}, {0, 1, 1, 2}}) == "nothing was refused");
    CHECK(refusal({}) == Holding{"node 0 is used"});
    CHECK(refusal({{.parent = 4}}) == Holding{"node 4 is used"});
    CHECK(refusal({{.parent = 1}, {.parent = 2}, {.parent = 1}}) == Holding{"its own ancestor"});
    CHECK(refusal({{.transform = {.scale = vec3(kInfinity)}}}) == Holding{"not finite"});
    CHECK(refusal({root}, {{0, 0, 1, 1}}) == Holding{"node 1 is used"});
    CHECK(refusal({root}, {{0, 1, 2, 0}}) == Holding{"not there"});
    CHECK(refusal({root}, {{1, 0, 1, 0}}) == Holding{"not there"});
    CHECK(refusal({root}, {{0, 0, 2, 0}, {0, 1, 1, 0}}) == Holding{"overlap"});
}

}  // namespace raywalk::test
