#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/number_lists.h"
#include "formats/native/values.h"
#include "formats/text/text_reader.h"

namespace raywalk::native {
namespace {

const Record<Mesh>& meshRecord() {
    static const Record<Mesh> record{
        field("single_sided", &Mesh::singleSided, flag(), "Rays pass through the back, except shadow rays."),
        field("slot", &Mesh::slot, whole<std::uint32_t>(0, limits::kMaterials - 1),
              "The material slot of all triangles."),
        field("positions", &Mesh::positions, packedList<vec3>(), "Three numbers for each vertex."),
        field("normals", &Mesh::normals, packedList<vec3>(),
              "Three for each vertex. Without them, triangles are flat."),
        field("tangents", &Mesh::tangents, packedList<vec4>(), "Four for each vertex, as in glTF."),
        field("uvs", &Mesh::uvs, packedList<vec2>(), "Two for each vertex; (0, 0) is an image's top-left corner."),
        field("second_uvs", &Mesh::secondUvs, packedList<vec2>(), "The same, for maps with uv_set 1."),
        field("colors", &Mesh::colors, packedList<vec4>(), "Linear red, green, blue and alpha for each vertex."),
        field("triangles", &Mesh::triangles, packedList<uvec3>(),
              "Three vertices each, counted from 0, counter-clockwise from outside."),
        field("slots", &Mesh::slots, packedList<std::uint32_t, std::uint32_t>(), "A material slot for each triangle."),
    };
    return record;
}

void readPart(const JsonNode& node, Submesh& submesh, Reading& reading) {
    constexpr std::array<std::string_view, 2> kKeys{"mesh", "matrix"};
    node.warnOfUnknownKeys(kKeys, reading.unknownKeys);
    const std::shared_ptr<const Model> model = namedMesh(node.at("mesh"), reading);
    if (!isSingleMesh(*model)) node.fail("a part cannot have parts");
    submesh.mesh = model->submeshes[0].mesh;
    if (const auto matrix = node.find("matrix")) matrix->numbers({&submesh.modelFromMesh[0].x, 16});
}

Json::Value writePart(const Submesh& submesh, Writing& writing) {
    return jsonObject(
        {{"mesh", writing.meshKeys.at(submesh.mesh.get())}, {"matrix", numberList({&submesh.modelFromMesh[0].x, 16})}});
}

const Codec<std::vector<Submesh>>& submeshesCodec() {
    static const auto codec =
        listOf(Codec<Submesh>{readPart, writePart,
                              closedSchema(jsonObject(
                                  {{"mesh", described(typeSchema("string"), "A key of meshes.")},
                                   {"matrix", described(listSchema(typeSchema("number"), 16), "Column by column.")}}))},
               limits::kInstances);
    return codec;
}

void checkMesh(const JsonNode& node, const Mesh& mesh) {
    const auto checkCount = [&](std::string_view key, std::size_t count, std::size_t wanted) {
        if (count == 0 || count == wanted) return;
        node.at(key).fail(fmt::format("\"{}\" has {} entries; expected {}", key, count, wanted));
    };
    const std::size_t vertices = mesh.positions.size();
    checkCount("normals", mesh.normals.size(), vertices);
    checkCount("tangents", mesh.tangents.size(), vertices);
    checkCount("uvs", mesh.uvs.size(), vertices);
    checkCount("second_uvs", mesh.secondUvs.size(), vertices);
    checkCount("colors", mesh.colors.size(), vertices);
    checkCount("slots", mesh.slots.size(), mesh.triangles.size());
    if (mesh.triangles.size() > limits::kPrimitives)
        node.fail(fmt::format("more than {} triangles", limits::kPrimitives));
    for (const uvec3& triangle : mesh.triangles) {
        const std::uint32_t last = std::max({triangle.x, triangle.y, triangle.z});
        if (last < vertices) continue;
        node.at("triangles")
            .fail(fmt::format("a triangle uses vertex {}, but there are {}, counted from 0", last, vertices));
    }
    if (!mesh.slots.empty() && std::ranges::max(mesh.slots) >= limits::kMaterials) {
        node.at("slots").fail(fmt::format("a slot is past the limit of {}", limits::kMaterials));
    }
}

}  // namespace

std::span<const std::string_view> meshKeys() {
    static const std::vector<std::string_view> keys = [] {
        std::vector<std::string_view> all = meshRecord().keys();
        all.emplace_back("parts");
        return all;
    }();
    return keys;
}

Json::Value meshProperties(Json::Value all) {
    all = meshRecord().properties(std::move(all));
    addMember(all, "parts",
              described(submeshesCodec().schema, "In place of all the above: placed copies of other meshes."));
    return all;
}

bool isSingleMesh(const Model& model) {
    return model.submeshes.size() == 1 && model.submeshes[0].modelFromMesh == mat4(1);
}

std::shared_ptr<const Model> readMesh(const JsonNode& node, Reading& reading) {
    if (const auto list = node.find("parts")) {
        for (const std::string_view key : meshRecord().keys()) {
            if (const auto own = node.find(key)) {
                reading.unknownKeys.push_back(
                    located(own->where(),
                            fmt::format("a mesh of \"parts\" has no \"{}\" of its own; each part's mesh has", key)));
            }
        }
        std::vector<Submesh> submeshes;
        submeshesCodec().read(*list, submeshes, reading);
        // An earlier model serves only if it shares the very meshes, since saving finds their keys by address.
        std::vector<std::uintptr_t> addresses;
        addresses.reserve(submeshes.size());
        for (const Submesh& submesh : submeshes)
            addresses.push_back(reinterpret_cast<std::uintptr_t>(submesh.mesh.get()));
        return reading.context.reused(makeModel(std::move(submeshes)),
                                      hashValues(addresses.data(), addresses.size(), 0));
    }
    Mesh mesh;
    meshRecord().readOwnKeys(node, mesh, reading);
    if (mesh.triangles.empty()) node.fail("a mesh needs \"positions\" and \"triangles\"");
    checkMesh(node, mesh);
    return reading.context.reused(makeModel(std::move(mesh)));
}

std::shared_ptr<const Model> namedMesh(const JsonNode& name, const Reading& reading) {
    const auto entry = reading.meshes.find(name.text());
    if (entry == reading.meshes.end()) name.fail(fmt::format("\"meshes\" has no {}", quote(name.text())));
    return entry->second;
}

Json::Value writeMesh(const Model& model, Writing& writing) {
    if (isSingleMesh(model)) return meshRecord().write(*model.submeshes[0].mesh, writing);
    return jsonObject({{"parts", submeshesCodec().write(model.submeshes, writing)}});
}

}  // namespace raywalk::native
