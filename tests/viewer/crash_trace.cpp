// Prints the stack of a thread that crashes. Catch2 names only the main thread's last assertion, and then raises the
// signal again, which comes here.
#include <array>
#include <csignal>

#include <execinfo.h>
#include <unistd.h>

namespace raywalk::test {
namespace {

void printStackAndDie(int number) {
    std::array<void*, 64> frames{};
    backtrace_symbols_fd(frames.data(), backtrace(frames.data(), int(frames.size())), STDERR_FILENO);
    std::signal(number, SIG_DFL);
    std::raise(number);
}

[[maybe_unused]] const auto kEarlierCrashHandler = std::signal(SIGSEGV, printStackAndDie);

}  // namespace
}  // namespace raywalk::test
