#pragma once

#include <string>
#include <vector>

#include "support/folders.h"

namespace raywalk::test {

// Runs a program without a shell, and returns what it printed. Throws if it fails.
std::string outputOf(const std::vector<std::string>& arguments);

enum class Protocol { X11, Wayland };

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
    void startWayland();

    ScratchFolder sockets_;
    int process_ = -1;
};

}  // namespace raywalk::test
