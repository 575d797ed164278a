#pragma once

#include <string>
#include <vector>

namespace raywalk::test {

// Runs a program without a shell, and returns what it printed. Throws if it fails.
std::string outputOf(const std::vector<std::string>& arguments);

// An X server of the test's own, which DISPLAY names while it lives.
class VirtualScreen {
public:
    VirtualScreen();
    ~VirtualScreen();
    VirtualScreen(const VirtualScreen&) = delete;
    VirtualScreen& operator=(const VirtualScreen&) = delete;

private:
    int process_ = -1;
};

}  // namespace raywalk::test
