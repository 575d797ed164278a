#include <fmt/core.h>
#include <utility>

#include "formats/models/gltf_file.h"
#include "formats/native/set.h"
#include "formats/setup/defaults.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

constexpr const char* kMappedTriangle = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

// One pixel, and the same length for any value.
std::string greyImage(int value) {
    return "P6 1 1 255\n" + std::string(3, char(value));
}

// Holds the last scene while it loads the next, as the window does.
struct Reloader {
    // Keeps the file's time, as a coarse clock would.
    void write(const std::string& name, std::string_view content) const {
        std::error_code isNew;
        const auto time = std::filesystem::last_write_time(folder.path() / name, isNew);
        const std::filesystem::path file = folder.write(name, content);
        if (!isNew) std::filesystem::last_write_time(file, time);
    }

    // The work that it took.
    std::string load(const std::string& name) {
        assets->counts = {};
        before = std::exchange(now, LoadedScene());
        now = loadScene(folder.path() / name, {.assets = assets});
        return fmt::format("{} decoded, {} parsed", assets->counts.decodedImages, assets->counts.parsedModels);
    }

    static const TextureImage& image(const LoadedScene& loaded, std::size_t map) {
        return *loaded.scene.materials.back().maps.at(map).image;
    }
    [[nodiscard]] bool keptImage(std::size_t map) const { return &image(before, map) == &image(now, map); }
    [[nodiscard]] bool keptModel() const { return &lastModel(before) == &lastModel(now); }
    [[nodiscard]] Rgba8 pixel(std::size_t map) const { return image(now, map).ldr.at(0, 0); }

    ScratchFolder folder;
    std::shared_ptr<AssetCache> assets = std::make_shared<AssetCache>();
    LoadedScene before, now;
};

GltfFile gltfWithTwoImages(int embeddedValue) {
    GltfFile file;
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0)");
    file.addView(greyImage(embeddedValue));
    file.lists["materials"] = R"({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1}})";
    file.lists["textures"] = R"({"source": 0}, {"source": 1})";
    file.lists["images"] = R"({"bufferView": 1}, {"uri": "beside.ppm"})";
    file.lists["animations"] = "{}";
    return file;
}

}  // namespace

TEST_CASE_METHOD(Reloader, "reload: an OBJ, its MTL and its images change apart") {
    write("a.obj", kMappedTriangle);
    write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd c.ppm\nmap_Ke e.ppm\n");
    write("c.ppm", greyImage(1));
    write("e.ppm", greyImage(2));
    CHECK(load("a.obj") == "2 decoded, 1 parsed");
    CHECK(load("a.obj") == "0 decoded, 0 parsed");
    CHECK((now.scene == before.scene && now.files == before.files));

    write("a.mtl", "newmtl m\nKd 1 0 1\nmap_Kd c.ppm\nmap_Ke e.ppm\n");
    CHECK(load("a.obj") == "0 decoded, 0 parsed");
    CHECK((keptModel() && keptImage(0) && keptImage(1) && now.scene.materials[0].color.g == 0));

    write("c.ppm", greyImage(3));
    CHECK(load("a.obj") == "1 decoded, 0 parsed");
    CHECK((keptModel() && pixel(0).r == 3 && keptImage(1)));

    std::string moved = kMappedTriangle;
    moved[moved.find("v 1") + 2] = '7';
    write("a.obj", moved);
    CHECK(load("a.obj") == "0 decoded, 1 parsed");
    CHECK((lastModel(now).bounds.upper.x == 7 && keptImage(0)));
}

TEST_CASE_METHOD(Reloader, "reload: images in and beside a glTF outlast its other changes") {
    write("a.glb", gltfWithTwoImages(1).glb());
    write("beside.ppm", greyImage(2));
    CHECK(load("a.glb") == "2 decoded, 1 parsed");
    CHECK(load("a.glb") == "0 decoded, 0 parsed");
    CHECK((now.scene == before.scene && now.files == before.files && now.warnings == before.warnings));

    write("beside.ppm", greyImage(3));
    CHECK(load("a.glb") == "1 decoded, 0 parsed");
    CHECK((keptModel() && keptImage(0) && pixel(1).r == 3));

    GltfFile file = gltfWithTwoImages(4);
    write("a.glb", file.glb());
    CHECK(load("a.glb") == "1 decoded, 1 parsed");
    CHECK((keptModel() && pixel(0).r == 4 && keptImage(1)));

    file.lists["nodes"] = R"({"mesh": 0, "name": "renamed"})";
    write("a.glb", file.glb());
    CHECK(load("a.glb") == "0 decoded, 1 parsed");
    CHECK((lastModel(now).nodes.at(0).name == "renamed" && keptImage(0) && keptImage(1)));

    file.lists["textures"] = R"({"source": 1}, {"source": 0})";
    file.lists["images"] = R"({"uri": "beside.ppm"}, {"bufferView": 1})";
    write("a.glb", file.glb());
    CHECK(load("a.glb") == "0 decoded, 1 parsed");
    CHECK((pixel(0).r == 4 && image(now, 0).embeddedIndex == 1));
}

TEST_CASE_METHOD(Reloader, "reload: a glTF is parsed again when its buffer changes") {
    write("a.gltf",
          R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"byteLength": 9, "uri": "a.bin"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 9}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}]})");
    write("a.bin", std::string(9, '\1'));
    CHECK(load("a.gltf") == "0 decoded, 1 parsed");
    CHECK(load("a.gltf") == "0 decoded, 0 parsed");
    CHECK(now.files.size() == 2);
    write("a.bin", std::string(9, '\2'));
    CHECK(load("a.gltf") == "0 decoded, 1 parsed");
    CHECK(lastModel(now).bounds.upper == vec3(2));
    std::filesystem::remove(folder.path() / "a.bin");
    CHECK_THROWS_AS(load("a.gltf"), InputError);
}

TEST_CASE_METHOD(Reloader, "reload: an MTL's roughness and metal maps stay packed") {
    write("a.obj", kMappedTriangle);
    write("a.mtl", "newmtl m\nmap_Pr r.ppm\nmap_Pm m.ppm\n");
    write("r.ppm", greyImage(1));
    write("m.ppm", greyImage(2));
    CHECK(load("a.obj") == "2 decoded, 1 parsed");
    for (int round = 0; round < 2; ++round) {
        CHECK(load("a.obj") == "0 decoded, 0 parsed");
        CHECK(keptImage(0));
    }
    write("m.ppm", greyImage(3));
    load("a.obj");
    CHECK(pixel(0) == Rgba8(255, 1, 3, 255));
}

TEST_CASE_METHOD(Reloader,
                 "reload: an image that the scene does not use is decoded again only when it comes into use") {
    write("a.glb", gltfWithTwoImages(1).glb());
    write("beside.ppm", greyImage(2));
    write("a.json", R"({"raywalk": 1, "objects": [{"type": "model", "file": "a.glb", "material": {}}]})");
    CHECK(load("a.json") == "2 decoded, 1 parsed");
    CHECK(load("a.json") == "0 decoded, 0 parsed");
    CHECK(load("a.json") == "0 decoded, 0 parsed");
    write("a.json", R"({"raywalk": 1, "objects": [{"type": "model", "file": "a.glb"}]})");
    CHECK(load("a.json") == "2 decoded, 1 parsed");
    CHECK((keptModel() && pixel(0).r == 1 && pixel(1).r == 2));
}

TEST_CASE_METHOD(Reloader, "reload: every format keeps the models that did not change") {
    for (const char* name : {"sample.dat", "sample.gltf", "sample.nff", "sample.obj", "sample.ply", "sample.stl",
                             "sample.txt", "simple.json"}) {
        INFO(name);
        const std::string file = (sourceFolder() / "tests/formats/samples" / name).string();
        load(file);
        CHECK(load(file) == "0 decoded, 0 parsed");
        CHECK((now.scene == before.scene && now.warnings == before.warnings && now.files == before.files));
    }
}

TEST_CASE_METHOD(Reloader, "reload: meshes and images that a scene spells out are kept, and twins stay apart") {
    const std::string mesh = R"({"positions": [0,0,0, 1,0,0, 0,1,0], "triangles": [0, 1, 2]})";
    write("a.json", R"({"raywalk": 1, "meshes": {"a": )" + mesh + R"(, "b": )" + mesh + R"(},
        "materials": {"m": {"maps": {"color": {"image": {"width": 1, "levels": [9, 9, 9, 255]}}}}},
        "objects": [{"type": "mesh", "mesh": "a", "material": "m"}, {"type": "mesh", "mesh": "b", "material": "m"}]})");
    load("a.json");
    load("a.json");
    CHECK(now.scene == before.scene);
    CHECK(std::get<ModelUse>(now.scene.nodes[0].shape).model.get() != &lastModel(now));
}

TEST_CASE_METHOD(Reloader, "reload: a PLY drops its vertex colours once its image is there") {
    write("a.ply",
          "ply\nformat ascii 1.0\ncomment TextureFile c.ppm\nelement vertex 3\nproperty float x\nproperty float y\n"
          "property float z\nproperty float s\nproperty float t\nproperty uchar red\nproperty uchar green\n"
          "property uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
          "0 0 0 0 0 9 9 9\n1 0 0 1 0 9 9 9\n0 1 0 0 1 9 9 9\n3 0 1 2\n");
    load("a.ply");
    CHECK(lastMesh(now).colors.size() == 3);
    write("c.ppm", greyImage(1));
    CHECK(load("a.ply") == "1 decoded, 1 parsed");
    CHECK(lastMesh(now).colors.empty());
    write("c.ppm", greyImage(2));
    CHECK(load("a.ply") == "1 decoded, 0 parsed");
}

TEST_CASE_METHOD(Reloader, "reload: the images of --environment and --set are kept") {
    write("a.obj", kMappedTriangle);
    const std::string environment = folder.write("sky.ppm", greyImage(1)).string();
    const std::vector<std::string> assignments{"materials.m.maps.color=" +
                                               folder.write("c.ppm", greyImage(2)).string()};
    for (int round = 0; round < 2; ++round) {
        load("a.obj");
        applyDefaults(now, environment);
        setValues(now, assignments);
    }
    CHECK(assets->counts.decodedImages == 0);
    CHECK((keptImage(0) && now.scene.sky.image && now.scene.sky.image == before.scene.sky.image));
}

TEST_CASE_METHOD(Reloader, "reload: the cache holds nothing that no scene uses") {
    write("a.glb", gltfWithTwoImages(1).glb());
    write("beside.ppm", greyImage(2));
    load("a.glb");
    const std::weak_ptr<const Model> model = std::get<ModelUse>(now.scene.nodes[0].shape).model;
    const std::weak_ptr<const TextureImage> texture = now.scene.materials[0].maps.at(0).image;
    now = {};
    CHECK((model.expired() && texture.expired()));
    load("a.glb");
    CHECK((pixel(0).r == 1 && pixel(1).r == 2));
}

}  // namespace raywalk::test
