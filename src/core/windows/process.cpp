#include "core/platform_process.h"

#include <atomic>
#include <csignal>
#include <future>

#include "core/error.h"
#include "core/platform.h"
#include "core/windows/spawn.h"

#include <mmsystem.h>
#include <shellapi.h>
#include <winternl.h>

namespace raywalk {
namespace {

std::atomic<int> notedSignal = 0;
std::atomic<ULONGLONG> firstNotedMilliseconds = 0;

BOOL WINAPI noteInterrupt(DWORD event) {
    const bool isKey = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (notedSignal == 0) {
        firstNotedMilliseconds = GetTickCount64();
        notedSignal = isKey ? SIGINT : SIGTERM;
    } else if (isKey && GetTickCount64() - firstNotedMilliseconds > 1000) {
        TerminateProcess(GetCurrentProcess(), 128 + SIGINT);
    }
    // For a closed console, Windows ends the process when this returns, or else after five seconds.
    if (!isKey) Sleep(INFINITE);
    return TRUE;
}

// The manifest's longPathAware counts only where an administrator has allowed it. This sets the bit that it stands for.
// Microsoft does not document the bit, but Go's runtime sets it in every program.
void allowLongPaths() {
    constexpr BYTE kIsLongPathAwareProcess = 0x80;
    PROCESS_BASIC_INFORMATION facts{};
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &facts, sizeof(facts), nullptr) == 0)
        facts.PebBaseAddress->Reserved2[0] |= kIsLongPathAwareProcess;
}

// Never in the current folder, where a download may have put a program of that name.
std::filesystem::path findProgram(const std::string& name) {
    const std::wstring folders = win32::wide(environmentVariable("PATH").value_or("") + ';' +
                                             (programFile().parent_path() / "programs").string());
    return win32::textFrom([&](wchar_t* text, DWORD size) {
        return SearchPathW(folders.c_str(), win32::wide(name).c_str(), L".exe", size, text, nullptr);
    });
}

}  // namespace

std::filesystem::path programFile() {
    return win32::fileOf(nullptr);
}

std::int64_t currentProcess() {
    return GetCurrentProcessId();
}

std::vector<std::string> startProgram(int /*count*/, char** /*words*/) {
    allowLongPaths();
    SetDllDirectoryW(L"");                 // No library comes from the current folder.
    SetErrorMode(SEM_FAILCRITICALERRORS);  // A drive with no disk fails a call, and opens no dialog.
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index) arguments.push_back(win32::narrow(words[index]));
    LocalFree(static_cast<void*>(words));
    win32::serveChildTask(arguments);
    timeBeginPeriod(1);  // Or a sleep between frames would last up to 16 ms longer than asked.
    return arguments;
}

void catchInterrupts() {
    SetConsoleCtrlHandler(noteInterrupt, TRUE);
}

int interruptSignal() {
    return notedSignal;
}

struct PipedProgram::State {
    win32::Handle process;
    win32::Handle input;
    win32::Handle logPipe;
    std::future<std::string> log;
};

PipedProgram::PipedProgram(std::vector<std::string> arguments, Kept kept) : state_(std::make_unique<State>()) {
    const std::filesystem::path program = findProgram(arguments.front());
    win32::Pipe input, log;
    std::array<HANDLE, 3> streams{input.reading.get()};
    streams[kept == Kept::Errors ? 2 : 1] = log.writing.get();
    // With a hidden console of its own, it opens no window, and Ctrl+C leaves it to finish its file.
    if (!program.empty())
        state_->process = win32::spawn(program, win32::commandLineOf(arguments), streams, CREATE_NO_WINDOW);
    if (!state_->process) {
        const DWORD error = program.empty() ? ERROR_FILE_NOT_FOUND : GetLastError();
        throw InputError(arguments.front() + " cannot be started: " + win32::errorText(error) + "; is it installed?");
    }
    state_->input = std::move(input.writing);
    state_->logPipe = std::move(log.reading);
    state_->log = std::async(std::launch::async, win32::readToEnd, state_->logPipe.get(), kMaxLogBytes);
}

PipedProgram::~PipedProgram() {
    if (!state_->input) return;
    TerminateProcess(state_->process.get(), 1);
    win32::exitCodeOf(state_->process.get());
}

bool PipedProgram::write(std::string_view bytes) {
    return win32::writeFully(state_->input.get(), bytes);
}

bool PipedProgram::hasEnded() const {
    return WaitForSingleObject(state_->process.get(), 0) != WAIT_TIMEOUT;
}

PipedProgram::Outcome PipedProgram::finish() {
    state_->input.reset();
    const auto status = int(win32::exitCodeOf(state_->process.get()));
    std::string log = state_->log.get();
    std::erase(log, '\r');
    return {status < 0 ? -1 : status, std::move(log)};  // A crash's code has its highest bit set.
}

}  // namespace raywalk
