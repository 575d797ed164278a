#include <fmt/core.h>

#include "formats/load.h"
#include "formats/obj/geometry.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

const std::string kObjCorners = "v 0 0 0\nv 2 0 0\nv 0 2 0\n";

Mesh objMesh(std::string_view text) {
    return *std::get<ModelUse>(parseScene("a.obj", text).scene.nodes.at(0).shape).model->submeshes.at(0).mesh;
}

std::string objRefusal(std::string_view text) {
    return refusalOf([&] { return parseScene("a.obj", text); });
}

TEST_CASE("OBJ: a negative index counts back from its own line") {
    const Mesh mesh = objMesh(kObjCorners + "f -3 -2 -1\n" + kObjCorners + "f -3 -2 -1\n");
    CHECK(mesh.triangles == std::vector<uvec3>{{0, 1, 2}, {3, 4, 5}});
    CHECK(mesh.normals.empty());
}

TEST_CASE("OBJ: corners join positions, flipped coordinates and normals") {
    const Mesh mesh = objMesh(kObjCorners + "vt 0.25 1\nvt 0.5\nvn 0 0 1\nf 1/1/1 2/2/1 3/1/1\nf 1/1/1 3/2/0 2/2/1\n");
    CHECK(mesh.triangles == std::vector<uvec3>{{0, 1, 2}, {0, 3, 1}});
    CHECK(mesh.uvs == std::vector<vec2>{{0.25f, 0}, {0.5f, 1}, {0.25f, 0}, {0.5f, 1}});
    CHECK(mesh.normals.at(2) == vec3(0, 0, 1));
    CHECK(mesh.normals.at(3) == vec3(0));
}

TEST_CASE("OBJ: lines continue after a backslash, but comments do not") {
    const Mesh mesh = objMesh("# from C:\\models\\\nv 0 0 \\\n 0\nv 2 0 0 1 # w\nv 0 2 0\nf 1 \\ \r\n2 \\\n3#end");
    CHECK(mesh.positions == std::vector<vec3>{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}});
    CHECK(mesh.triangles.size() == 1);
}

TEST_CASE("OBJ: no vertex is lost to a path's last backslash, a joined file or a pasted space") {
    CHECK(objMesh("g C:\\parts\\\nv 0 0\\\n0\n\xEF\xBB\xBFv 2 0 0\nv 0 2 0\nf 1 2 3").positions.size() == 3);
    CHECK(objRefusal("v\xC2\xA0"
                     "0 0 0\n" +
                     kObjCorners + "f 1 2 3") == Holding{"a.obj:1: the line holds a non-breaking"});
}

TEST_CASE("OBJ: vertex colours are sRGB, up to 1 or to 255") {
    CHECK(objMesh("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3").colors.at(1).g == Approx(0.214).margin(1e-3));
    const Mesh levels = objMesh("v 0 0 0\nv 1 0 0 255 128 0\nv 0 1 0\nf 1 2 3");
    CHECK(levels.colors.at(1).g == Approx(0.216).margin(1e-3));
    CHECK(levels.colors.at(0) == vec4(1));
}

TEST_CASE("OBJ: a smoothing group rounds its own edges only") {
    const std::string roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
    const Mesh smooth = objMesh(roof + "s 1\nf 1 2 3\nf 2 1 4\n");
    CHECK(glm::normalize(smooth.normals.at(0)).y == Approx(1));
    const Mesh creased = objMesh(roof + "s 1\nf 1 2 3\ns 2\nf 2 1 4\n");
    CHECK(glm::normalize(creased.normals.at(0)).y == Approx(std::sqrt(0.5)));
    CHECK(objMesh(roof + "s off\nf 1 2 3\nf 2 1 4\n").normals.empty());
}

TEST_CASE("OBJ: errors name the line and the cause") {
    CHECK(objRefusal("v 0 0 0\nf -4 -3 -2") == Holding{"a.obj:2: a face uses vertex -4"});
    CHECK(objRefusal(kObjCorners + "f 1 2 9") == Holding{"a.obj:4: a face uses vertex 9, but the file has 3"});
    CHECK(objRefusal(kObjCorners + "f 0 1 2") == Holding{"a.obj:4: a face uses vertex 0"});
    CHECK(objRefusal(kObjCorners + "vn 0 0 1\nf 1//1 2//2 3//1") == Holding{"a.obj:5: a face uses normal 2"});
    CHECK(objRefusal(kObjCorners + "f 1 2 x") == Holding{"a.obj:4: expected a corner"});
    CHECK(objRefusal(kObjCorners + "vt 0 0\nf 1 2 3/99999999999999999999") == Holding{"a.obj:5: "});
    CHECK(objRefusal("v 0 0 0\nv 1,5 0 0\nf 1 2 2") == Holding{"a.obj:2: expected a coordinate, but found \"1,5\""});
    CHECK(objRefusal("v nan 0 0\nf 1 1 1") == Holding{"a.obj:1: "});
    CHECK(objRefusal(kObjCorners + "l 1 2\n") == Holding{"has no faces"});
    CHECK(objRefusal(kObjCorners + "F 1 2 3") == Holding{"a.obj:4: unknown statement \"F\""});
    CHECK(objRefusal("version https://git-lfs.github.com/spec/v1\n") == Holding{"Git LFS pointer"});
}

TEST_CASE("OBJ: NaN, in any C library's spelling, is no normal and no position") {
    for (const std::string nan : {"nan", "-NAN", "-nan(ind)", "1.#QNAN0", "-1.#IND00", "inf"}) {
        CAPTURE(nan);
        const std::string text = kObjCorners + fmt::format("vn 0 0 {0}\nvt {0} 0.5\nf 1/1/1 2/1/1 3/1/1\n", nan);
        CHECK(objMesh(text).normals.at(0) == vec3(0));
        CHECK(objMesh(text).uvs.at(0) == vec2(0, 1));
        CHECK(parseScene("a.obj", text).warnings.at(0) == Holding{"a.obj:4: normals and texture coordinates"});
        CHECK(objRefusal("v 0 0 " + nan + "\nf 1 1 1") == Holding{"a.obj:1: expected a coordinate"});
    }
}

TEST_CASE("OBJ: what is not drawn is warned of once") {
    const auto warnings = parseScene("a.obj", kObjCorners + "l 1 2\nl 2 3\nf 1/1 2/2 3/3\n").warnings;
    REQUIRE(warnings.size() == 2);
    CHECK(warnings[0] == Holding{"a.obj:6: faces use a texture coordinate, but the file has none"});
    CHECK(warnings[1] == Holding{"a.obj:4: lines are not drawn"});
}

TEST_CASE("OBJ: how the file is cut into pieces changes nothing") {
    std::string text;
    for (int quad = 0; quad < 50; ++quad) {
        text += fmt::format(
            "usemtl m{0}\r\nv {0} 0 0\nv {0} \\\n1 0\nv {0} 1 1\nv {0} 0.8 0.2\nvn 1 0 {0}\nf -4//-1 -3//1 \\\r\n-2//1 "
            "-1//1\n",
            quad);
    }
    const obj::Geometry whole = obj::parseGeometry("a.obj", text);
    for (const std::size_t pieceBytes : {1, 7, 100}) {
        const obj::Geometry cut = obj::parseGeometry("a.obj", text, pieceBytes);
        CHECK(cut.positions == whole.positions);
        CHECK(cut.triangles == whole.triangles);
        CHECK(cut.normalIndices == whole.normalIndices);
        CHECK(cut.materials.at(49).firstTriangle == 98);
        CHECK(cut.materials.at(49).line == 49 * 9 + 1);
        CHECK(refusalOf([&] { return obj::parseGeometry("a.obj", text + "v x\nv y\n", pieceBytes); }) ==
              Holding{"a.obj:451:"});
    }
}

TEST_CASE("OBJ: a file without an extension is known by its content") {
    CHECK(parseScene("model", kObjCorners + "f 1 2 3").format == "obj");
    CHECK(refusalOf([] { return parseScene("notes", "dear diary"); }) == Holding{"no known scene format"});
}

}  // namespace
}  // namespace raywalk::test
