#include <algorithm>
#include <csignal>

#include "child.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr std::string_view kEnters = "\x1b[?1049h";
constexpr std::string_view kLeaves = "\x1b[?25h\x1b[?1049l";
constexpr std::string_view kStatus = "quit";

const Words kColorTerminal{"env", "-u", "NO_COLOR", "-u", "COLORTERM", "TERM=xterm-256color", "LC_ALL=C.UTF-8"};

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

// raywalk term on a pseudo-terminal, with its first frame drawn.
struct TermRun : Workshop {
    explicit TermRun(const Words& arguments, const Words& before = {})
        : child(kColorTerminal + before + Words{program(), "term", "--stats", "stats.json"} + arguments, path(),
                Size{100, 20}) {
        await(kStatus);
    }

    void await(std::string_view text, std::size_t times = 1) {
        const bool seen = child.waitUntil([&] { return occurrences(child.out(), text) >= times; });
        CAPTURE(child.out().substr(0, 300));
        REQUIRE(seen);
    }

    // Holds a key for so many frames, as a terminal that reports releases would. Each Ctrl+L waits for one.
    void hold(char key, int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            const std::size_t drawn = occurrences(child.out(), kStatus);
            child.type("\f\x1b[" + std::to_string(key) + "u");
            await(kStatus, drawn + 1);
        }
        child.type("\x1b[" + std::to_string(key) + ";1:3u");
    }

    void quit() {
        child.type("\x1b");
        REQUIRE(child.finish().status == 0);
    }

    Child child;
};

const Words kBall{"ball.json", "--backend", "cpu"};

TEST_CASE("walking into the maze's wall stops short of it", "[unix]") {
    TermRun run({"maze", "--backend", GENERATE("cpu", "vulkan"), "--style", "shades"});
    CHECK(mentions(run.child.out(), "█"));
    CHECK(mentions(run.child.out(), "│"));
    run.hold('w', 25);  // At 30 frames a second or fewer, that is 4 cells or more; the wall is 2 away.
    run.quit();
    const ParsedJson start(run.succeed({"info", "maze", "--json"}));
    const ParsedJson stats(run.read("stats.json"));
    const float walked = glm::distance(stats["camera"].at("eye").vector(), start["camera"].at("eye").vector());
    CHECK(walked > 1.5f);
    CHECK(walked < 2);
    CHECK(stats["frames"].number() > 0);
    CHECK(stats["frame_ms"].at("median").number() > 0);
}

TEST_CASE("a tap of A turns left on the spot", "[unix]") {
    TermRun run(kBall);
    run.child.type("a");
    run.hold('x', 1);
    run.quit();
    const ParsedJson stats(run.read("stats.json"));
    CHECK(stats["camera"].at("eye").vector() == vec3(0, 1, 5));
    CHECK(stats["camera"].at("look_at").vector().x < -0.1f);
}

TEST_CASE("the picture follows a resize", "[unix]") {
    TermRun run(kBall);
    CHECK(mentions(run.child.out(), "\x1b[48;5;"));
    CHECK_FALSE(mentions(run.child.out(), "\x1b[21;"));
    run.child.resize({30, 33});
    run.await("\x1b[33;2H");
    run.child.resize({1, 1});
    run.await("\x1b[2J", 3);
    run.quit();
    CHECK_FALSE(mentions(run.child.out(), "\x1b[34;"));
}

TEST_CASE("the terminal is restored on every way out", "[unix]") {
    const auto [keys, signal, status] = GENERATE(table<std::string, int, int>({
        {"\x1b", 0, 0},
        {"\x03", 0, 0},
        {"\x1b[99;5u", 0, 0},
        {"", SIGTERM, 128 + SIGTERM},
        {"", SIGHUP, 128 + SIGHUP},
        {"", SIGQUIT, 128 + SIGQUIT},
        {"", SIGSEGV, 128 + SIGSEGV},
    }));
    TermRun run(kBall, {"bash", "-c", "ulimit -c 0; exec \"$@\"", "bash"});
    CHECK_FALSE(run.child.terminalEchoesLines());
    run.child.type(keys);
    if (signal != 0) run.child.signal(signal);
    CHECK(run.child.finish().status == status);
    run.await(kLeaves);
    CHECK(run.child.terminalEchoesLines());
}

TEST_CASE("Ctrl+Z hands the terminal to the shell, and fg takes it back", "[unix]") {
    TermRun run(kBall, {"sh", "-mc", "\"$@\"; echo stopped; read -r line; fg", "sh"});
    run.child.type("\x1a");
    run.await("stopped");
    CHECK(occurrences(run.child.out(), kLeaves) == 1);
    CHECK(run.child.terminalEchoesLines());
    run.child.type("\n");
    run.await(kStatus, 2);
    CHECK_FALSE(run.child.terminalEchoesLines());
    run.quit();
    CHECK(occurrences(run.child.out(), kEnters) == 2);
    CHECK(occurrences(run.child.out(), kLeaves) == 2);
}

TEST_CASE("NO_COLOR is honoured, through every style that V reaches", "[unix]") {
    TermRun run(kBall, {"NO_COLOR=1"});
    for (int style = 0; style < 3; ++style) {
        run.child.type("v");
        run.hold('x', 1);
    }
    run.quit();
    CHECK_FALSE(mentions(run.child.out(), "8;5;"));
}

TEST_CASE("term --once prints plain lines to a pipe, where nothing else can run") {
    const Workshop shop;
    const std::string frame = shop.succeed(Words{"term", "--once", "--style", "ascii", "--size", "40x12"} + kBall);
    CHECK(frame.size() == 41 * 12);
    CHECK(frame.find_first_not_of(" .:-=+*#%@\n") == std::string::npos);
    CHECK_FALSE(mentions(shop.succeed(Words{"term", "--once"} + kBall), "\x1b"));
    shop.refuse(Words{"term"} + kBall, "--once");
}

TEST_CASE("the text-mode sphere has its original's colours") {
    const Workshop shop;
    const std::string frame =
        shop.succeed({"term", "sphere-text", "--once", "--size", "80x25", "--colors", "16", "--backend", "cpu"});
    CHECK(std::ranges::count(frame, '\n') == 25);
    for (const char* background : {"[40m", "[41m", "[44m", "[45m", "[46m", "[47m"}) CHECK(mentions(frame, background));
}

}  // namespace
}  // namespace raywalk::test
