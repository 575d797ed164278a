#pragma once

#include <array>
#include <span>

#include "core/windows/win32.h"

namespace raywalk::win32 {

struct Pipe {
    Pipe();  // Throws DeviceError.

    Handle reading;
    Handle writing;
};

// Starts a program with these standard input, output and error, and no other handle; a null one leads nowhere. If
// there is a job, the process is in it from its first instruction. Null if it fails, and GetLastError() says why.
[[nodiscard]] Handle spawn(const std::filesystem::path& program, std::wstring commandLine,
                           std::array<HANDLE, 3> streams, DWORD flags, HANDLE job = nullptr);

// As CommandLineToArgvW() and the C library take it apart again.
[[nodiscard]] std::wstring commandLineOf(std::span<const std::string> arguments);

// Waits for the process to end.
DWORD exitCodeOf(HANDLE process);

[[nodiscard]] std::filesystem::path fileOf(HMODULE module);

// If the arguments are those that ChildTask::run() gives its process, does the work and ends the process.
void serveChildTask(std::span<const std::string> arguments);

}  // namespace raywalk::win32
