#include <algorithm>
#include <csignal>

#include "child.h"
#include "engine/batch/film_file.h"
#include "image/image_file.h"
#include "render/frame_record.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

const Words kOnCpu{"render", "ball.json", "--backend", "cpu"};

// Saves after every step, so that a test need not wait.
const Words kCheckpointed{"--checkpoint", "saved", "--checkpoint-every", "0.001", "--resume"};

Words partFlags(int part, int parts, const std::string& name) {
    return {"--part", std::to_string(part) + "/" + std::to_string(parts), "-o", name};
}

TEST_CASE("merged parts are exactly the picture of one run") {
    const Workshop shop;
    const auto [backend, flags] = GENERATE(table<std::string, Words>({
        {"cpu", {"--exposure", "1"}},
        {"cpu", {"--sampling", "corners", "--region", "5,3,40,30"}},
        {"cpu", {"--noise", "0.02", "--integrator", "path", "--denoise"}},
        {"cpu", {"--aov", "z,object_id,material_id,motion", "--sampling", "corners", "--region", "5,3,40,30"}},
        {"cpu", {"--background", "transparent", "--floor", "--denoise"}},
        {"vulkan", {"--noise", "0.02", "--aov", "position,object_id"}},
    }));
    CAPTURE(flags);
    const Words render = Words{"render", "ball.json", "--backend", backend} + flags;
    shop.succeed(render + Words{"-o", "whole.exr", "--sample-map", "whole.png"});
    for (const int part : {1, 2, 3}) shop.succeed(render + partFlags(part, 3, std::to_string(part)));
    shop.succeed({"merge", "3", "1", "2", "-o", "merged.exr", "--sample-map", "merged.png"});
    CHECK((shop.read("merged.exr") == shop.read("whole.exr")));
    CHECK((shop.read("merged.png") == shop.read("whole.png")));
}

TEST_CASE("the option --denoiser filters in render and in merge, if the parts hold what it needs") {
    const Workshop shop;
    shop.succeed(kOnCpu + Words{"-o", "noisy.exr"});
    shop.succeed(kOnCpu + Words{"--denoiser", "builtin", "-o", "whole.exr"});
    CHECK((shop.read("whole.exr") != shop.read("noisy.exr")));
    shop.succeed(kOnCpu + partFlags(1, 1, "denoisable") + Words{"--denoise"});
    shop.succeed({"merge", "denoisable", "--denoiser", "builtin", "-o", "merged.exr"});
    CHECK((shop.read("merged.exr") == shop.read("whole.exr")));
    shop.succeed(kOnCpu + partFlags(1, 1, "bare"));
    shop.refuse({"merge", "bare", "--denoiser", "builtin", "-o", "out.png"}, "rendered with --denoise");
}

TEST_CASE("merge names what is missing, doubled, foreign or damaged") {
    const Workshop shop;
    shop.succeed(kOnCpu + partFlags(1, 3, "one"));
    shop.succeed(kOnCpu + partFlags(2, 3, "dim") + Words{"--set", "lights.0.intensity=89"});
    shop.succeed(kOnCpu + partFlags(2, 2, "half"));
    std::string bytes = shop.read("one");
    shop.write("again", bytes);
    shop.write("short", bytes.substr(0, bytes.size() / 2));
    bytes[bytes.size() - 100] ^= 1;
    shop.write("flipped", bytes);
    shop.write("newer", "raywalk film 4\n");
    const Words merge{"merge", "-o", "out.png", "one"};
    shop.refuse(merge, "2 parts missing: 2/3, 3/3");
    shop.refuse(merge + Words{"again"}, "again: is part 1/3, and so is one");
    shop.refuse(merge + Words{"dim"}, "dim: is from another render than one");
    shop.refuse(merge + Words{"half"}, "half: is one of 2 parts");
    shop.refuse(merge + Words{"short"}, "short: is damaged");
    shop.refuse(merge + Words{"flipped"}, "flipped: is damaged");
    shop.refuse(merge + Words{"newer"}, "newer: was written by another version");
    shop.refuse(merge + Words{"ball.json"}, "ball.json: is not a part");
}

TEST_CASE("a part belongs to its model's content, wherever the model lies") {
    const Workshop shop;
    const std::string model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 ";
    shop.write("here/model.obj", model + "3\n");
    shop.write("far/away/model.obj", model + "3\n");
    shop.write("edited/model.obj", model + "4\n");
    const Words flags{"render", "--backend", "cpu", "--size", "32x32"};
    shop.succeed(flags + Words{"here/model.obj"} + partFlags(1, 2, "1"));
    shop.succeed(flags + Words{shop.path() / "far/away/model.obj"} + partFlags(2, 2, "2"));
    shop.succeed(flags + Words{"edited/model.obj"} + partFlags(2, 2, "edited.part"));
    shop.succeed({"merge", "1", "2", "-o", "out.png"});
    shop.refuse({"merge", "1", "edited.part", "-o", "out.png"}, "another render");
}

TEST_CASE("a region is that crop of the whole picture") {
    const Workshop shop;
    shop.succeed(kOnCpu + Words{"-o", "whole.png"});
    shop.succeed(kOnCpu + Words{"-o", "crop.png", "--region", "11,17,30,9"});
    const Image8 whole = readLdrImage(shop.path() / "whole.png");
    Image8 expected({30, 9});
    for (int y = 0; y < 9; ++y) std::copy_n(&whole.at(11, 17 + y), 30, &expected.at(0, y));
    CHECK((readLdrImage(shop.path() / "crop.png") == expected));
}

TEST_CASE("a time limit ends an endless render with a whole picture, however short it is") {
    const Workshop shop;
    shop.succeed(kOnCpu + Words{"-o", "out.png", "--size", "400x300", "--time", GENERATE("0.001", "0.5s"), "--set",
                                "ambient=0.2"});
    CHECK(std::ranges::count(readLdrImage(shop.path() / "out.png").pixels, Rgba8(0, 0, 0, 255)) == 0);
}

TEST_CASE("the sample map shows that a noise goal spares the sky") {
    const Workshop shop;
    shop.succeed(kOnCpu + Words{"-o", "out.png", "--noise", "0.005", "--spp", "200", "--sample-map", "map.exr"});
    const auto map = std::get<ImageF>(readImage(shop.path() / "map.exr"));
    CHECK(map.at(0, 0).x == 16);
    CHECK(map.at(14, 25).x == 200);  // In the soft shadow.
}

TEST_CASE("Ctrl+C writes the picture so far and a checkpoint, which only the same render resumes") {
    const Workshop shop;
    const Words endless = kOnCpu + Words{"-o", "out.png", "--spp", "16000000"};
    Child child(Words{program()} + endless + kCheckpointed, shop.path());
    REQUIRE(child.waitUntil([&] { return shop.has("saved"); }));
    child.signal(SIGINT);
    CHECK(child.finish().status == 130);
    CHECK(readLdrImage(shop.path() / "out.png").at(0, 0).b == 188);  // The sky's 0.5.
    shop.refuse(endless + Words{"--checkpoint", "saved"}, "add --resume");
    shop.refuse(endless + kCheckpointed + Words{"--seed", "2"}, "saved: is from another render");

    std::filesystem::remove(shop.path() / "ball.json");
    shop.succeed({"merge", "saved", "-o", "merged.png"});
    CHECK(readLdrImage(shop.path() / "merged.png").at(0, 0).b == 188);
}

TEST_CASE("a checkpoint merges into its picture, alone or among parts, and resumes under another tone map") {
    const Workshop shop;
    const Words timed = kOnCpu + kCheckpointed + Words{"--time", "0.001", "--denoise"};
    shop.succeed(timed + Words{"-o", "out.exr"});
    shop.succeed({"merge", "saved", "-o", "merged.exr"});
    CHECK((shop.read("merged.exr") == shop.read("out.exr")));
    shop.succeed(timed + Words{"-o", "out.png", "--tonemap", "agx", "--exposure", "1"});

    std::filesystem::remove(shop.path() / "saved");
    shop.succeed(timed + partFlags(1, 2, "1"));
    shop.succeed(kOnCpu + Words{"--time", "0.001", "--denoise"} + partFlags(2, 2, "2"));
    shop.succeed({"merge", "1", "2", "-o", "parts.exr"});
    shop.succeed({"merge", "saved", "2", "-o", "mixed.exr"});
    CHECK((shop.read("mixed.exr") == shop.read("parts.exr")));
    CHECK(mentions(shop.run({"merge", "saved", "-o", "half.png"}).err, "1 part missing: 2/2; their tiles are filled"));
    shop.refuse(kOnCpu + Words{"--checkpoint", "1", "--resume", "-o", "out.png"}, "1: is a part");
}

TEST_CASE("a checkpoint resumes under any other display settings, and gives their picture") {
    const Workshop shop;
    const Words job = kOnCpu + Words{"--spp", "256", "-o", "out.png"};
    const Words display{"--background",      "blue",  "--white-balance",       "4000",
                        "--tonemap",         "aces",  "--auto-exposure",       "--set",
                        "render.exposure=1", "--set", "render.transfer=linear"};
    shop.succeed(job + display + Words{"--time", "1h"});
    const std::string direct = shop.read("out.png");
    shop.succeed(job + kCheckpointed + Words{"--time", "0.001", "--background", "red"});
    REQUIRE(shop.has("saved"));
    CHECK(mentions(shop.run(job + kCheckpointed + display + Words{"--time", "1h"}).err, "resuming from"));
    CHECK((shop.read("out.png") == direct));
}

TEST_CASE("parts are another job's if two textures have swapped names") {
    const Workshop shop;
    writeImage(shop.path() / "a.png", Image8({1, 1}, Rgba8(255, 0, 0, 255)));
    writeImage(shop.path() / "b.png", Image8({1, 1}, Rgba8(0, 0, 255, 255)));
    const Words render =
        kOnCpu + Words{"--set", "materials.chalk.maps.color=a.png", "--set", "materials.chrome.maps.color=b.png"};
    shop.succeed(render + partFlags(1, 2, "1"));
    const std::string red = shop.read("a.png");
    shop.write("a.png", shop.read("b.png"));
    shop.write("b.png", red);
    shop.succeed(render + partFlags(2, 2, "2"));
    shop.refuse({"merge", "1", "2", "-o", "out.png"}, "is from another render");
}

TEST_CASE("no scene's picture replaces a file that another scene reads") {
    const Workshop shop;
    writeImage(shop.path() / "b.png", Image8({1, 1}, Rgba8(255, 0, 0, 255)));
    const std::string texture = shop.read("b.png");
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    shop.write("a.mtl", "newmtl m\nmap_Kd b.png\n");
    shop.write("a.obj", "mtllib a.mtl\nusemtl m\n" + triangle);
    shop.write("b.obj", triangle);
    const Words render = Words{"render", "--backend", "cpu", "--size", "8x8"} +
                         GENERATE(Words{"a.obj", "b.obj"}, Words{"b.obj", "a.obj"});
    shop.refuse(render + Words{"-o", "{name}.png"}, "b.png: is one of the inputs of a.obj");
    shop.refuse(render + Words{"-o", "{name}.jpg", "--sample-map", "{name}.png"}, "is one of the inputs of a.obj");
    CHECK((shop.read("b.png") == texture));
    for (int run = 0; run < 2; ++run) shop.succeed(render + Words{"-o", "{name}.jpg"});
}

TEST_CASE("a killed render resumes to the same result, and does no work twice") {
    const Workshop shop;
    const Words render = kOnCpu + Words{"--spp", "600"};
    shop.succeed(render + Words{"-o", "whole.exr"});
    const Words resumable = render + kCheckpointed + Words{"-o", "resumed.exr", "--stats", "stats.json"};
    Child child(Words{program()} + resumable, shop.path());
    REQUIRE(child.waitUntil([&] { return shop.has("saved"); }));
    child.signal(SIGKILL);
    REQUIRE(child.finish().status == 128 + SIGKILL);

    FilmFile checkpoint(shop.path() / "saved");
    Film saved = emptyFilm({.settings = checkpoint.header().settings});
    checkpoint.copyInto(saved);
    float left = 0;
    for (const vec4& pixel : saved.color.pixels) left += 600 - pixel.w;
    shop.succeed(resumable);
    CHECK((shop.read("resumed.exr") == shop.read("whole.exr")));
    CHECK(ParsedJson(shop.read("stats.json"))["rays"].at("eye").number() == left);
    CHECK_FALSE(shop.has("saved"));
}

TEST_CASE("a write-protected checkpoint is resumed from, and left as it is") {
    const Workshop shop;
    const Words render = kOnCpu + kCheckpointed + Words{"--time", "0.001", "-o", "out.ppm"};
    shop.succeed(render);
    const std::string before = shop.read("saved");
    std::filesystem::permissions(shop.path() / "saved", std::filesystem::perms::owner_read);
    const Outcome outcome = shop.run(render);
    CHECK(outcome.status == 0);
    CHECK(mentions(outcome.err, "no further work is saved"));
    CHECK((shop.read("saved") == before));
}

TEST_CASE("a lost device exits with 3, and keeps the checkpoint and the old picture") {
    const Workshop shop;
    const Words render{"render", "ball.json", "--backend", "vulkan", "--spp", "1500", "--size", "24x18"};
    const Words resumable = render + kCheckpointed + Words{"-o", "out.exr"};
    shop.write("out.exr", "old");
    const Outcome outcome = shop.run(resumable, {"env", "RAYWALK_FAULT=lose-device=40"});
    CHECK(outcome.status == 3);
    CHECK(shop.read("out.exr") == "old");
    CHECK(shop.has("saved"));
    shop.succeed(resumable);
    shop.succeed(render + Words{"-o", "whole.exr"});
    CHECK((shop.read("out.exr") == shop.read("whole.exr")));
}

TEST_CASE("a failed allocation exits with 3 and writes nothing") {
    const Workshop shop;
    const std::string fault = "RAYWALK_FAULT=fail-allocation=" + std::to_string(GENERATE(1, 2, 4));
    const Outcome outcome =
        shop.run({"render", "ball.json", "--backend", "vulkan", "-o", "out.png"}, {"env", fault, "RAYWALK_VALIDATE=1"});
    CAPTURE(outcome.err);
    CHECK(outcome.status == 3);
    CHECK(mentions(outcome.err, "memory"));
    CHECK_FALSE(mentions(outcome.err, "Vulkan validation"));
    CHECK(shop.files() == Words{"ball.json"});
}

TEST_CASE("a disk that takes no more exits with 3, and leaves the old files whole", "[unix]") {
    const Workshop shop;
    const Words render = kOnCpu + kCheckpointed + Words{"--time", "0.001", "-o", "out.ppm"};
    shop.succeed(render);
    const std::string before = shop.read("out.ppm") + shop.read("saved");
    const Words tinyFiles{"bash", "-c", "ulimit -f 1; exec \"$@\"", "bash"};
    for (const Words& command : {render, kOnCpu + Words{"-o", "out.ppm"}}) {
        const Outcome outcome = shop.run(command, tinyFiles);
        CHECK(outcome.status == 3);
        CHECK(mentions(outcome.err, "cannot be written"));
        CHECK((shop.read("out.ppm") + shop.read("saved") == before));
        CHECK(shop.files() == Words{"ball.json", "out.ppm", "saved"});
    }
}

}  // namespace
}  // namespace raywalk::test
