// The studio's jobs, each by one command.
#include <algorithm>

#include <fmt/core.h>

#include "child.h"
#include "core/files.h"
#include "image/compare.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// From the origin to 1, 2, 3, with corners of its own for each triangle. Its last two triangles close the top.
std::string brickStl(int triangles = 12) {
    constexpr std::string_view kCorners = "046062137175015054267273023031457476";
    std::string text = "solid brick\n";
    for (int corner = 0; corner < 3 * triangles; ++corner) {
        const int bits = kCorners[corner] - '0';
        if (corner % 3 == 0) text += "facet normal 0 0 0\nouter loop\n";
        text += fmt::format("vertex {} {} {}\n", bits & 1, bits & 2, 3 * (bits >> 2));
        if (corner % 3 == 2) text += "endloop\nendfacet\n";
    }
    return text + "endsolid brick\n";
}

Image8 pictureBy(const Workshop& shop, const Words& arguments) {
    shop.succeed(Words{"render", "-o", "out.png"} + arguments);
    return readLdrImage(shop.path() / "out.png");
}

template <typename Test>
std::ptrdiff_t pixelsWhere(const Image8& picture, const Test& test) {
    return std::ranges::count_if(picture.pixels, [&](Rgba8 pixel) { return test(glm::ivec4(pixel)); });
}

// The box round the pixels that are not clear.
Size coveredSize(const Image8& picture) {
    ivec2 low(1 << 20);
    ivec2 high(-1);
    for (int index = 0; index < int(picture.pixels.size()); ++index) {
        const ivec2 pixel(index % picture.size.width, index / picture.size.width);
        if (picture.pixels[index].a < 128) continue;
        low = glm::min(low, pixel);
        high = glm::max(high, pixel);
    }
    return {high.x + 1 - low.x, high.y + 1 - low.y};
}

// A glowing ball of radius 1 on the floor, from above, 10 pixels to a unit. The sun's shadow lies round x = 2.
void writeShot(const Workshop& shop, std::string_view material = R"({"color": 0, "emission": [0.5, 0, 0]})") {
    shop.write("shot.json", fmt::format(R"({{"raywalk": 1, "ambient": 0, "sky": {{"color": 0}},
        "camera": {{"eye": [0, 9, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "projection": "parallel", "extent": 6}},
        "render": {{"size": [60, 60], "samples": 16, "background": "transparent", "floor": true}},
        "lights": [{{"type": "directional", "direction": [2, -1, 0]}}],
        "objects": [{{"type": "sphere", "center": [0, 1, 0], "radius": 1, "material": {}}}]}})",
                                        material));
}

TEST_CASE("a print stands under --studio with its sides lit apart, and a folder gives a picture of each model") {
    const Workshop shop;
    std::filesystem::create_directory(shop.path() / "prints");
    shop.write("prints/brick.stl", brickStl());
    shop.write("prints/brick.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    shop.write("prints/LID.STL", brickStl(10));
    shop.write("prints/readme.txt", "Print these in blue.");
    shop.write("prints/package.json", "{}");
    shop.succeed({"render", "prints", "--studio", "--size", "48x48", "--background", "transparent", "--set",
                  "render.floor=false", "-o", "out/{name}.png"});
    CHECK(std::distance(std::filesystem::directory_iterator(shop.path() / "out"), {}) == 3);
    CHECK((shop.has("out/brick.obj.png") && shop.has("out/LID.png")));
    const Image8 brick = readLdrImage(shop.path() / "out/brick.stl.png");
    CHECK(coveredSize(brick).height > 32);
    CHECK(coveredSize(brick).height > coveredSize(brick).width);
    const int middle = 24;
    CHECK(brick.at(middle + 7, middle).g > brick.at(middle - 5, middle).g + 25);
    shop.refuse({"render", "out", "-o", "{name}.png"}, "no scene or model");
}

TEST_CASE("a model that brings a lamp, however strong, is lit by --studio") {
    const Workshop shop;
    const int candelas = GENERATE(1, 1'000'000);
    // A triangle that faces +z, with the lamp behind it.
    shop.write("lamp.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0, 1]}}],
        "extensions": {{"KHR_lights_punctual": {{"lights": [{{"type": "point", "intensity": {}}}]}}}},
        "nodes": [{{"mesh": 0}}, {{"translation": [0, 0, {}], "extensions": {{"KHR_lights_punctual": {{"light": 0}}}}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
        "materials": [{{"pbrMetallicRoughness": {{"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "buffers": [{{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}}]}})",
                                        candelas, candelas == 1 ? -5 : 5));
    const Rgba8 face = pictureBy(shop, {"lamp.gltf", "--studio", "--size", "32x32"}).at(12, 20);
    CHECK((face.g > 80 && face.g < 245));
}

TEST_CASE("under --turn model the light stays with the camera") {
    const Workshop shop;
    const std::string light =
        GENERATE(R"("sky": {"type": "studio", "preset": "product"})", R"("sky": {"type": "daylight"})",
                 R"("lights": [{"type": "point", "position": [5, 2, 3], "intensity": 60}])");
    shop.write("ball.json", R"({"raywalk": 1, "camera": {"eye": [1, 0, 4], "look_at": [1, 0, 0]}, )" + light + R"(,
        "render": {"size": [24, 24], "samples": 16}, "objects": [{"type": "sphere", "center": [1, 0, 0]}]})");
    const auto change = [&](const std::string& turn) {
        shop.succeed({"render", "ball.json", "--turntable", "3", "--turn", turn, "-o", turn + "#.png"});
        return compare(readLdrImage(shop.path() / (turn + "0.png")), readLdrImage(shop.path() / (turn + "1.png")))
            .meanError;
    };
    // Whitted's ambient light is held along the world's axes, so it does not turn quite exactly.
    CHECK(change("model") < 1.5);
    CHECK(change("camera") > 8);
    shop.refuse({"render", "ball.json", "--turn", "model", "-o", "a.png"}, "--turntable");
}

TEST_CASE("a clip plays again under --repeat") {
    const Workshop shop;
    shop.write("slide.json", R"({"raywalk": 1, "render": {"size": [16, 16], "samples": 1}, "camera_path": {"fps": 4},
        "objects": [{"type": "sphere"}],
        "animations": [{"channels": [{"target": "objects.0.translate", "keys": [[0, 0], [0.5, [2, 0, 0]]]}]}]})");
    shop.succeed({"render", "slide.json", "--animation", "0", "--repeat", "2", "-o", "#.png"});
    const auto frame = [&](int number) { return readLdrImage(shop.path() / fmt::format("{}.png", number)); };
    CHECK((frame(0) == frame(2) && frame(1) == frame(3) && frame(0) != frame(1) && frame(4) != frame(2)));
    CHECK_FALSE(shop.has("5.png"));
}

TEST_CASE("a cut-out has its shadow in the alpha, straight in a PNG and premultiplied in an EXR") {
    const Workshop shop;
    writeShot(shop);
    const Words flags = Words{"shot.json", "--backend", GENERATE("cpu", "vulkan")} +
                        GENERATE(Words{}, Words{"--integrator", "path", "--denoise"});
    CAPTURE(flags);
    const Image8 png = pictureBy(shop, flags);
    CHECK(png.at(5, 5).a == 0);
    CHECK(png.at(30, 30) == Rgba8(188, 0, 0, 255));
    CHECK(png.at(50, 30).a > 240);
    CHECK(png.at(50, 30).r < 3);

    shop.succeed(Words{"render", "-o", "out.exr"} + flags);
    const StoredImage exr = decodeStoredImage(shop.read("out.exr"), "out.exr");
    int edges = 0;
    for (int index = 0; index < 60 * 60; ++index) {
        const float alpha = exr.alpha.pixels[index];
        if (index % 60 > 25 || alpha < 0.2f || alpha > 0.8f) continue;
        ++edges;
        CHECK(exr.hdr.pixels[index].r == Approx(0.5 * alpha).margin(0.02));
        CHECK(int(png.pixels[index].r) == Approx(188).margin(6));
    }
    CHECK(edges > 5);
}

TEST_CASE("glass lets the background through, but for what it reflects") {
    const Workshop shop;
    writeShot(shop, R"({"color": 1, "transmission": 1, "roughness": 0, "metallic": 0, "ior": 1.5, "thickness": 1})");
    const Words flags{"shot.json",
                      "--set",
                      "render.floor=false",
                      "--spp",
                      "256",
                      "--backend",
                      GENERATE("cpu", "vulkan"),
                      "--integrator",
                      GENERATE("whitted", "path")};
    // Two faces reflect 2 R / (1 + R), with R = 0.04.
    CHECK(int(pictureBy(shop, flags).at(30, 30).a) == Approx(0.077 * 255).margin(12));
}

TEST_CASE("alpha survives parts and video") {
    const Workshop shop;
    writeShot(shop);
    const Image8 whole = pictureBy(shop, {"shot.json", "--backend", "cpu"});
    for (const std::string part : {"1", "2"})
        shop.succeed({"render", "shot.json", "--backend", "cpu", "--part", part + "/2", "-o", part + ".part"});
    shop.succeed({"merge", "1.part", "2.part", "-o", "merged.png"});
    CHECK(readLdrImage(shop.path() / "merged.png").pixels == whole.pixels);

    shop.succeed({"render", "shot.json", "--backend", "cpu", "--turntable", "2", "--video", "turn.mov"});
    REQUIRE(Child({"ffmpeg", "-i", "turn.mov", "-frames:v", "1", "first.png"}, shop.path()).finish().status == 0);
    const Image8 first = readLdrImage(shop.path() / "first.png");
    CHECK(first.at(1, 1).a == 0);
    CHECK(first.at(30, 30).a == 255);
    CHECK(mentions(shop.run({"render", "shot.json", "--backend", "cpu", "-o", "flat.jpg"}).err, "white"));
}

TEST_CASE("an area light gives the irradiance of its form factor") {
    const Workshop shop;
    shop.write("lamp.json", R"({"raywalk": 1, "ambient": 0, "sky": {"color": 0},
        "camera": {"eye": [0, 0.5, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 1},
        "lights": [{"type": "area", "position": [0, 1, 0], "direction": [0, -1, 0], "size": [2, 2], "intensity": 4}],
        "objects": [{"type": "plane", "material": {"color": 1, "diffuse": 1}}]})");
    shop.succeed({"render", "lamp.json", "-o", "out.exr", "--size", "1x1", "--spp", "1024", "--backend",
                  GENERATE("cpu", "vulkan"), "--integrator", GENERATE("whitted", "path")});
    // Its radiance is 1, and its form factor (4 / pi) atan(1 / sqrt 2) / sqrt 2.
    CHECK(std::get<ImageF>(readImage(shop.path() / "out.exr")).pixels[0].r == Approx(0.5541).epsilon(0.03));
}

TEST_CASE("info measures a mesh after welding it") {
    const Workshop shop;
    shop.write("brick.stl", brickStl());
    const ParsedJson closed(shop.succeed({"info", "brick.stl", "--json", "--up-axis", "z"}));
    CHECK(glm::distance(closed["extent"].vector(), vec3(1, 3, 2)) < 1e-5f);
    CHECK(closed["area"].number() == Approx(22));
    CHECK(closed["volume"].number() == Approx(6));
    CHECK(closed["open_edges"].number() == 0);
    shop.write("open.stl", brickStl(10));
    const ParsedJson open(shop.succeed({"info", "open.stl", "--json"}));
    CHECK(open["area"].number() == Approx(20));
    CHECK(open["open_edges"].number() == 4);
}

TEST_CASE("framing follows the up axis and a rotation, and a section cuts") {
    const Workshop shop;
    shop.write("brick.stl", brickStl());
    const Words front{"brick.stl",   "--view",    "front",
                      "--size",      "120x120",   "--background",
                      "transparent", "--backend", GENERATE("cpu", "vulkan")};
    const auto tallness = [&](const Words& more) {
        const Size size = coveredSize(pictureBy(shop, front + more));
        CHECK(size.height < 120);
        return float(size.height) / float(size.width);
    };
    CHECK(tallness({}) == Approx(2).epsilon(0.05));
    CHECK(tallness({"--up-axis", "z"}) == Approx(3).epsilon(0.05));
    CHECK(tallness({"--set", "objects.0.rotate=[-90,0,0]"}) == Approx(3).epsilon(0.05));
    CHECK(tallness({"--section", "y=0.5"}) == Approx(0.5).epsilon(0.08));
}

TEST_CASE("the checks colour open edges and back faces, and nothing of a sound mesh") {
    const Workshop shop;
    const bool open = GENERATE(false, true);
    shop.write("brick.stl", brickStl(open ? 10 : 12));
    const Words flags{"brick.stl", "--size", "120x90", "--headlight", "--backend", GENERATE("cpu", "vulkan")};
    const Image8 checked = pictureBy(shop, flags + Words{"--open-edges", "--back-faces", "--background", "0"});
    CHECK((pixelsWhere(checked, [](glm::ivec4 pixel) { return pixel.r > pixel.g + 80; }) > 0) == open);
    CHECK((pixelsWhere(checked, [](glm::ivec4 pixel) { return pixel.b > pixel.r + 40; }) > 0) == open);
    const Image8 plain = pictureBy(shop, flags);
    for (const char* lines : {"--wireframe", "--grid"})
        CHECK(pictureBy(shop, flags + Words{lines}).pixels != plain.pixels);
}

TEST_CASE("a panorama has the sun at its azimuth and elevation") {
    const Workshop shop;
    const Image8 picture =
        pictureBy(shop, {"ball.json", "--set", "objects=[]", "--projection", "panorama", "--sun", "91,31", "--size",
                         "180x90", "--tonemap", "reinhard", "--backend", GENERATE("cpu", "vulkan")});
    const auto brightest =
        std::ranges::max_element(picture.pixels, {}, [](Rgba8 pixel) { return pixel.b; }) - picture.pixels.begin();
    CHECK(brightest % 180 == Approx(135).margin(1));
    CHECK(brightest / 180 == Approx(29).margin(1));
    shop.refuse({"render", "ball.json", "-o", "out.png", "--date", "02-30"}, "date");
}

TEST_CASE("automatic exposure gives one picture, however strong the light") {
    const Workshop shop;
    const auto levelUnder = [&](const std::string& light) {
        return pictureBy(shop, {"ball.json", "--backend", "cpu", "--auto-exposure", "--set", "objects=[]", "--set",
                                "sky.color=" + light})
            .at(9, 9)
            .g;
    };
    CHECK(int(levelUnder("0.03125")) == int(levelUnder("32")));
}

TEST_CASE("objects are hidden and isolated by name") {
    const Workshop shop;
    const Words scene{"ball.json", "--backend", "cpu", "--background", "transparent"};
    CHECK(pictureBy(shop, scene + Words{"--hide", "Ball"}).at(24, 14).a == 0);
    const Image8 alone = pictureBy(shop, scene + Words{"--isolate", "ball"});
    CHECK(alone.at(24, 14).a == 255);
    CHECK(alone.at(1, 35).a == 0);
    shop.refuse({"render", "ball.json", "-o", "out.png", "--hide", "roof"}, "roof");
}

TEST_CASE("many files are rendered by one command, past a broken one") {
    const Workshop shop;
    shop.write("a.stl", brickStl());
    shop.write("b.stl", "solid b\nfacet normal 0 0 0\nouter loop\nvertex 1 x 3\n");
    shop.write("c {d}.stl", brickStl(10));
    const Words flags{"--size", "32x32", "--backend", GENERATE("cpu", "vulkan")};
    const Outcome outcome = shop.run(Words{"render", "a.stl", "b.stl", "c {d}.stl", "-o", "thumbs/{name}.png"} + flags);
    CHECK(outcome.status == 2);
    CHECK(mentions(outcome.err, "b.stl"));
    CHECK(shop.has("thumbs/a.png"));
    CHECK_FALSE(shop.has("thumbs/b.png"));
    CHECK(readLdrImage(shop.path() / "thumbs/c {d}.png").pixels == pictureBy(shop, Words{"c {d}.stl"} + flags).pixels);
    shop.refuse({"render", "a.stl", "ball.json", "-o", "one.png"}, "{name}");
}

TEST_CASE("a bundle renders the same when all that it came from is gone") {
    const Workshop shop;
    // Two textures of one name, one of them above the scene's folder.
    std::filesystem::create_directories(shop.path() / "work/scenes/maps");
    writeImage(shop.path() / "work/paint.png", Image8({2, 2}, Rgba8(255, 0, 0, 255)));
    writeImage(shop.path() / "work/scenes/maps/paint.png", Image8({2, 2}, Rgba8(0, 0, 255, 255)));
    shop.write("work/models/my tile.obj",
               "mtllib tile.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    shop.write("work/models/tile.mtl", "newmtl a\nKd 1 1 1\nmap_Kd ../paint.png\n");
    shop.write("work/scenes/room.json",
               R"({"raywalk": 1, "ambient": 1, "sky": {"type": "image", "image": "maps/paint.png"},
        "objects": [{"type": "model", "file": "../models/my tile.obj"}]})");
    const Words flags{"--backend", "cpu", "--size", "32x32"};
    const Image8 before = pictureBy(shop, Words{"work/scenes/room.json"} + flags);
    CHECK(pixelsWhere(before, [](glm::ivec4 pixel) { return pixel.r > pixel.b; }) > 20);
    shop.succeed({"bundle", "work/scenes/room.json", "-o", "parcel"});
    std::filesystem::remove_all(shop.path() / "work");
    std::filesystem::rename(shop.path() / "parcel", shop.path() / "moved");
    CHECK(pictureBy(shop, Words{"moved/room.json"} + flags).pixels == before.pixels);
}

}  // namespace
}  // namespace raywalk::test
