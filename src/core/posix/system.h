#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform_desktop.h"

namespace raywalk::posix {

// Writes all of it to a file descriptor, and says whether that worked. Safe in a signal handler.
bool writeFully(int descriptor, std::string_view bytes);
// Starts a program that goes on by itself. Throws InputError if it cannot be started.
void startDetached(std::vector<std::string> arguments);
// Returns waitpid()'s status.
int waitForExit(int process);

// Linux and macOS each have their own of the rest.

// It may start the program again. No thread may have started yet.
void prepareForDrivers(char** words);

// Neither end is passed on to other programs. Throws DeviceError.
[[nodiscard]] std::array<int, 2> makePipe();
[[nodiscard]] char** environment();

// The folder that lists this process's file descriptors.
[[nodiscard]] const char* descriptorFolder();
// The size of this process's address space.
[[nodiscard]] std::size_t mappedBytes();
// For a forked process: it leaves no core dump, and ends with its parent where the system can do that.
void becomeDisposable();

// False, with errno set, if the file has an access control list that cannot be given to the descriptor.
[[nodiscard]] bool copyAccessList(const std::filesystem::path& from, int to);

// Programs to try in turn. Each prints the chosen file, or exits with 1 if it is cancelled.
[[nodiscard]] std::vector<std::vector<std::string>> dialogCommands(const FileQuestion& question);

}  // namespace raywalk::posix
