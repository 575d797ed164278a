#include "core/exit_guard.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

namespace raywalk {
namespace {

std::function<void()> guardedLastWords;
int guardedStatus = 0;

void runLastWords() {
    if (!guardedLastWords) return;
    try {
        guardedLastWords();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    std::_Exit(guardedStatus);  // Other threads still use what the destructors would free.
}

}  // namespace

ExitGuard::ExitGuard(std::function<void()> lastWords, int status) {
    guardedLastWords = std::move(lastWords);
    guardedStatus = status;
    std::atexit(runLastWords);
}

ExitGuard::~ExitGuard() {
    guardedLastWords = nullptr;
}

}  // namespace raywalk
