// Files that are not quite valid, as exporters write them.
#include "formats/models/gltf_file.h"
#include "support/catch.h"

namespace raywalk::test {

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("glTF: the later of two equal keys wins, and NaN in the JSON matters only where it is read") {
    GltfFile file;
    file.lists["nodes"] = R"({"mesh": 7, "mesh": 0.0, "scale": [5, 5, 5], "scale": [2, 3e0, 1],
        "extras": {"a": NaN, "a": -Infinity}})";
    CHECK(lastModel(file.load()).bounds.upper == vec3(2, 3, 0));
    file.lists["nodes"] = R"({"mesh": 0, "scale": [1, NaN, 1]})";
    CHECK(holds(file.refusal(), "nodes[0].scale[1]"));
}

TEST_CASE("glTF: a file that needs a later version is refused") {
    CHECK(holds(refusalOf("a.gltf", R"({"asset": {"version": "2.1", "minVersion": "2.1"}})"), "\"2.1\""));
    CHECK_NOTHROW(parseScene("a.gltf", R"({"asset": {"version": "2.1", "minVersion": "2.0"}})"));
}

TEST_CASE("glTF: a position may be NaN only if no triangle uses it") {
    GltfFile file;
    file.addAccessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, kNotANumber, 0, 0},
                            R"("componentType": 5126, "type": "VEC3", "count": 4)");
    file.addAccessor<std::uint8_t>({0, 1, 2, 2, 1, 0}, R"("componentType": 5121, "type": "SCALAR", "count": 6)");
    file.addAccessor<std::uint8_t>({0, 1, 3}, R"("componentType": 5121, "type": "SCALAR", "count": 3)");
    file.lists["nodes"] = R"({"mesh": 0, "weights": [1]})";
    file.setPrimitive(R"("attributes": {"POSITION": 1}, "indices": 2, "targets": [{"POSITION": 1}])");
    const LoadedScene loaded = file.load();
    CHECK(lastModel(loaded).bounds.upper == vec3(2, 2, 0));
    CHECK(loaded.warnings.empty());
    file.setPrimitive(R"("attributes": {"POSITION": 1}, "indices": 3)");
    CHECK(holds(file.refusal(), "holds nan in element 3"));
}

TEST_CASE("glTF: shading attributes that are NaN are replaced, and their neighbours kept") {
    GltfFile file;
    const std::string floats = R"("componentType": 5126, "count": 3, "type": )";
    file.addAccessor<float>({0, 0, 1, 0, 0, 1, kNotANumber, 0, 1}, floats + R"("VEC3")");
    file.addAccessor<float>({0, 1, 0, 1, kNotANumber, 0, 0, 1, 0, 1, 0, 1}, floats + R"("VEC4")");
    file.addAccessor<float>({kNotANumber, 5, 1, 0, 0, 1}, floats + R"("VEC2")");
    file.setPrimitive(R"("attributes": {"POSITION": 0, "NORMAL": 1, "TANGENT": 2, "TEXCOORD_0": 3, "COLOR_0": 1})");
    const LoadedScene loaded = file.load();
    const Mesh& mesh = lastMesh(loaded);
    CHECK(mesh.normals == std::vector<vec3>{{0, 0, 1}, {0, 0, 1}, {0, 0, 0}});
    CHECK(mesh.uvs == std::vector<vec2>{{0, 0}, {1, 0}, {0, 1}});
    CHECK(mesh.colors == std::vector<vec4>{{0, 0, 1, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}});
    // u grows along x, and v along y, so the image's top is at -y.
    CHECK(mesh.tangents == std::vector<vec4>{{0, 1, 0, 1}, {1, 0, 0, -1}, {0, 1, 0, 1}});
    CHECK(anyHolds(loaded.warnings, "not finite"));
}

}  // namespace raywalk::test
