#include <algorithm>

#include "child.h"
#include "cli/command_table.h"
#include "core/files.h"
#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

const Words kNoDriver{"env", "VK_DRIVER_FILES=/dev/null/none.json", "VK_ICD_FILENAMES=/dev/null/none.json"};

TEST_CASE("info lists the cameras and variants that the flags choose among") {
    const Workshop shop;
    shop.write("views.json", R"({"raywalk": 1, "objects": [{"type": "sphere"}], "bookmarks": [
        {"name": "Door", "camera": {"eye": [0, 0, 7], "look_at": [0, 0, 0]}},
        {"name": "Roof", "camera": {"eye": [0, 9, 1], "look_at": [0, 0, 0]}}]})");
    for (const char* wanted : {"1", "Roof"}) {
        const ParsedJson info(shop.succeed({"info", "views.json", "--json", "--camera", wanted}));
        CHECK(info["cameras"].items().at(0).text() == "Door");
        CHECK(info["camera"].at("eye").items().at(1).number() == 9);
        CHECK(info["variants"].items().empty());
    }
    shop.refuse({"info", "views.json", "--camera", "Cellar"}, R"("Door" (0), "Roof" (1))");
    shop.refuse({"info", "views.json", "--variant", "Red"}, "no variant");
    shop.refuse({"info", "views.json", "--scene", "1"}, "no scene");
}

TEST_CASE("bad usage exits with 2, says what was expected, and writes nothing") {
    const Workshop shop;
    const Words render{"render", "ball.json", "-o", "out.png"};
    shop.refuse({"rendr", "ball.json"}, "the nearest is render");
    shop.refuse(render + Words{"--sp", "4"}, "the nearest is --spp");
    shop.refuse(render + Words{"--spp"}, "--spp");
    shop.refuse(render + Words{"--spp", "0"}, "a whole number from 1");
    shop.refuse(render + Words{"--size", "2000000x10"}, "WIDTHxHEIGHT");
    shop.refuse(render + Words{"--eye", "1,5,2,5,3"}, "X,Y,Z");
    shop.refuse(render + Words{"--exposure", "nan"}, "a number from");
    shop.refuse(render + Words{"--eye", "0,1,0"}, "the eye is at the point");
    shop.refuse(render + Words{"--tonemap", "sepia"}, "none, reinhard, aces, agx or neutral");
    shop.refuse(render + Words{"--region", "40,0,9,9"}, "48x36");
    shop.refuse(render + Words{"--part", "3/2"}, "K/N");
    shop.refuse(render + Words{"--layers"}, ".exr");
    shop.refuse(render + Words{"--stats", "ball.json"}, "not overwritten");
    shop.refuse(render + Words{"--stats", "./out.png"}, "both -o and --stats");
    shop.refuse(render + Words{"--up", "0,0,0"}, "a direction");
    shop.refuse(render + Words{"other.json"}, "put {name} in it");
    shop.refuse({"info", "ball.json", "other.json"}, "one argument too many");
    shop.refuse({"render", "ball.json"}, "-o FILE");
    shop.refuse({"render", "ball.json", "-o", "out.gif"}, ".png");
    shop.refuse({"render", "ball.json", "-o", "nowhere/out.png"}, "folder does not exist");
    shop.refuse({"render", "lost.json", "-o", "out.png"}, "lost.json: cannot be read");
    shop.refuse({"convert", "ball.json", "-o", "ball.json"}, "not overwritten");
    shop.refuse({"trace", "ball.json", "--pixel", "48,0"}, "48x36");
}

TEST_CASE("a flag beats --set, which beats the file, and --stats counts the rays") {
    const Workshop shop;
    const std::string backend = GENERATE("cpu", "vulkan");
    shop.succeed({"render", "ball.json", "-o", "grö ße.PNG", "--backend", backend, "--stats", "stats.json", "--spp=2",
                  "--set", "render.samples=9", "--set", "render.size=[20,10]", "--eye", "-1,1,-5"});
    CHECK(readLdrImage(shop.path() / "grö ße.PNG").size == Size{20, 10});
    const ParsedJson stats(shop.read("stats.json"));
    CHECK(stats["backend"].text() == backend);
    CHECK(stats["samples"].number() == 2);
    CHECK(stats["rays"].at("eye").number() == 400);
    CHECK(stats["camera"].at("eye").vector() == vec3(-1, 1, -5));
}

TEST_CASE("auto takes the back end that can show traversal cost") {
    const Workshop shop;
    shop.succeed({"render", "ball.json", "-o", "out.png", "--show", "cost", "--stats", "stats.json"});
    CHECK(ParsedJson(shop.read("stats.json"))["traversal"].text() == "compute");
}

TEST_CASE("an EXR holds the light after exposure, with no tone map") {
    const Workshop shop;
    shop.succeed({"render", "ball.json", "-o", "out.exr", "--backend", "cpu", "--exposure", "3", "--tonemap", "aces",
                  "--layers"});
    CHECK(std::get<ImageF>(readImage(shop.path() / "out.exr")).at(0, 0).b == Approx(4).epsilon(0.001));
    CHECK(mentions(shop.read("out.exr"), "albedo"));
}

TEST_CASE("info gives the file's own counts, with instances multiplied out and no added light") {
    const Workshop shop;
    shop.write("quad.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    const ParsedJson quad(shop.succeed({"info", "quad.obj", "--json"}));
    CHECK(quad["format"].text() == "obj");
    CHECK(quad["lights"].number() == 0);
    CHECK(mentions(quad["warnings"].items().at(0).text(), "gone.mtl"));
    shop.write("two.json", R"({"raywalk": 1, "objects": [{"type": "model", "file": "quad.obj"}, {"type": "sphere"},
                                                          {"type": "model", "file": "quad.obj"}]})");
    const ParsedJson two(shop.succeed({"info", "two.json", "--json"}));
    CHECK(two["triangles"].number() == 4);
    CHECK(two["triangles_stored"].number() == 2);
    CHECK(two["spheres"].number() == 1);
}

TEST_CASE("info shows a model's nodes") {
    const Workshop shop;
    shop.write("car.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\no body\nf 1 2 3\ng door\nf 1 2 3 4\n");
    const ParsedJson car(shop.succeed({"info", "car.obj", "--json"}));
    const JsonNode door = car["models"].items().at(0).at("nodes").items().at(2);
    CHECK(door.at("name").text() == "door");
    CHECK(door.at("parent").number() == 1);
    CHECK(door.at("triangles").number() == 2);
    CHECK(mentions(shop.succeed({"info", "car.obj"}), "\n  car\n    body  (1 triangle)\n      door  (2 triangles)\n"));
}

TEST_CASE("convert keeps the flags, and changes no pixel") {
    const Workshop shop;
    const Words flags{"--set", "lights.0.intensity=40", "--fov", "30"};
    shop.succeed(Words{"convert", "ball.json", "-o", "copy.json"} + flags);
    shop.succeed(Words{"render", "ball.json", "-o", "a.ppm", "--backend", "cpu"} + flags);
    shop.succeed({"render", "copy.json", "-o", "b.ppm", "--backend", "cpu"});
    CHECK((shop.read("a.ppm") == shop.read("b.ppm")));
}

TEST_CASE("a converted model still takes its camera and its light from the flags") {
    const Workshop shop;
    shop.write("model.obj", "v 0 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3\n");
    shop.succeed({"convert", "model.obj", "-o", "model.json"});
    const Words flags{"--size", "20x40", "--environment", "studio", "--backend", "cpu"};
    shop.succeed(Words{"render", "model.obj", "-o", "a.ppm"} + flags);
    shop.succeed(Words{"render", "model.json", "-o", "b.ppm"} + flags);
    CHECK((shop.read("a.ppm") == shop.read("b.ppm")));
}

TEST_CASE("with no Vulkan driver, auto renders on the CPU and vulkan says what to install") {
    const Workshop shop;
    CHECK(shop.run({"info", "ball.json"}, kNoDriver).err.empty());
    const Outcome refused = shop.run({"render", "ball.json", "-o", "out.png", "--backend", "vulkan"}, kNoDriver);
    CHECK(refused.status == 3);
    CHECK(mentions(refused.err, "driver for your GPU"));
    CHECK_FALSE(shop.has("out.png"));
    const Outcome rendered = shop.run({"render", "ball.json", "-o", "out.png"}, kNoDriver);
    CHECK(rendered.status == 0);
    CHECK(mentions(rendered.err, "using the CPU reference"));
    CHECK(shop.run({"devices"}, kNoDriver).status == 3);
    CHECK(mentions(shop.succeed({"devices"}), "* "));
}

TEST_CASE("trace shows the shader's tree beside the CPU's") {
    const Workshop shop;
    const Words trace{"trace", "ball.json", "--size", "9x9", "--pixel", "4,4"};
    CHECK(mentions(shop.succeed(trace), "The trees agree."));
    const ParsedJson trees(shop.succeed(trace + Words{"--json"}));
    CHECK(trees["parting"].isNull());
    for (const char* backend : {"vulkan", "cpu"}) {
        const std::vector<JsonNode> rays = trees[backend].at("rays").items();
        CHECK(rays.at(0).at("distance").number() == Approx(4));
        CHECK(rays.at(0).at("object").number() == 1);
        CHECK(rays.back().at("kind").text() == "reflection");
        CHECK(rays.back().at("weight").vector() == vec3(0.5f));
    }
}

TEST_CASE("names from files never reach the terminal as control codes", "[unix]") {
    const Workshop shop;
    shop.write("a\x1b[2J.json", R"({"raywalk": 1, "\u001b]0;title\u0007": 1,
        "objects": [{"type": "sphere", "name": "\u001b[31m\u009b", "radius": 99}]})");
    for (const Words& command : {Words{"info"}, {"info", "--json"}, {"trace", "--pixel", "0,0", "--backend", "cpu"}}) {
        const Outcome outcome = shop.run(command + Words{"a\x1b[2J.json"});
        CHECK(outcome.status == 0);
        CHECK(mentions(outcome.out + outcome.err, "title"));
        CHECK((outcome.out + outcome.err).find_first_of("\x1b\x07\x9b") == std::string::npos);
    }
}

TEST_CASE("shipped scenes open by name from any folder") {
    const Workshop shop;
    CHECK(mentions(shop.succeed({"scenes"}), "maze.json"));
    CHECK(shop.succeed({"info", "maze"}) == shop.succeed({"info", sourceFolder() / "scenes/classics/maze.json"}));
}

TEST_CASE("the help, the man page, the completions and the manual know every option") {
    const Workshop shop;
    CHECK(shop.succeed({"--version"}) == "raywalk " + std::string(programVersion()) + "\n");
    std::string man = shop.succeed({"man"});
    std::erase(man, '\\');
    const std::string manual = readFile(sourceFolder() / "docs/command-line.md");
    const std::string zsh = shop.succeed({"completions", "zsh"});
    const std::string run = readFile(sourceFolder() / "tools/run");
    for (const CommandSpec& command : commandTable()) {
        CHECK(mentions(run, command.name + " |"));
        const std::string help = shop.succeed({command.name, "--help"});
        for (const OptionGroup& group : command.groups) {
            for (const OptionSpec& option : group.options) {
                CAPTURE(option.name);
                for (const std::string& text : {help, man, manual, zsh}) CHECK(mentions(text, option.name));
                CHECK(option.help.find_first_of("\"$`\\[]") == std::string::npos);  // Completions quote it plainly.
            }
        }
    }
}

TEST_CASE("bash completes commands, options and their values") {
    const Workshop shop;
    shop.write("raywalk.bash", shop.succeed({"completions", "bash"}));
    const auto completed = [&](const Words& line) {
        const std::string script = R"(. ./raywalk.bash; COMP_WORDS=("$0" "$@") COMP_CWORD=$#
            _raywalk raywalk "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")";
        return Child(Words{"bash", "-c", script, "raywalk"} + line, shop.path()).finish().out;
    };
    CHECK(completed({"re"}) == "render\n");
    CHECK(completed({"render", "a.obj", "--checkp"}) == "--checkpoint --checkpoint-every\n");
    CHECK(completed({"term", "--style", "a"}) == "auto ascii\n");
    CHECK(completed({"term", "sce"}) == "\n");
}

}  // namespace
}  // namespace raywalk::test
