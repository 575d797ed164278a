#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "formats/parsing.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test::scans {

template <typename Number>
std::string bytesOf(std::initializer_list<Number> numbers, std::endian order = std::endian::little) {
    std::string bytes;
    for (const Number number : numbers) {
        auto stored = std::bit_cast<std::array<char, sizeof(Number)>>(number);
        if (order != std::endian::native) std::ranges::reverse(stored);
        bytes.append(stored.begin(), stored.end());
    }
    return bytes;
}

std::string plyHeader(const std::string& format, const std::string& vertices = "4") {
    return "ply\nformat " + format + " 1.0\ncomment a dart\nelement vertex " + vertices +
           "\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty uchar flags\n"
           "property list uchar int vertex_indices\nend_header\n";
}

constexpr const char* kDart = "0 0 0\n2 1 0\n0 2 0\n1 1 0\n7 4 0 1 2 3\n";

TEST_CASE("PLY: text and both byte orders give the same concave face") {
    const LoadedScene text = parseScene("a.ply", plyHeader("ascii") + kDart);
    CHECK(areaVector(lastMesh(text), 0).z == 0.5f);
    CHECK(areaVector(lastMesh(text), 1).z == 0.5f);
    CHECK(isSameContent(parseScene("a.PLY", savedOnWindows(plyHeader("ascii") + kDart)), text));
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const std::string binary = plyHeader(order == std::endian::big ? "binary_big_endian" : "binary_little_endian") +
                                   bytesOf<float>({0, 0, 0, 2, 1, 0, 0, 2, 0, 1, 1, 0}, order) + "\7\4" +
                                   bytesOf({0, 1, 2, 3}, order);
        CHECK(isSameContent(parseScene("a", binary), text));
        CHECK(holds(refusalOf("a.ply", binary.substr(0, binary.size() - 1)), "the file ends"));
    }
}

TEST_CASE("PLY: colours, coordinates and strips") {
    const LoadedScene loaded = parseScene(
        "a.ply",
        "ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\nelement vertex 4\n"
        "property double x\nproperty double y\nproperty double z\nproperty uchar red\nproperty uchar green\n"
        "property uchar blue\nproperty float s\nproperty float t\nend_header\n8 0 1 2 3 -1 0 1 2\n"
        "0 0 0 255 188 0 0 .25\n1 0 0 0 0 0 0 0\n0 1 0 0 0 0 0 0\n1 1 0 0 0 0 0 0\n");
    const Mesh& mesh = lastMesh(loaded);
    REQUIRE(mesh.triangles.size() == 3);
    CHECK(areaVector(mesh, 1).z == 0.5f);
    CHECK(isNear(mesh.colors.at(0), {1, 0.5029f, 0}, 1e-3f));
    CHECK(mesh.uvs.at(0) == vec2(0, 0.75f));
}

// Two triangles, whose lines go on with the values of `faceProperties`.
std::string plyPair(const std::string& faceProperties, const std::string& first, const std::string& second) {
    return "ply\nformat ascii 1.0\ncomment TextureFile red.ppm\ncomment TextureFile C:\\Scans\\blue.ppm\nelement "
           "vertex 4\n"
           "property float x\nproperty float y\nproperty float z\nelement face 2\n"
           "property list uchar int vertex_indices\n" +
           faceProperties + "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2 " + first + "\n3 2 1 3 " + second + "\n";
}

TEST_CASE("PLY: faces may have colours of their own, as reals up to 255 too") {
    for (const std::string type : {"uchar", "float"}) {
        const std::string colors = fmt::format("property {0} r\nproperty {0} g\nproperty {0} b\n", type);
        const LoadedScene loaded = parseScene("a.ply", plyPair(colors, "255 0 0", "0 188 0"));
        const Mesh& mesh = lastMesh(loaded);
        for (int corner = 0; corner < 3; ++corner) {
            CHECK(isNear(mesh.colors.at(mesh.triangles.at(0)[corner]), {1, 0, 0}));
            CHECK(isNear(mesh.colors.at(mesh.triangles.at(1)[corner]), {0, 0.5029f, 0}, 1e-3f));
        }
    }
}

TEST_CASE("PLY: each face chooses among the textures, and may have no coordinates") {
    const ScratchFolder folder;
    folder.write("red.ppm", "P3 1 1 255 255 0 0");
    folder.write("blue.ppm", "P3 1 1 255 0 0 255");
    const std::string properties = "property list uchar float texcoord\nproperty int texnumber\n";
    const LoadedScene loaded = parseScene(folder.path() / "a.ply", plyPair(properties, "0 -1", "6 0 0 1 0 .5 .25 1"));
    const Mesh& mesh = lastMesh(loaded);
    CHECK(mesh.slots == std::vector<std::uint32_t>{0, 1});
    CHECK(mesh.uvs.at(mesh.triangles.at(1).z) == vec2(0.5f, 0.75f));
    CHECK(loaded.scene.materials.at(1).maps.at(0).image->file.filename() == "blue.ppm");
    CHECK(holds(refusalOf("a.ply", plyPair(properties, "0 0", "0 2")), "a face uses texture 2"));
}

TEST_CASE("PLY and STL: triangles beyond the header's count are warned of") {
    CHECK(anyHolds(parseScene("a.ply", plyHeader("ascii") + kDart + "0 3 0 1 2\n").warnings, "goes on after"));
    CHECK(parseScene("a.ply", plyHeader("ascii") + kDart + "\r\n\x1A").warnings.empty());
    const std::string facet = bytesOf<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + "  ";
    const std::string header(80, ' ');
    CHECK(anyHolds(parseScene("a.stl", header + bytesOf({1}) + facet + facet).warnings, "50 bytes after them"));
    CHECK(lastMesh(parseScene("a.stl", header + bytesOf({0}) + facet + facet)).triangles.size() == 2);
}

TEST_CASE("PLY: counts and indices are checked") {
    CHECK(holds(refusalOf("a.ply", plyHeader("ascii", "4000000000") + kDart), "a.ply:4: the file is too short"));
    CHECK(holds(refusalOf("a.ply", plyHeader("ascii") + "0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 3 0 1 4\n"),
                "a.ply:16: a face uses vertex 4"));
    CHECK(holds(refusalOf("a.ply", plyHeader("ascii") + "nan" + (kDart + 1)), "a.ply:12: found nan"));
    CHECK(holds(refusalOf("a.ply", plyHeader("ascii") + "0 0 0 1\n" + kDart), "more than the header describes"));
}

TEST_CASE("PLY: a vertex that no face uses may be NaN") {
    const LoadedScene loaded =
        parseScene("a.ply", plyHeader("ascii", "4") + "0 0 0\nnan inf 1e38\n2 0 0\n0 1 0\n0 3 0 2 3\n");
    CHECK(areaVector(lastMesh(loaded), 0) == vec3(0, 0, 1));
    CHECK(lastModel(loaded).bounds.upper == vec3(2, 1, 0));
}

TEST_CASE("PLY: types that the format lacks are read, or in text skipped") {
    const auto header = [](const std::string& format, const std::string& type) {
        return "ply\nformat " + format + " 1.0\nelement vertex 1\nproperty " + type +
               " time\nproperty int64 x\nproperty float16 y\nproperty float z\nend_header\n";
    };
    const std::string vertex =
        bytesOf<std::int64_t>({1LL << 60, -3}) + bytesOf<std::uint16_t>({0x3e00}) + bytesOf({2.0f});
    CHECK(lastMesh(parseScene("a.ply", header("binary_little_endian", "uint64") + vertex)).positions.at(0) ==
          vec3(-3, 1.5f, 2));
    CHECK(lastMesh(parseScene("a.ply", header("ascii", "stamp") + "7 -3 1.5 2\n")).positions.at(0) ==
          vec3(-3, 1.5f, 2));
    CHECK(holds(refusalOf("a.ply", header("binary_little_endian", "stamp") + vertex), "a.ply:4: expected a type"));
}

TEST_CASE("STL: text and binary agree, even if the binary header says solid") {
    const std::string words =
        "solid my part\nfacet normal nan nan nan\nouter loop\nvertex 0 0 0\nVERTEX 2 0 0\nvertex 0 1.0E+0 0\nendloop\n"
        "endfacet\nendsolid my part\n";
    const LoadedScene text = parseScene("a.stl", words);
    CHECK(areaVector(lastMesh(text), 0) == vec3(0, 0, 1));
    CHECK(isSameContent(parseScene("a.STL", savedOnWindows(words)), text));

    const std::string header = "solid" + std::string(75, ' ');
    const std::string facet = bytesOf<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + "  ";
    CHECK(isSameContent(parseScene("a", header + bytesOf({1}) + facet), text));
    CHECK(holds(refusalOf("a.stl", header + bytesOf({1'000'000}) + facet), "promises 1000000 triangles"));
    CHECK(holds(refusalOf("a.stl", words.substr(0, words.find("endloop"))), "a.stl:6: expected \"endloop\""));
}

}  // namespace raywalk::test::scans
