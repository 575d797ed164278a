#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace raywalk {

[[nodiscard]] std::filesystem::path programFile();

// It changes in the child of a fork(), which has none of its parent's other threads.
[[nodiscard]] std::int64_t currentProcess();

// The first thing that main() does: sets the process up, and returns the arguments after the program's name, in UTF-8.
// From then on a closed pipe or a file size limit fails a write, and does not end the program. A ChildTask's process
// does its work here, and ends.
[[nodiscard]] std::vector<std::string> startProgram(int count, char** words);

// From now on Ctrl+C, SIGTERM and SIGHUP are only noted. One more, a second or more later, ends the program.
void catchInterrupts();
// The number of the signal that was noted, or 0. Windows' Ctrl+Break counts as SIGINT, and a closed console as SIGTERM.
[[nodiscard]] int interruptSignal();

// Another program, reading what is written here. No shell is involved, so arguments stay as they are.
class PipedProgram {
public:
    enum class Kept { Errors, Output };  // Which of its streams goes into the log.

    // Looks along PATH, and on Windows then in the folder "programs" beside this one. Throws InputError if it cannot be
    // started.
    explicit PipedProgram(std::vector<std::string> arguments, Kept kept = Kept::Errors);
    // Kills it unless it was finished.
    ~PipedProgram();
    PipedProgram(const PipedProgram&) = delete;
    PipedProgram& operator=(const PipedProgram&) = delete;

    static constexpr std::size_t kMaxLogBytes = 1 << 16;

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
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace raywalk
