#include <fmt/core.h>
#include <meshoptimizer.h>

#include "formats/models/gltf_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

template <typename Encode, typename... Arguments>
std::string meshoptEncoded(Encode encode, Arguments... arguments) {
    std::vector<unsigned char> bytes(4096);
    bytes.resize(encode(bytes.data(), bytes.size(), arguments...));
    return {bytes.begin(), bytes.end()};
}

template <typename Element>
std::string meshoptVertices(const std::vector<Element>& elements) {
    meshopt_encodeVertexVersion(0);
    return meshoptEncoded(meshopt_encodeVertexBuffer, elements.data(), elements.size(), sizeof(Element));
}

// Its buffer views lie in a placeholder, so that only the compressed data can fill them.
class MeshoptFile : public GltfFile {
public:
    MeshoptFile() {
        moreBuffers = R"(, {"byteLength": 4000000000})";
        lists["extensionsRequired"] = R"("EXT_meshopt_compression", "KHR_meshopt_compression")";
    }

    void addCompressed(std::string_view bytes, std::size_t count, std::size_t stride, const std::string& fields,
                       const std::string& accessor) {
        const std::size_t offset = binarySize();
        addView(bytes);
        const int view = addViewOf(fmt::format(R"("buffer": 1, "byteLength": {}, "extensions": {{"{}":
            {{"buffer": 0, "byteOffset": {}, "byteLength": {}, "count": {}, "byteStride": {}, {}}}}})",
                                               std::min<std::size_t>(count * stride, 4'000'000'000), extension, offset,
                                               bytes.size(), count, stride, fields));
        addAccessor(fmt::format(R"("bufferView": {}, "count": 3, {})", view, accessor));
    }

    std::string extension = "EXT_meshopt_compression";
};

const std::string kFloatVectors = R"("componentType": 5126, "type": "VEC3")";

}  // namespace

TEST_CASE("glTF: meshopt's modes and filters are decoded") {
    const std::array<unsigned, 3> corners{0, 2, 1};
    using Shorts = glm::vec<4, std::int16_t>;
    using IndexEncoder = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
    meshopt_encodeIndexVersion(1);
    for (const bool isList : {true, false}) {
        MeshoptFile file;
        if (isList) file.extension = "KHR_meshopt_compression";
        // The top byte is an exponent of 2, so these are 3 * 2 and 5 / 2.
        file.addCompressed(meshoptVertices<uvec3>({{0, 0, 0}, {0x01000003, 0, 0}, {0, 0xFF000005, 0}}), 3, 12,
                           R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL")", kFloatVectors);
        const IndexEncoder encoder =
            isList ? IndexEncoder(meshopt_encodeIndexSequence) : IndexEncoder(meshopt_encodeIndexBuffer);
        file.addCompressed(meshoptEncoded(encoder, corners.data(), corners.size()), 3, 2,
                           isList ? R"("mode": "INDICES")" : R"("mode": "TRIANGLES")",
                           R"("componentType": 5123, "type": "SCALAR")");
        // Halfway from +z to +x; and a quaternion whose left-out component, x, is all of it.
        const std::string shorts = R"("componentType": 5122, "normalized": true, "type": "VEC4")";
        file.addCompressed(meshoptVertices(std::vector(3, Shorts(16384, 0, 32767, 32767))), 3, 8,
                           R"("mode": "ATTRIBUTES", "filter": "OCTAHEDRAL")", shorts);
        file.addCompressed(meshoptVertices(std::vector(3, Shorts(0, 0, 0, 32764))), 3, 8,
                           R"("mode": "ATTRIBUTES", "filter": "QUATERNION")", shorts);
        file.setPrimitive(R"("attributes": {"POSITION": 1, "NORMAL": 0, "TANGENT": 3, "COLOR_0": 4}, "indices": 2)");
        const LoadedScene loaded = file.load();
        const Mesh& mesh = lastMesh(loaded);
        CHECK(areaVector(mesh, 0) == vec3(0, 0, -7.5f));
        CHECK(isNear(mesh.tangents.at(2), glm::normalize(vec3(1, 0, 1)), 1e-4f));
        CHECK(mesh.colors.at(2) == vec4(1, 0, 0, 0));
    }
}

TEST_CASE("glTF: what meshopt data claims is checked before it is decoded") {
    const std::string valid = meshoptVertices(std::vector(3, vec3(1)));
    const auto refusalWith = [](std::string_view bytes, std::size_t count, std::size_t stride,
                                const std::string& fields = R"("mode": "ATTRIBUTES")") {
        MeshoptFile file;
        file.addCompressed(bytes, count, stride, fields, kFloatVectors);
        file.setPrimitive(R"("attributes": {"POSITION": 1})");
        return file.refusal();
    };
    CHECK(holds(refusalWith(valid, 3, 12), "accepted"));
    CHECK(holds(refusalWith(valid.substr(0, valid.size() - 1), 3, 12), "is damaged"));
    CHECK(holds(refusalWith(valid, 2'000'000'000, 12), "the limit is"));
    CHECK(holds(refusalWith(valid, 350'000'000, 12), "count times its stride"));
    CHECK(holds(refusalWith(valid, 300'000'000, 12), "cannot hold"));
    for (const int stride : {0, 6, 260}) CHECK(holds(refusalWith(valid, 3, stride), "a multiple of 4"));
    CHECK(holds(refusalWith(valid, 4, 2, R"("mode": "TRIANGLES")"), "a multiple of 3"));
    CHECK(holds(refusalWith(valid, 3, 12, R"("mode": "INDICES")"), "2 or 4"));
    CHECK(holds(refusalWith(valid, 3, 12, R"("mode": "ATTRIBUTES", "filter": "OCTAHEDRAL")"), "4 or 8"));
    CHECK(holds(refusalWith(valid, 3, 12, R"("mode": "ATTRIBUTES", "filter": "QUATERNION")"), "expected 8"));
    CHECK(holds(refusalWith("\xA1" + valid, 3, 12), MESHOPTIMIZER_VERSION < 230 ? "too old" : "is damaged"));
}

TEST_CASE("glTF: meshopt's colour filter is decoded, or the library's age is named") {
    MeshoptFile file;
    file.extension = "KHR_meshopt_compression";
    // Full luma and no chroma.
    file.addCompressed(meshoptVertices(std::vector(3, Rgba8(255, 0, 0, 255))), 3, 4,
                       R"("mode": "ATTRIBUTES", "filter": "COLOR")",
                       R"("componentType": 5121, "normalized": true, "type": "VEC4")");
    file.setPrimitive(R"("attributes": {"POSITION": 0, "COLOR_0": 1})");
    if constexpr (MESHOPTIMIZER_VERSION >= 250) {
        CHECK(lastMesh(file.load()).colors.at(0) == vec4(1));
    } else {
        CHECK(holds(file.refusal(), "too old"));
    }
}

TEST_CASE("glTF: meshopt's uncompressed fallback is taken where there is one") {
    GltfFile file;
    file.lists["bufferViews"] = R"({"buffer": 0, "byteLength": 36, "extensions": {"KHR_meshopt_compression":
        {"buffer": 0, "byteLength": 4, "count": 3, "byteStride": 12, "mode": "ATTRIBUTES"}}})";
    CHECK(areaVector(lastMesh(file.load()), 0) == vec3(0, 0, 0.5f));
}

}  // namespace raywalk::test
