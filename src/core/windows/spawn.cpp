#include "core/windows/spawn.h"

#include <vector>

#include "core/error.h"

namespace raywalk::win32 {

Pipe::Pipe() {
    constexpr DWORD kBufferBytes = 1 << 20;
    HANDLE from = nullptr, to = nullptr;
    if (!CreatePipe(&from, &to, nullptr, kBufferBytes))
        throw DeviceError("no pipe can be made: " + errorText(GetLastError()));
    reading.reset(from);
    writing.reset(to);
}

Handle spawn(const std::filesystem::path& program, std::wstring commandLine, std::array<HANDLE, 3> streams, DWORD flags,
             HANDLE job) {
    std::vector<Handle> nowhere;
    for (HANDLE& stream : streams) {
        if (stream == nullptr) stream = nowhere.emplace_back(openFile(L"NUL", GENERIC_READ | GENERIC_WRITE)).get();
        SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    // Without the list, a process that another thread starts would hold this one's pipes open.
    SIZE_T listBytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &listBytes);
    std::vector<std::uint64_t> list(listBytes / sizeof(std::uint64_t) + 1);
    STARTUPINFOEXW startup{};
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &listBytes);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), sizeof(streams), nullptr, nullptr);
    startup.StartupInfo.cb = sizeof(startup);
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
    startup.StartupInfo.hStdInput = streams[0];
    startup.StartupInfo.hStdOutput = streams[1];
    startup.StartupInfo.hStdError = streams[2];

    PROCESS_INFORMATION started{};
    const bool runs = CreateProcessW(program.c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                                     flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED, nullptr, nullptr,
                                     &startup.StartupInfo, &started);
    Handle process(started.hProcess), thread(started.hThread);
    const bool isReady = runs && (job == nullptr || AssignProcessToJobObject(job, process.get()));
    const DWORD error = GetLastError();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (isReady) {
        ResumeThread(thread.get());
        return process;
    }
    if (runs) TerminateProcess(process.get(), 1);
    nowhere.clear();
    SetLastError(error);
    return nullptr;
}

// Backslashes count only before a quote, where each is doubled.
std::wstring commandLineOf(std::span<const std::string> arguments) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char letter : argument) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

DWORD exitCodeOf(HANDLE process) {
    DWORD code = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    return code;
}

std::filesystem::path fileOf(HMODULE module) {
    return textFrom([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

}  // namespace raywalk::win32
