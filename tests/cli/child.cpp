#include "child.h"

#include <algorithm>
#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include "core/files.h"
#include "core/platform.h"
#include "core/posix/system.h"
#include "core/stopwatch.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

constexpr double kPatienceSeconds = 120;  // Only a hang takes this long.

winsize windowOf(Size cells) {
    return {static_cast<unsigned short>(cells.height), static_cast<unsigned short>(cells.width)};
}

void drain(int descriptor, std::string& into) {
    std::array<char, 65536> bytes{};
    for (ssize_t count = 0; (count = ::read(descriptor, bytes.data(), bytes.size())) > 0;) {
        into.append(bytes.data(), std::size_t(count));
    }
}

}  // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string program() {
    return environmentVariable("RAYWALK_PROGRAM").value_or((buildFolder() / "raywalk").string());
}

Child::Child(const Words& command, const std::filesystem::path& folder, std::optional<Size> terminal) {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    const winsize window = windowOf(terminal.value_or(Size{}));
    REQUIRE((terminal ? openpty(&out[0], &out[1], nullptr, nullptr, &window) : pipe(out)) == 0);
    REQUIRE(pipe(err) == 0);
    process_ = fork();
    if (process_ == 0) {
        close(out[0]);
        if (terminal) {
            login_tty(out[1]);
        } else {
            setpgid(0, 0);
            dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
            dup2(out[1], STDOUT_FILENO);
            dup2(err[1], STDERR_FILENO);
        }
        for (const int number : {SIGINT, SIGQUIT, SIGTSTP, SIGHUP}) std::signal(number, SIG_DFL);
        if (chdir(folder.c_str()) == 0) execvp(words[0], words.data());
        _exit(127);
    }
    out_ = out[0];
    err_ = err[0];
    terminalEnd_ = out[1];
    close(err[1]);
    for (const int descriptor : {out_, err_}) fcntl(descriptor, F_SETFL, O_NONBLOCK);
}

Child::~Child() {
    if (outcome_.status < 0 && process_ > 0) {
        signal(SIGKILL);
        waitpid(process_, nullptr, 0);
    }
    for (const int descriptor : {out_, err_, terminalEnd_}) close(descriptor);
}

void Child::collect() {
    pollfd source{out_, POLLIN, 0};
    poll(&source, 1, 5);
    int status = 0;
    if (outcome_.status < 0 && waitpid(process_, &status, WNOHANG) == process_) {
        outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    drain(out_, outcome_.out);
    drain(err_, outcome_.err);
}

bool Child::waitUntil(const std::function<bool()>& condition) {
    const Stopwatch clock;
    while (!condition() && outcome_.status < 0 && clock.seconds() < kPatienceSeconds) collect();
    return condition();
}

Outcome Child::finish() {
    REQUIRE(waitUntil([&] { return outcome_.status >= 0; }));
    return outcome_;
}

void Child::signal(int number) const {
    if (outcome_.status < 0 && process_ > 0) kill(process_, number);
}

void Child::type(std::string_view keys) const {
    REQUIRE(posix::writeFully(out_, keys));
}

void Child::resize(Size cells) const {
    const winsize window = windowOf(cells);
    REQUIRE(ioctl(out_, TIOCSWINSZ, &window) == 0);
}

bool Child::terminalEchoesLines() const {
    termios modes{};
    REQUIRE(tcgetattr(out_, &modes) == 0);
    return (modes.c_lflag & (ECHO | ICANON)) == (ECHO | ICANON);
}

Workshop::Workshop() {
    write("ball.json", R"({
        "raywalk": 1,
        "camera": {"eye": [0, 1, 5], "look_at": [0, 1, 0]},
        "render": {"size": [48, 36], "samples": 6},
        "sky": {"color": [0.2, 0.3, 0.5]},
        "lights": [{"type": "ball", "position": [3, 5, 2], "radius": 2, "intensity": 90}],
        "materials": {"chalk": {"color": 0.7}, "chrome": {"color": [0.3, 0.1, 0.1], "mirror": 0.5}},
        "objects": [{"type": "plane", "material": "chalk"},
                    {"type": "sphere", "name": "ball", "center": [0, 1, 0], "radius": 1, "material": "chrome"}]})");
}

Outcome Workshop::run(const Words& arguments, const Words& before) const {
    return Child(before + Words{program()} + arguments, path()).finish();
}

std::string Workshop::succeed(const Words& arguments) const {
    const Outcome outcome = run(arguments, {"env", "RAYWALK_VALIDATE=1"});
    CAPTURE(arguments, outcome.err);
    REQUIRE(outcome.status == 0);
    REQUIRE_FALSE(mentions(outcome.err, "Vulkan validation"));
    return outcome.out;
}

void Workshop::refuse(const Words& arguments, std::string_view words) const {
    const Words before = files();
    const Outcome outcome = run(arguments);
    CAPTURE(arguments, outcome.err, words);
    CHECK(outcome.status == 2);
    CHECK(mentions(outcome.err, words));
    CHECK(files() == before);
}

std::string Workshop::read(const std::string& name) const {
    return readFile(path() / name);
}

Words Workshop::files() const {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(path())) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

}  // namespace raywalk::test
