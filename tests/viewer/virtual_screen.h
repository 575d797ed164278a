#pragma once

#include <string>
#include <vector>

#include "support/folders.h"

namespace raywalk::test {

// Runs a program without a shell, and returns what it printed. Throws if it fails.
std::string outputOf(const std::vector<std::string>& arguments);

// Headless Weston has no seat, which crashes glfwInit() in GLFW 3.4. Inside an X server it has one.
enum class Protocol { X11, Wayland, WaylandWithSeat };

// A display server of the test's own, which the environment names while it lives. The Wayland one goes to sleep after
// a second, and then treats every window as hidden.
class VirtualScreen {
public:
    explicit VirtualScreen(Protocol protocol = Protocol::X11);
    ~VirtualScreen();
    VirtualScreen(const VirtualScreen&) = delete;
    VirtualScreen& operator=(const VirtualScreen&) = delete;

private:
    void startX11();
    void startWayland(const std::string& backend);

    ScratchFolder sockets_;
    std::vector<int> processes_;
};

}  // namespace raywalk::test
