#include <fmt/core.h>

#include <algorithm>

#include "child.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr const char* kBundledTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

// Models lie in jane/downloads/model. Every file of jane/private that is named "secret" must stay there.
struct Parcel : Workshop {
    Parcel() {
        write("jane/private/secret.md", "a diary, long enough for any buffer that the models below declare");
        paint("jane/private/secret.png", Rgba8(0, 255, 0, 255));
    }

    void paint(const std::string& name, Rgba8 color) const {
        write(name, encodeImage(Image8({2, 2}, color), ImageFormat::Png));
    }
    void add(const std::string& name, const std::string& text) const { write("jane/downloads/model/" + name, text); }

    // Checks that the bundle renders the same elsewhere, with its sources gone. Returns the names of its files.
    Words bundle(const std::string& name, const Words& flags = {}) {
        const std::filesystem::path scene = path() / "jane/downloads/model" / name;
        const Words picture{"--backend", "cpu", "--size", "24x24", "--spp", "1"};
        succeed(Words{"render", scene, "-o", "before.ppm"} + picture + flags);
        const Outcome outcome = run(Words{"bundle", scene, "-o", "parcel"} + flags);
        said = outcome.err;
        std::ranges::replace(said, '\\', '/');
        CAPTURE(said);
        REQUIRE(outcome.status == 0);
        std::filesystem::remove_all(path() / "jane");
        std::filesystem::rename(path() / "parcel", path() / "moved");
        const std::string stored = "moved/" + scene.stem().string() + ".json";
        succeed(Words{"render", stored, "-o", "after.ppm"} + picture);
        CHECK((read("after.ppm") == read("before.ppm")));

        Words names;
        std::string disclosed = read(stored);
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path() / "moved")) {
            disclosed += entry.path().lexically_relative(path()).string();
            if (entry.is_regular_file()) names.push_back(entry.path().filename());
        }
        for (const char* word : {"jane", "downloads", "secret."}) CHECK_FALSE(mentions(disclosed, word));
        std::ranges::sort(names);
        return names;
    }

    std::string said;
};

TEST_CASE_METHOD(Parcel, "a bundle has only the buffers and images of a glTF file that it uses") {
    constexpr std::array<float, 9> kCorners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    add("../shared/corners.bin", {reinterpret_cast<const char*>(kCorners.data()), sizeof kCorners});
    add("m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}, {"primitives": [{"attributes": {"POSITION": 1}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 36}],
        "buffers": [{"uri": "../shared/corners.bin", "byteLength": 36}, {"uri": "../../private/secret.md", "byteLength": 36}],
        "images": [{"uri": "../../private/secret.png"}], "textures": [{"source": 0}],
        "materials": [{"emissiveTexture": {"index": 0}}]})");
    CHECK(bundle("m.gltf") == Words{"corners.bin", "m.gltf", "m.json"});
    CHECK(mentions(said, "shared/corners.bin: is in the bundle, and came from outside"));
}

TEST_CASE_METHOD(Parcel, "a bundle has only the libraries and maps of an OBJ file that it uses") {
    paint("jane/downloads/model/rough.png", Rgba8(60, 60, 60, 255));
    paint("jane/downloads/model/normal.png", Rgba8(128, 128, 255, 255));
    paint("jane/pictures/red.png", Rgba8(255, 0, 0, 255));
    const std::string red =
        GENERATE(false, true) ? (path() / "jane/pictures/red.png").string() : "../../pictures/red.png";
    add("m.mtl", fmt::format("newmtl a\nKd 1 1 1\nmap_Kd {}\nmap_Pr rough.png\nmap_Ks ../../private/secret.md\n"
                             "norm normal.png\nbump ../../private/secret.png\n"
                             "newmtl unused\nmap_Kd ../../private/secret.png\n",
                             red));
    add("m.obj", std::string("mtllib ../../private/secret.md\nmtllib m.mtl\nusemtl a\n") + kBundledTriangle);
    CHECK(bundle("m.obj") == Words{"m.json", "m.mtl", "m.obj", "normal.png", "red.png", "rough.png"});
    CHECK(mentions(said, "pictures/red.png: is in the bundle"));
    CHECK_FALSE(mentions(said, "rough.png: is in the bundle"));
}

TEST_CASE_METHOD(Parcel, "a bundle leaves out a scene's unused materials' images, and a sky that an option replaced") {
    add("m.obj", kBundledTriangle);
    paint("jane/pictures/sky.png", Rgba8(0, 0, 255, 255));
    add("s.json", R"({"raywalk": 1, "sky": {"type": "image", "image": "../../private/secret.png"},
        "materials": {"unused": {"maps": {"color": "../../private/secret.png"}}},
        "objects": [{"type": "model", "file": "m.obj"}]})");
    CHECK(bundle("s.json", {"--environment", "jane/pictures/sky.png"}) == Words{"m.obj", "s.json", "sky.png"});
    CHECK(mentions(said, "pictures/sky.png: is in the bundle"));
}

TEST_CASE_METHOD(Parcel, "a bundle lists a file that a link brings in from outside", "[unix]") {
    paint("jane/pictures/red.png", Rgba8(255, 0, 0, 255));
    add("m.mtl", "newmtl a\nKd 1 1 1\nmap_Kd link.png\n");
    add("m.obj", std::string("mtllib m.mtl\nusemtl a\n") + kBundledTriangle);
    std::filesystem::create_symlink("../../pictures/red.png", path() / "jane/downloads/model/link.png");
    CHECK(bundle("m.obj") == Words{"link.png", "m.json", "m.mtl", "m.obj"});
    CHECK(mentions(said, "pictures/red.png: is in the bundle"));
}

}  // namespace
}  // namespace raywalk::test
