#pragma once

#include <functional>

namespace raywalk {

// While it lives, a library's call of exit() runs `lastWords` and then ends the program at once with that status.
// Xlib calls exit() when its connection drops. There may be only one at a time.
class ExitGuard {
public:
    ExitGuard(std::function<void()> lastWords, int status);
    ~ExitGuard();
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
};

}  // namespace raywalk
