#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace raywalk {

[[nodiscard]] std::filesystem::path programFile();

// Makes a closed pipe or a file size limit fail the write, where it would end the program.
void surviveFailedWrites();

// Mesa maps the index of its shader cache into memory, and dies of SIGBUS if the disk has no room for a page of it.
// This switches that cache off when its disk is all but full. Call it before Vulkan or any thread starts.
void surviveFullDriverCache();

// From now on Ctrl+C, SIGTERM and SIGHUP are only noted. One more, a second or more later, ends the program.
void catchInterrupts();
// The number of the signal that was noted, or 0.
[[nodiscard]] int interruptSignal();

// While it lives, a library's call of exit() runs `lastWords` and then ends the program at once with that status.
// Xlib calls exit() when its connection drops. There may be only one at a time.
class ExitGuard {
public:
    ExitGuard(std::function<void()> lastWords, int status);
    ~ExitGuard();
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
};

// Another program, reading what is written here. No shell is involved, so arguments stay as they are.
class PipedProgram {
public:
    enum class Kept { Errors, Output };  // Which of its streams goes into the log.

    // Looks along PATH. Throws InputError if it cannot be started.
    explicit PipedProgram(std::vector<std::string> arguments, Kept kept = Kept::Errors);
    // Kills it unless it was finished.
    ~PipedProgram();
    PipedProgram(const PipedProgram&) = delete;
    PipedProgram& operator=(const PipedProgram&) = delete;

    struct Outcome {
        int exitStatus = -1;  // It stays so if a signal has ended the program.
        std::string log;      // The start of the stream that is kept.
    };

    // False if it has stopped reading.
    [[nodiscard]] bool write(std::string_view bytes);
    // Whether finish() would return at once.
    [[nodiscard]] bool hasEnded() const;
    [[nodiscard]] Outcome finish();

private:
    int process_ = -1;
    int pipe_ = -1;
    std::string log_;
    std::jthread logReader_;
};

// Starts a program that goes on by itself. Throws InputError if it cannot be started.
void startDetached(std::vector<std::string> arguments);

// Writes all of it to a file descriptor, and says whether that worked. Safe in a signal handler.
bool writeFully(int descriptor, std::string_view bytes);

}  // namespace raywalk
