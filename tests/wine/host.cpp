#include "wine/host.h"

#include <stdexcept>

#include <fmt/core.h>

#include "core/files.h"
#include "core/text.h"
#include "core/windows/spawn.h"
#include "support/folders.h"

namespace raywalk::test {

// Wine starts a Linux program, but gives neither a handle nor a pipe to it. So a script leaves the outcome in files.
HostOutcome runOnHost(const std::vector<std::string>& arguments) {
    const ScratchFolder folder;
    std::string command;
    for (const std::string& argument : arguments) command += shellWord(argument, System::Linux) + ' ';
    const std::string script = fmt::format(
        "{}> \"$0.out\" 2> \"$0.err\" < /dev/null; echo $? > \"$0.new\"; mv \"$0.new\" \"$0.status\"\n", command);
    std::wstring line = win32::commandLineOf(std::array<std::string, 2>{"sh", hostPath(folder.write("run", script))});
    STARTUPINFOW startup{.cb = sizeof(startup)};
    PROCESS_INFORMATION started{};
    if (!CreateProcessW(LR"(Z:\bin\sh)", line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &started))
        throw std::runtime_error("these tests need Wine, to start " + arguments.front());
    while (!exists(folder.path() / "run.status")) Sleep(1);
    return {std::stoi(readFile(folder.path() / "run.status")), readFile(folder.path() / "run.out"),
            readFile(folder.path() / "run.err")};
}

std::string hostPath(const std::filesystem::path& file) {
    const auto convert = reinterpret_cast<char* (*)(const wchar_t*)>(
        reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name")));
    char* const name = convert != nullptr ? convert(file.c_str()) : nullptr;
    if (name == nullptr) throw std::runtime_error("the host has no name for " + file.string());
    std::string copy = name;
    HeapFree(GetProcessHeap(), 0, name);
    return copy;
}

}  // namespace raywalk::test
