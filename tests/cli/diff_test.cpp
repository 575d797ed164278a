#include "child.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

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

TEST_CASE("diff reports on many scenes in one page, where names stay text") {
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

}  // namespace
}  // namespace raywalk::test
