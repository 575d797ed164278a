#include "child.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// Copies the shaders, with one piece of text replaced.
Words shadersWith(const Workshop& shop, const std::string& file, std::string_view old, std::string_view replacement) {
    std::filesystem::remove_all(shop.path() / "edited");
    std::filesystem::copy(sourceFolder() / "shaders", shop.path() / "edited", std::filesystem::copy_options::recursive);
    std::string source = shop.read("edited/" + file);
    REQUIRE(mentions(source, old));
    shop.write("edited/" + file, source.replace(source.find(old), old.size(), replacement));
    return {"--shader-dir", "edited"};
}

TEST_CASE("diff measures two pictures, and its thresholds set the exit status") {
    const Workshop shop;
    Image8 picture({10, 10}, {100, 100, 100, 255});
    writeImage(shop.path() / "a.png", picture);
    picture.at(7, 2).g = 130;
    writeImage(shop.path() / "b.ppm", picture);

    const Outcome outcome = shop.run({"diff", "a.png", "b.ppm", "--json", "-o", "three.png"});
    CHECK(outcome.status == 1);
    const ParsedJson list(outcome.out);
    const JsonNode diff = list.root().items().at(0);
    CHECK(diff.at("mean_error").number() == Approx(0.1));
    CHECK(diff.at("psnr").number() == Approx(43.3596));  // 10 log(255^2 / 3).
    CHECK(diff.at("outliers").number() == 1);
    CHECK(diff.at("worst_pixel").items().at(0).number() == 7);
    CHECK(readLdrImage(shop.path() / "three.png").size == Size{30, 10});

    const Words lenient{"diff", "a.png", "b.ppm", "--max-outliers", "0.01"};
    CHECK(shop.run(lenient).status == 0);
    CHECK(shop.run(lenient + Words{"--max-mean", "0.09"}).status == 1);
    CHECK(shop.run(lenient + Words{"--min-psnr", "44"}).status == 1);
    CHECK(shop.run({"diff", "a.png", "b.ppm", "--outlier-levels", "30"}).status == 0);
    CHECK(mentions(shop.succeed({"diff", "a.png", "a.png"}), "identical"));
    shop.refuse({"diff", "a.png", "three.png"}, "30");
}

TEST_CASE("diff reports on many scenes in one page, where names stay text", "[unix]") {
    const Workshop shop;
    const std::string name = "<img src=x onerror='a&b'>.json";
    shop.write(name, shop.read("ball.json"));
    shop.write("<broken>.json", "{\"raywalk\": 1, \"objects\": \"<b>\"}");
    const Outcome outcome = shop.run({"diff", "<broken>.json", "ball.json", name, "--html", "report.html"});
    CHECK(outcome.status == 2);
    const std::string html = shop.read("report.html");
    CHECK(mentions(html, "2 of 3 pass"));
    CHECK(mentions(html, "&#60;img src=x onerror=&#39;a&#38;b&#39;&#62;.json"));
    CHECK(mentions(html, "base64,iVBORw0KGgo"));  // PNG's signature.
    for (const char* markup : {"<img src=x", "<broken>", "<b>"}) CHECK_FALSE(mentions(html, markup));
}

TEST_CASE("diff compares linear pictures above white too") {
    const Workshop shop;
    for (const char* light : {"2", "50", "50.01"}) {
        shop.succeed({"render", "ball.json", "--backend", "cpu", "--set", "objects=[]", "--set",
                      std::string("sky.color=") + light, "-o", std::string(light) + ".exr"});
    }
    CHECK(shop.run({"diff", "2.exr", "50.exr"}).status == 1);
    CHECK(shop.run({"diff", "50.01.exr", "50.exr"}).status == 0);
}

TEST_CASE("a scene that does not fit fails alone") {
    const Workshop shop;
    shop.write("next.json", shop.read("ball.json"));
    const Outcome outcome = shop.run({"diff", "ball.json", "next.json", "--traversal", "compute"},
                                     {"env", "RAYWALK_FAULT=fail-allocation=2"});
    CHECK(outcome.status == 3);
    CHECK(mentions(outcome.err, "ball.json: "));
    CHECK(mentions(outcome.out, "next.json"));
}

TEST_CASE("a Git LFS pointer is named as one, and lack of memory as that") {
    const Workshop shop;
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n";
    for (const char* name : {"model.glb", "model.obj", "model.stl"}) {
        shop.write(name, pointer);
        shop.refuse({"info", name}, "Git LFS");
    }
    shop.write("wood.png", pointer);
    shop.refuse({"diff", "wood.png", "wood.png"}, "Git LFS");

    writeImage(shop.path() / "large.png", Image8({8000, 8000}));
    const Outcome outcome =
        shop.run({"diff", "large.png", "large.png"}, {"bash", "-c", "ulimit -d 200000; exec \"$@\"", "bash"});
    CHECK(outcome.status == 3);
    CHECK(mentions(outcome.err, "out of memory"));
}

TEST_CASE("diff holds scenes to stored pictures") {
    const Workshop shop;
    shop.succeed({"render", "ball.json", "-o", "ball.png", "--backend", "cpu"});
    const Words diff{"diff", "ball.json", "--references", ".", "--backend", "cpu"};
    CHECK(mentions(shop.succeed(diff), "identical"));
    CHECK(shop.run(diff + Words{"--set", "lights.0.intensity=60"}).status == 1);
}

TEST_CASE("diff notices that something black has left a transparent picture") {
    const Workshop shop;
    shop.write("dark.json", R"({"raywalk": 1, "camera": {"eye": [0, 0, 5], "look_at": [0, 0, 0]}, "lights": [],
        "render": {"size": [32, 24], "background": "transparent"}, "objects": [{"type": "sphere", "name": "ball"}]})");
    const Words cpu{"dark.json", "--backend", "cpu"};
    for (const std::string extension : {".png", ".exr"}) {
        shop.succeed(Words{"render"} + cpu + Words{"-o", "dark" + extension});
        shop.succeed(Words{"render"} + cpu + Words{"--hide", "ball", "-o", "none" + extension});
        CHECK(shop.run({"diff", "dark" + extension, "none" + extension, "-o", "three.png"}).status == 1);
        const Image8 three = readLdrImage(shop.path() / "three.png");
        CHECK(three.at(16, 12) != three.at(32 + 16, 12));
        CHECK(three.at(64 + 16, 12) == Rgba8(255));
        CHECK(three.at(64, 0) == Rgba8(0, 0, 0, 255));
    }
    shop.succeed({"diff", "dark.png", "dark.exr"});
    shop.succeed({"diff", "none.png", "none.exr"});
    CHECK(shop.run(Words{"diff"} + cpu + Words{"--references", ".", "--hide", "ball"}).status == 1);
}

TEST_CASE("diff tells noise from a shader whose pi is wrong, unless the user's limits allow it") {
    const Workshop shop;
    const Words diff{"diff", "ball.json", "--integrator", "path", "--spp", "16", "--json"};
    const ParsedJson sound(shop.succeed(diff));
    CHECK(sound.root().items().at(0).at("noise").at("outliers").number() == 0);
    const Words wrong = diff + shadersWith(shop, "common/vectors.h", "kPi = 3.14159265f", "kPi = 3.25f");
    const Outcome outcome = shop.run(wrong);
    CHECK(outcome.status == 1);
    CHECK(mentions(outcome.err, "comparing the shaders in edited"));
    CHECK(ParsedJson(outcome.out).root().items().at(0).at("noise").at("bias").at("z").number() > 10);
    CHECK(shop.run(wrong + Words{"--max-mean", "5"}).status == 0);
}

TEST_CASE("a stored path-traced picture may have parted paths, but no other object") {
    const Workshop shop;
    const Words noisy{"ball.json", "--integrator", "path", "--spp", "4", "--backend", "cpu"};
    shop.succeed(Words{"render"} + noisy + Words{"-o", "ball.png"});
    Image8 stored = readLdrImage(shop.path() / "ball.png");
    for (std::size_t pixel = 0; pixel < stored.pixels.size(); pixel += 53) stored.pixels[pixel].g ^= 32;
    writeImage(shop.path() / "ball.png", stored);
    const Words diff = Words{"diff"} + noisy + Words{"--references", "."};
    CHECK(mentions(shop.succeed(diff), "within the noise"));
    CHECK(shop.run(diff + Words{"--max-outliers", "0.005"}).status == 1);
    const std::string pebble = R"({"type": "sphere", "center": [1.6, 0.3, 1], "radius": 0.3, "material": "chrome"})";
    CHECK(shop.run(diff + Words{"--set", "objects.2=" + pebble}).status == 1);
}

TEST_CASE("diff's report holds no absolute path") {
    const Workshop shop;
    const ScratchFolder elsewhere;
    const std::filesystem::path folder = elsewhere.path() / "Ann Smith";
    std::filesystem::create_directories(folder);
    elsewhere.write("Ann Smith/far.json", shop.read("ball.json"));
    shop.succeed({"render", "ball.json", "--backend", "cpu", "-o", (folder / "far.png").string()});
    const Outcome outcome = shop.run({"diff", (folder / "far.json").string(), (shop.path() / "ball.json").string(),
                                      "--backend", "cpu", "--references", folder.string(), "--html", "report.html"});
    CHECK(outcome.status == 2);
    const std::string html = shop.read("report.html");
    for (const char* kept : {" far.json: identical", ">far.png<", " ball.json: ball.png"}) CHECK(mentions(html, kept));
    CHECK_FALSE(mentions(html, "Smith"));
    CHECK_FALSE(mentions(html, shop.path().filename().string()));
}

TEST_CASE("edited shaders that cannot take effect are refused") {
    const Workshop shop;
    const Words render{"render", "ball.json", "-o", "out.png"};
    shop.refuse(render + Words{"--backend", "cpu", "--shader-dir", "."}, "--backend cpu");
    shop.refuse(
        render + shadersWith(shop, "bsdf/list.h", "LOBE(Diffuse, diffuse)", "LOBE(Felt, felt) LOBE(Diffuse, diffuse)"),
        "rebuild");
    shop.refuse(render + shadersWith(shop, "bsdf/list.h", "float metallic;", "uint metallic;"), "PbrParameters");
}

}  // namespace
}  // namespace raywalk::test
