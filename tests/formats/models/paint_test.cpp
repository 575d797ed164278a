// Paint that a file spreads over tiles, over both sides of a face, or over spare bits.
#include "formats/models/assimp_files.h"
#include "formats/parsing.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

TEST_CASE("UDIM: each unit square shows its own tile") {
    const ScratchFolder folder;
    folder.write("skin.1002.ppm", "P3 1 1 255 2 0 0\n");
    folder.write("skin.1003.ppm", "P3 1 2 255 3 0 0 4 0 0\n");
    folder.write("skin.1012.ppm", "P3 1 1 255 12 0 0\n");
    folder.write("a.mtl", "newmtl m\nmap_Kd skin.<UDIM>.ppm\n");
    const LoadedScene loaded =
        loadScene(folder.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    CHECK(loaded.warnings.empty());
    const TextureMap& map = loaded.scene.materials[0].maps.at(0);
    const auto redAt = [&](float u, float v) {
        const vec2 place = vec2(u, 1 - v) * map.scale + map.offset;
        const Size size = map.image->size();
        return int(map.image->ldr.at(int(place.x * float(size.width)), int(place.y * float(size.height))).r);
    };
    CHECK(redAt(1.5f, 0.5f) == 2);
    CHECK(redAt(2.5f, 0.75f) == 3);
    CHECK(redAt(2.5f, 0.25f) == 4);
    CHECK(redAt(1.5f, 1.5f) == 12);
}

// A square with `back` behind it, cut along the other diagonal, and a lone triangle.
LoadedScene paintedWall(const std::string& back) {
    const ScratchFolder folder;
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\nnewmtl glass\nillum 7\n");
    return loadScene(folder.write("a.obj",
                                  "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\ng wall\nusemtl red\n"
                                  "f 1 2 3\nf 1 3 4\ng roof\nf 3 4 5\nusemtl " +
                                      back + "\nf 4 3 2\nf 4 2 1\n"));
}

TEST_CASE("faces back to back in different paints are each seen from their own side") {
    const LoadedScene loaded = paintedWall("blue");
    const Model& model = lastModel(loaded);
    REQUIRE(model.submeshes.size() == 2);
    CHECK((model.submeshes[0].mesh->triangles.size() == 1 && !model.submeshes[0].mesh->singleSided));
    CHECK(model.submeshes[1].mesh->singleSided);
    CHECK(model.submeshes[1].mesh->slots == std::vector<std::uint32_t>{0, 0, 1, 1});
    std::string groups;
    for (const TriangleRange& range : model.ranges)
        groups += fmt::format("{} {} {} {};", range.submesh, range.first, range.count, model.nodes[range.node].name);
    CHECK(groups == "0 0 1 roof;1 0 2 wall;1 2 2 roof;");
}

TEST_CASE("faces back to back stay as they are if they look alike, or one is glass") {
    const LoadedScene loaded = paintedWall(GENERATE("red", "glass"));
    CHECK(lastModel(loaded).submeshes.size() == 1);
    CHECK_FALSE(lastMesh(loaded).singleSided);
}

TEST_CASE("STL: facets have VisCAM's colours or those of Magics") {
    const auto colorsOf = [](std::string header, std::uint16_t first, std::uint16_t second) {
        header.resize(80, ' ');
        const std::string facet = packedBytes(0.f, 0.f, 1.f, 0.f, 0.f, 0.f, 1.f, 0.f, 0.f, 0.f, 1.f, 0.f);
        const std::string content = header + packedBytes(2u) + facet + packedBytes(first) + facet + packedBytes(second);
        return lastMesh(parseScene("a.stl", content)).colors;
    };
    CHECK(colorsOf("part", 0x801f, 0).at(2) == vec4(0, 0, 1, 1));
    CHECK(isNear(colorsOf("part", 0x801f, 0).at(3), vec3(0.7f), 1e-3f));
    const std::string magics("COLOR=\0\xff\0\xff", 10);
    CHECK(colorsOf(magics, 0x001f, 0x8000).at(2) == vec4(1, 0, 0, 1));
    CHECK(colorsOf(magics, 0x001f, 0x8000).at(3) == vec4(0, 1, 0, 1));
    CHECK(colorsOf("part", 0x2020, 0x2020).empty());
}

}  // namespace
}  // namespace raywalk::test
