#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include "formats/models/gltf_file.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {

TEST_CASE("glTF: nodes compose, and share their mesh") {
    GltfFile file;
    file.lists["nodes"] = R"({"children": [1, 2], "translation": [0, 0, 5], "rotation": [0, 0, 0.70710678, 0.70710678]},
        {"mesh": 0, "scale": [-2, 1, 1]}, {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 3,0,0,1]}, {"mesh": 0})";
    const LoadedScene loaded = file.load();
    const std::vector<Submesh>& submeshes = lastModel(loaded).submeshes;
    REQUIRE(submeshes.size() == 2);
    CHECK(submeshes[0].mesh == submeshes[1].mesh);
    CHECK(isNear(transformPoint(submeshes[0].modelFromMesh, {1, 0, 0}), {0, -2, 5}));
    CHECK(isNear(transformPoint(submeshes[1].modelFromMesh, {0, 0, 0}), {0, 3, 5}));
    CHECK((loaded.wantsCamera && loaded.wantsLight));
}

TEST_CASE("glTF: interleaved, quantised strips and fans") {
    GltfFile file;
    file.addNumbers<std::int16_t>({0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9, 32767, 32767, 0, 9},
                                  R"(, "byteStride": 8)");
    file.addAccessor(R"("bufferView": 1, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 4)");
    file.addAccessor<std::uint8_t>({0, 1, 3, 2}, R"("componentType": 5121, "type": "SCALAR", "count": 4)");
    for (const char* rest : {R"("mode": 5)", R"("mode": 6, "indices": 2)"}) {
        file.setPrimitive(R"("attributes": {"POSITION": 1}, )" + std::string(rest));
        const LoadedScene loaded = file.load();
        REQUIRE(lastMesh(loaded).triangles.size() == 2);
        CHECK(areaVector(lastMesh(loaded), 0) == vec3(0, 0, 0.5f));
        CHECK(areaVector(lastMesh(loaded), 1) == vec3(0, 0, 0.5f));
    }
    file.setPrimitive(R"("attributes": {"POSITION": 1}, "mode": 1)");
    CHECK(anyHolds(file.load().warnings, "lines are not drawn"));
}

TEST_CASE("glTF: a primitive takes only the vertices it uses, from a sparse accessor of any size") {
    GltfFile file;
    file.addAccessor<std::uint32_t>({7, 50, 1'999'999'999}, R"("componentType": 5125, "type": "SCALAR", "count": 3)");
    file.addAccessor(R"("componentType": 5126, "type": "VEC3", "count": 2000000000, "sparse": {"count": 2,
        "indices": {"bufferView": 1, "byteOffset": 4, "componentType": 5125}, "values": {"bufferView": 0, "byteOffset": 12}})");
    file.setPrimitive(R"("attributes": {"POSITION": 2}, "indices": 1)");
    const LoadedScene loaded = file.load();
    CHECK(lastMesh(loaded).positions == std::vector<vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

TEST_CASE("glTF: instances apply before their node's transform") {
    GltfFile file;
    file.lists["nodes"] =
        R"({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})";
    const LoadedScene loaded = file.load();
    REQUIRE(lastModel(loaded).submeshes.size() == 3);
    CHECK(transformPoint(lastModel(loaded).submeshes[2].modelFromMesh, {1, 0, 0}) == vec3(2, 2, 0));
}

TEST_CASE("glTF: the rest pose has the default morph weights and the joints' places") {
    GltfFile file;
    file.addAccessor(R"("componentType": 5121, "type": "VEC4", "count": 3)");
    file.addAccessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
                            R"("componentType": 5126, "type": "VEC4", "count": 3)");
    file.setPrimitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}])");
    file.lists["nodes"] =
        R"({"mesh": 0, "skin": 0, "weights": [0.5], "translation": [9, 9, 9]}, {"translation": [0, 0, 4]})";
    file.lists["skins"] = R"({"joints": [1]})";
    file.lists["animations"] = "{}";
    const LoadedScene loaded = file.load();
    CHECK(lastModel(loaded).bounds.upper == vec3(1.5f, 1.5f, 4));
}

TEST_CASE("glTF: Draco meshes are decoded, and damaged ones refused") {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int attribute = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<vec3, 3> corners{vec3(0, 0, 0), vec3(4, 0, 0), vec3(0, 3, 0)};
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
    draco::EncoderBuffer encoded;
    REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    const auto fileOf = [](std::string_view bytes, const std::string& count = "3") {
        GltfFile file;
        file.addView(bytes);
        file.addAccessor(R"("componentType": 5126, "type": "VEC3", "count": )" + count);
        file.addAccessor(R"("componentType": 5123, "type": "SCALAR", "count": )" + count);
        file.setPrimitive(R"("attributes": {"POSITION": 1}, "indices": 2,
            "extensions": {"KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}})");
        file.lists["extensionsRequired"] = R"("KHR_draco_mesh_compression")";
        return file;
    };
    for (const char* count : {"3", "2", "9"}) {
        CHECK(areaVector(lastMesh(fileOf({encoded.data(), encoded.size()}, count).load()), 0) == vec3(0, 0, 6));
    }
    CHECK(holds(fileOf({encoded.data(), encoded.size() / 2}).refusal(), "is damaged"));
}

TEST_CASE("glTF: buffers come from escaped file names and from data URIs") {
    const ScratchFolder folder;
    folder.write("a+b c.bin", std::string("\0\0\0\1\0\0\0\1\0", 9));
    for (const std::string uri : {"a+b%20c.bin", "data:any/type;base64,AAAAAQAAAAEA"}) {
        const LoadedScene loaded = loadScene(folder.write("a.gltf",
                                                          R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 9}],
            "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3.0}],
            "buffers": [{"byteLength": 9, "uri": ")" + uri + "\"}]}"));
        CHECK(areaVector(lastMesh(loaded), 0).z == 0.5f);
    }
}

TEST_CASE("glTF: every index and length is checked") {
    const auto refusalWith = [](const std::string& list, const std::string& items) {
        GltfFile file;
        file.lists[list] = items;
        return file.refusal();
    };
    CHECK(holds(refusalWith("nodes", R"({"children": [1]}, {"children": [0]})"), "cycle"));
    CHECK(holds(refusalWith("nodes", R"({"children": [1, 1]}, {"mesh": 0})"), "must form trees"));
    CHECK(holds(refusalWith("nodes", R"({"mesh": 3})"), "mesh 3 is used"));
    CHECK(holds(refusalWith("nodes", R"({"mesh": "0"})"), "\"mesh\" is \"0\""));
    CHECK(holds(refusalWith("nodes", R"({"mesh": 0, "scale": [1, 2]})"), "\"scale\" has 2 numbers"));
    CHECK(holds(refusalWith("bufferViews", R"({"buffer": 0, "byteOffset": 4, "byteLength": 36})"), "ends at byte 40"));
    CHECK(holds(refusalWith("accessors", R"({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6})"),
                "accessor 0 ends at byte 72"));
    CHECK(holds(refusalWith("accessors", R"({"componentType": 5126, "type": "VEC3", "count": 2000000000})"),
                "claims 2000000000 elements"));
    CHECK(holds(refusalWith("extensionsRequired", R"("ACME_folded_meshes")"), "\"ACME_folded_meshes\""));

    GltfFile file;
    file.addAccessor<std::uint8_t>({0, 1, 3}, R"("componentType": 5121, "type": "SCALAR", "count": 3)");
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "indices": 1)");
    CHECK(holds(file.refusal(), "uses vertex 3"));

    const std::string whole = GltfFile().glb();
    for (std::size_t size = 0; size < whole.size(); size += 7)
        CHECK(refusalOf("a.glb", whole.substr(0, size)).starts_with("a.glb"));
}

}  // namespace raywalk::test
