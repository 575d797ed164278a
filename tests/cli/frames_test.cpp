#include "engine/batch/animation.h"

#include "child.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

const Words kFilmOnCpu{"render", "ball.json", "--backend", "cpu"};

TEST_CASE("frames are numbered in the file's name alone") {
    CHECK(frameFile("a#b/f#1_##.png", 7) == "a#b/f#1_07.png");
    CHECK(frameFile("##.png", 123) == "123.png");
    CHECK(frameFile("100%d.jpg", 7) == "100%d-0007.jpg");
}

TEST_CASE("frames follow the turntable, skip those that are done, and make a video") {
    const Workshop shop;
    shop.refuse(kFilmOnCpu + Words{"-o", "f.png", "--frames", "0-3"}, "no camera path");
    const Words turntable = kFilmOnCpu + Words{"--turntable", "4", "-o", "f#.ppm", "--size", "47x35"};
    shop.refuse(turntable + Words{"--frames", "2-4"}, "the last frame, which is 3");
    shop.succeed(turntable + Words{"--frames", "1-2"});
    CHECK(shop.files() == Words{"ball.json", "f1.ppm", "f2.ppm"});
    shop.succeed(kFilmOnCpu + Words{"-o", "side.ppm", "--size", "47x35", "--eye", "5,1,0"});
    shop.succeed({"diff", "f1.ppm", "side.ppm", "--max-mean", "0.01"});

    shop.succeed(turntable + Words{"--video", "-a;b $c:d.mp4", "--stats", "stats.json"});
    CHECK(ParsedJson(shop.read("stats.json"))["rays"].at("eye").number() == 2 * 47 * 35 * 6);
    const Words probe{"ffprobe", "-v", "error", "-show_entries", "stream=width,nb_frames", "-of", "csv=p=0"};
    CHECK(Child(probe + Words{"./-a;b $c:d.mp4"}, shop.path()).finish().out == "48,4\n");

    for (const char* name : {"film.unknown", "film.m3u8"})
        shop.refuse(turntable + Words{"--video", name}, "has no extension of a video");
    shop.refuse(kFilmOnCpu + Words{"--turntable", "2", "--video", "v.mp4", "--aov", "z"}, "v.mp4: cannot hold AOVs");
}

TEST_CASE("a # in a scene's name is not the frame's number") {
    const Workshop shop;
    for (const char* name : {"part#1.json", "part#2.json"}) shop.write(name, shop.read("ball.json"));
    shop.succeed(
        {"render", "part#1.json", "part#2.json", "--backend", "cpu", "--turntable", "2", "-o", "f/{name}.png"});
    for (const char* name : {"f/part#1-0000.png", "f/part#1-0001.png", "f/part#2-0000.png", "f/part#2-0001.png"})
        CHECK(shop.has(name));
}

TEST_CASE("a video of odd size has no dark edge, and an MP4 has its index first") {
    const Workshop shop;
    shop.succeed(kFilmOnCpu + Words{"--turntable", "2", "--video", "v.mp4", "--size", "47x35", "--set", "objects=[]",
                                    "--set", "sky.color=#e0e0e0"});
    CHECK(shop.read("v.mp4").find("moov") < shop.read("v.mp4").find("mdat"));
    REQUIRE(Child({"ffmpeg", "-i", "v.mp4", "-frames:v", "1", "first.ppm"}, shop.path()).finish().status == 0);
    const Image8 first = readLdrImage(shop.path() / "first.ppm");
    REQUIRE(first.size == Size{48, 36});
    for (const Rgba8 pixel : {first.at(47, 10), first.at(10, 35)}) CHECK(std::abs(pixel.g - 0xe0) < 4);
}

TEST_CASE("a GIF of 60 frames a second lasts as long as its frames") {
    const Workshop shop;
    shop.succeed(kFilmOnCpu + Words{"--turntable", "13", "--video", "v.gif", "--set", "camera_path.fps=60"});
    const Words probe{"ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", "v.gif"};
    CHECK(std::stod(Child(probe, shop.path()).finish().out) == Approx(13.0 / 60).margin(0.02));
}

TEST_CASE("frames follow the scene's camera path") {
    const Workshop shop;
    const std::string path = R"(camera_path={"fps": 2, "keys": [{"seconds": 0, "eye": [0, 1, 5], "look_at": [0, 1, 0]},
                                                                 {"seconds": 2, "eye": [0, 1, 9], "look_at": [0, 1, 0]}]})";
    shop.succeed(kFilmOnCpu + Words{"--set", path, "--frames", "all", "-o", "new/f#.ppm"});
    CHECK(shop.has("new/f4.ppm"));
    CHECK_FALSE(shop.has("new/f5.ppm"));
    shop.succeed(kFilmOnCpu + Words{"-o", "middle.ppm", "--eye", "0,1,7"});
    CHECK((readLdrImage(shop.path() / "new/f2.ppm") == readLdrImage(shop.path() / "middle.ppm")));
}

TEST_CASE("frames of another job are noticed, and left alone") {
    const Workshop shop;
    const Words frames =
        kFilmOnCpu + Words{"--turntable", "3", "-o", GENERATE("f#.png", "f#.jpg", "f#.ppm", "f#.exr", "f#.hdr")};
    shop.succeed(frames + Words{"--frames", "1-1"});
    const Words before = shop.files();
    shop.succeed(frames + Words{"--frames", "1-1"});
    shop.refuse(frames + Words{"--exposure", "1"}, "is from another render");
    shop.refuse(frames + Words{"--turntable", "4"}, "is from another render");
    shop.write("ball.json", shop.read("ball.json").replace(shop.read("ball.json").find("90"), 2, "80"));
    shop.refuse(frames, "is from another render");
    CHECK(shop.files() == before);
}

TEST_CASE("a picture that is no frame is neither taken for one nor replaced") {
    const Workshop shop;
    writeImage(shop.path() / "f1.png", Image8({48, 36}, Rgba8(255)));
    shop.refuse(kFilmOnCpu + Words{"--turntable", "2", "-o", "f#.png"}, "f1.png: is there already, and is no frame");
}

TEST_CASE("frames warn of samples that are not finite") {
    const Workshop shop;
    const Outcome outcome = shop.run(kFilmOnCpu + Words{"--turntable", "1", "-o", "f#.png", "--set",
                                                        "lights.0.color=1e30", "--set", "lights.0.intensity=1e30"});
    CAPTURE(outcome.err);
    CHECK(mentions(outcome.err, "not finite, and count as black"));
}

TEST_CASE("an encoder that cannot write leaves the old video whole, even if it exits with 0", "[unix]") {
    const Workshop shop;
    // As ffmpeg 5.1 does when the disk fills.
    const auto encoder = shop.write("bin/ffmpeg", R"(#!/bin/bash
        cat > /dev/null; last=${!#}; echo broken > "${last#file:}"
        echo '[error] Error writing trailer: No space left on device' >&2)");
    std::filesystem::permissions(encoder, std::filesystem::perms::owner_all);
    shop.write("film.mp4", "old");
    const Words before = shop.files();
    const Outcome outcome = shop.run(kFilmOnCpu + Words{"--turntable", "2", "--video", "film.mp4"},
                                     {"bash", "-c", "PATH=$PWD/bin:$PATH exec \"$@\"", "bash"});
    CHECK(outcome.status == 3);
    CHECK(mentions(outcome.err, "No space left"));
    CHECK(shop.read("film.mp4") == "old");
    CHECK(shop.files() == before);
}

TEST_CASE("every kind of video keeps its colours") {
    const Workshop shop;
    const std::string video = std::string("film.") + GENERATE("mp4", "webm", "avi", "gif", "webp");
    CAPTURE(video);
    shop.succeed(kFilmOnCpu +
                 Words{"--turntable", "2", "--video", video, "--set", "objects=[]", "--set", "sky.color=#20c040"});
    const Words decode = video == "film.webp" ? Words{"convert", video + "[0]", "-depth", "8", "first.ppm"}
                                              : Words{"ffmpeg", "-i", video, "-frames:v", "1", "first.ppm"};
    REQUIRE(Child(decode, shop.path()).finish().status == 0);
    CHECK(glm::distance(vec3(readLdrImage(shop.path() / "first.ppm").at(5, 5)), vec3(0x20, 0xc0, 0x40)) < 6);
    if (video != "film.mp4") return;
    const Words probe{
        "ffprobe", "-v",      "error", "-show_entries", "stream=color_space,color_transfer,color_primaries",
        "-of",     "csv=p=0", video};
    CHECK(Child(probe, shop.path()).finish().out == "bt709,iec61966-2-1,bt709\n");
}

}  // namespace
}  // namespace raywalk::test
