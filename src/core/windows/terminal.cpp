#include "core/platform_terminal.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/windows/win32.h"

namespace raywalk {
namespace {

// Global, because the handlers of events and crashes need it.
struct {
    DWORD inputMode = 0;
    std::string_view leave;
    std::atomic<bool> taken = false;
    std::atomic<int> endingSignal = 0;
    HANDLE wake = nullptr;
    LPTOP_LEVEL_EXCEPTION_FILTER oldFilter = nullptr;
    Size cells;
} console;

HANDLE handleOf(StandardStream stream) {
    return GetStdHandle(std::array{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}[int(stream)]);
}

// The console's mode is the shell's too, so it is changed only for the time of a write.
bool writeToConsole(HANDLE output, DWORD mode, std::string_view text) {
    SetConsoleMode(output, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    const std::wstring whole = win32::wide(text);
    std::wstring_view rest = whole;
    for (DWORD written = 0; !rest.empty() && WriteConsoleW(output, rest.data(), DWORD(rest.size()), &written, nullptr);)
        rest.remove_prefix(written);
    SetConsoleMode(output, mode);
    return rest.empty();
}

void giveConsoleBack() {
    if (!console.taken.exchange(false)) return;
    writeTo(StandardStream::Output, console.leave);
    FlushConsoleInputBuffer(handleOf(StandardStream::Input));  // Repeats of a held key would spill into the shell.
    SetConsoleMode(handleOf(StandardStream::Input), console.inputMode);
}

BOOL WINAPI forwardEvent(DWORD event) {
    const bool isKey = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    console.endingSignal = isKey ? SIGINT : SIGTERM;
    SetEvent(console.wake);
    if (!isKey) Sleep(INFINITE);  // Windows would end the process on return.
    return TRUE;
}

LONG WINAPI restoreAndDie(EXCEPTION_POINTERS* fault) {
    giveConsoleBack();
    return console.oldFilter != nullptr ? console.oldFilter(fault) : EXCEPTION_CONTINUE_SEARCH;
}

// A console sends these keys as text if asked to, but Wine's does not.
std::wstring textOf(const KEY_EVENT_RECORD& key) {
    if (key.uChar.UnicodeChar != 0) return {key.uChar.UnicodeChar};
    switch (key.wVirtualKeyCode) {
        case VK_ESCAPE: return L"\x1b";
        case VK_UP: return L"\x1b[A";
        case VK_DOWN: return L"\x1b[B";
        case VK_RIGHT: return L"\x1b[C";
        case VK_LEFT: return L"\x1b[D";
        default: return {};
    }
}

Size cellsNow() {
    return terminalSize(StandardStream::Output).value_or(TerminalSize{}).cells;
}

}  // namespace

bool isTerminal(StandardStream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode);
}

int writeTo(StandardStream stream, std::string_view text) {
    HANDLE output = handleOf(stream);
    DWORD mode = 0;
    if (GetConsoleMode(output, &mode) ? writeToConsole(output, mode, text) : win32::writeFully(output, text)) return 0;
    const DWORD error = GetLastError();
    if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED) return EPIPE;
    return error == ERROR_DISK_FULL ? ENOSPC : EIO;
}

std::optional<TerminalSize> terminalSize(StandardStream stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleScreenBufferInfo(handleOf(stream), &screen)) return std::nullopt;
    const SMALL_RECT shown = screen.srWindow;
    return TerminalSize{{shown.Right - shown.Left + 1, shown.Bottom - shown.Top + 1}, {0, 0}};
}

RawTerminal::RawTerminal(std::string_view enter, std::string_view leave) {
    HANDLE input = handleOf(StandardStream::Input);
    if (!isTerminal(StandardStream::Output) || !GetConsoleMode(input, &console.inputMode))
        throw InputError("standard input and output must be a terminal", Hint::PrintOneFrame);
    if (!SetConsoleMode(input, ENABLE_PROCESSED_INPUT | ENABLE_WINDOW_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT)) {
        SetConsoleMode(input, console.inputMode);
        throw InputError("this console takes no escape sequences; switch off its option \"Use legacy console\"");
    }
    if (console.wake == nullptr) console.wake = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    console.leave = leave;
    console.cells = cellsNow();
    console.taken = true;
    console.oldFilter = SetUnhandledExceptionFilter(restoreAndDie);
    SetConsoleCtrlHandler(forwardEvent, TRUE);
    write(enter);
}

RawTerminal::~RawTerminal() {
    giveConsoleBack();
    SetConsoleCtrlHandler(forwardEvent, FALSE);
    SetUnhandledExceptionFilter(console.oldFilter);
}

TerminalEvents RawTerminal::wait(double seconds) {
    const std::array sources{handleOf(StandardStream::Input), console.wake};
    WaitForMultipleObjects(DWORD(sources.size()), sources.data(), FALSE, seconds > 0 ? DWORD(1000 * seconds) : 0);
    TerminalEvents events{.endingSignal = console.endingSignal.exchange(0)};
    std::array<INPUT_RECORD, 1024> records{};
    DWORD count = 0;
    if (!GetNumberOfConsoleInputEvents(sources[0], &count) ||
        (count > 0 && !ReadConsoleInputW(sources[0], records.data(), DWORD(records.size()), &count))) {
        return {.endingSignal = SIGTERM};
    }
    std::wstring typed;
    for (const INPUT_RECORD& record : std::span(records).first(count)) {
        if (record.EventType == KEY_EVENT && record.Event.KeyEvent.bKeyDown) typed += textOf(record.Event.KeyEvent);
    }
    events.input = win32::narrow(typed);
    const Size cells = cellsNow();
    events.redraw = std::exchange(console.cells, cells) != cells;
    return events;
}

void RawTerminal::write(std::string_view bytes) {
    writeTo(StandardStream::Output, bytes);  // A console that is gone shows in the next wait().
}

void RawTerminal::suspend() {}

}  // namespace raywalk
