#include "core/limits.h"

#include <fmt/core.h>

#include "core/files.h"
#include "formats/load.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

std::string refusalOfText(const std::filesystem::path& name, std::string_view content) {
    return refusalOf([&] { return parseScene(name, content); });
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    all.reserve(text.size() * times);
    while (times-- > 0) all += text;
    return all;
}

std::string withCommas(std::size_t number) {
    return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", withCommas(number / 1000), number % 1000);
}

// The header of a GIF, padded to a length that could hold its pixels. It has none, so decoding it fails.
std::string hollowImage(int side) {
    const std::string sideBytes{char(side & 255), char(side >> 8)};
    return "GIF89a" + sideBytes + sideBytes + std::string(std::size_t(side) * side / 8'000, '\0');
}

TEST_CASE("the page on limits gives the code's numbers") {
    using namespace limits;
    const std::string page = readFile(sourceFolder() / "docs/limits.md");
    for (const std::size_t limit : std::initializer_list<std::size_t>{
             kFileBytes >> 30, kPictureSide, kPicturePixels, kSamples, kDepth, kIndirectRays, kPrimitives, kInstances,
             kLights, kMaterials, kMedia, kNodes, kWaves, kTextureSide, kTexturePixels, kNesting, kIncludeDepth,
             kExpandedBytes >> 20, kJsonValues}) {
        CHECK(page == Holding{"| " + withCommas(limit) + " "});
    }
}

TEST_CASE("a million open brackets are refused in every JSON format") {
    const std::string brackets(1'000'000, '[');
    CHECK(refusalOfText("a.json", R"({"raywalk": 1, "objects": )" + brackets) == Holding{"nest more than 256"});
    CHECK(refusalOfText("a.json", R"({"camera": )" + brackets) == Holding{"nest more than 256"});
    CHECK(refusalOfText("a.gltf", R"({"asset": )" + brackets) == Holding{"nest more than 256"});
}

TEST_CASE("too many objects in JSON are refused before any is parsed") {
    CHECK(refusalOfText("a.json", R"({"raywalk": 1, "objects": [)" + repeated("{},", limits::kInstances + 1)) ==
          Holding{"more than 2000000 objects"});
    CHECK(refusalOfText("a.json", R"({"raywalk": 1, "materials": {)" + repeated(R"("":{},)", limits::kMaterials + 1)) ==
          Holding{"more than 1000000 objects"});
}

TEST_CASE("the blocks of walls count as instances") {
    const ScratchFolder folder;
    folder.write("wall.json",
                 R"({"raywalk": 1, "objects": [{"type": "walls", "rows": [")" + std::string(20'001, '#') + R"("]}]})");
    const std::string uses = repeated(R"({"type": "scene", "file": "wall.json"},)", 100);
    CHECK(refusalOfText(folder.path() / "a.json", R"({"raywalk": 1, "objects": [)" + uses + "]}") ==
          Holding{"more than 2000000 instances"});
}

TEST_CASE("the shapes of a classic scene count as instances") {
    CHECK(refusalOfText("a.nff", "f 1 1 1 1 0 0 0 1\n" + repeated("s 0 0 0 1\n", limits::kInstances)) ==
          Holding{"too many shapes"});
}

TEST_CASE("a glTF accessor with no data cannot claim millions of triangles") {
    CHECK(refusalOfText("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 90000000}]})") ==
          Holding{"accessor 0 claims 90000000 elements"});
}

TEST_CASE("images are counted over all of a scene's files, and large ones are still decoded in the end") {
    const ScratchFolder folder;
    std::string objects;
    const auto addImage = [&](int index) {
        folder.write(fmt::format("{}.gif", index), hollowImage(limits::kTextureSide));
        objects += fmt::format(R"({{"type": "box", "material": {{"maps": {{"color": "{}.gif"}}}}}},)", index);
        return folder.write("a.json", R"({"raywalk": 1, "objects": [)" + objects + "]}");
    };
    // Only a real attempt to decode it gives this warning; a stand-in would give none.
    const LoadedScene one = loadScene(addImage(0));
    REQUIRE(one.warnings.size() == 1);
    CHECK(one.warnings[0] == Holding{"damaged image"});
    addImage(1);
    CHECK(refusalOf([&] { return loadScene(addImage(2)); }) == Holding{"images come to 805306368 pixels"});
}

}  // namespace
}  // namespace raywalk::test
