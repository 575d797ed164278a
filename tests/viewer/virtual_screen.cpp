#include "viewer/virtual_screen.h"

#include <array>
#include <csignal>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/platform.h"

namespace raywalk::test {
namespace {

struct ChildProcess {
    int id = -1;
    int output = -1;
};

ChildProcess startChild(std::vector<std::string> arguments) {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe for " + arguments.front());
    const int id = fork();
    if (id < 0) throw std::runtime_error("no process for " + arguments.front());
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // A test that crashes leaves no server behind.
        dup2(ends[1], STDOUT_FILENO);
        execvp(words[0], words.data());
        _exit(127);
    }
    close(ends[1]);
    return {id, ends[0]};
}

std::string readOutput(const ChildProcess& child, bool oneLine) {
    std::string text;
    std::array<char, 1 << 16> chunk{};
    while (!oneLine || !text.ends_with('\n')) {
        const ssize_t count = read(child.output, chunk.data(), chunk.size());
        if (count <= 0) break;
        text.append(chunk.data(), std::size_t(count));
    }
    close(child.output);
    return text;
}

}  // namespace

std::string outputOf(const std::vector<std::string>& arguments) {
    const ChildProcess child = startChild(arguments);
    std::string text = readOutput(child, false);
    int status = 0;
    waitpid(child.id, &status, 0);
    if (status != 0) throw std::runtime_error(arguments.front() + " failed or is missing; see tools/setup");
    return text;
}

VirtualScreen::VirtualScreen(Protocol protocol) {
    if (protocol != Protocol::Wayland) startX11();
    if (protocol != Protocol::X11) startWayland(protocol == Protocol::Wayland ? "headless" : "x11");
}

void VirtualScreen::startWayland(const std::string& backend) {
    std::filesystem::permissions(sockets_.path(), std::filesystem::perms::owner_all);
    setEnvironmentVariable("XDG_RUNTIME_DIR", sockets_.path());
    const ChildProcess server = startChild({"weston", "--backend=" + backend + "-backend.so", "--use-pixman",
                                            "--no-config", "--socket=wayland", "--idle-time=1", "--log=/dev/null"});
    close(server.output);
    while (!std::filesystem::exists(sockets_.path() / "wayland")) {
        if (waitpid(server.id, nullptr, WNOHANG) != 0)
            throw std::runtime_error("weston failed or is missing; see tools/setup");
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    processes_.push_back(server.id);
    setEnvironmentVariable("DISPLAY", "");
    setEnvironmentVariable("WAYLAND_DISPLAY", "wayland");
    setEnvironmentVariable("XDG_SESSION_TYPE", "wayland");
}

void VirtualScreen::startX11() {
    // The server picks a free display, and prints its number once it takes connections.
    const ChildProcess server =
        startChild({"Xvfb", "-displayfd", "1", "-screen", "0", "960x600x24", "-nolisten", "tcp", "-noreset"});
    const std::string number = readOutput(server, true);
    if (number.empty()) throw std::runtime_error("Xvfb failed or is missing; see tools/setup");
    processes_.push_back(server.id);
    setEnvironmentVariable("DISPLAY", ":" + number.substr(0, number.size() - 1));
    setEnvironmentVariable("WAYLAND_DISPLAY", "");
    setEnvironmentVariable("XDG_SESSION_TYPE", "x11");
}

VirtualScreen::~VirtualScreen() {
    for (; !processes_.empty(); processes_.pop_back()) {
        kill(processes_.back(), SIGTERM);
        waitpid(processes_.back(), nullptr, 0);
    }
    setEnvironmentVariable("DISPLAY", "");
}

}  // namespace raywalk::test
