#include "core/platform_desktop.h"

#include <array>
#include <atomic>
#include <future>

#include "core/error.h"
#include "core/platform_paths.h"
#include "core/windows/win32.h"

#include <knownfolders.h>
#include <shellapi.h>
#include <shobjidl.h>

namespace raywalk {
namespace {

struct Release {
    void operator()(IUnknown* object) const { object->Release(); }
};
template <typename Interface>
using Com = std::unique_ptr<Interface, Release>;

struct ComThread {
    ComThread() { CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE); }
    ~ComThread() { CoUninitialize(); }
    ComThread(const ComThread&) = delete;
    ComThread& operator=(const ComThread&) = delete;
};

void pose(IFileDialog& dialog, const FileQuestion& question) {
    std::string patterns;
    for (const std::string& extension : question.extensions) patterns += (patterns.empty() ? "*" : ";*") + extension;
    const std::wstring fitting = win32::wide(patterns);
    const std::array<COMDLG_FILTERSPEC, 2> filters{{{L"Files that fit", fitting.c_str()}, {L"All files", L"*.*"}}};
    dialog.SetFileTypes(UINT(filters.size()), filters.data());
    dialog.SetOptions(FOS_FORCEFILESYSTEM | FOS_NOCHANGEDIR | FOS_PATHMUSTEXIST |
                      (question.saves ? FOS_OVERWRITEPROMPT : FOS_FILEMUSTEXIST));
    dialog.SetTitle(win32::wide(question.title).c_str());
    if (question.saves) {
        dialog.SetFileName(win32::wide(question.name).c_str());
        // The dialog adds it, so that it asks about the name that will be written.
        const std::string& extension = question.extensions.front();
        if (!extension.empty()) dialog.SetDefaultExtension(win32::wide(extension.substr(1)).c_str());
    }
    IShellItem* folder = nullptr;
    if (SUCCEEDED(SHCreateItemFromParsingName(absolutePath(question.folder).c_str(), nullptr, IID_PPV_ARGS(&folder))))
        dialog.SetFolder(Com<IShellItem>(folder).get());
}

DesktopFileDialog::Answer ask(const FileQuestion& question, HWND owner) {
    const ComThread com;
    IFileDialog* made = nullptr;
    if (FAILED(CoCreateInstance(question.saves ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr,
                                CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&made)))) {
        return {.failed = true};
    }
    const Com<IFileDialog> dialog(made);
    pose(*dialog, question);
    if (const HRESULT shown = dialog->Show(owner); FAILED(shown))
        return {.failed = shown != HRESULT_FROM_WIN32(ERROR_CANCELLED)};
    IShellItem* chosen = nullptr;
    wchar_t* name = nullptr;
    if (FAILED(dialog->GetResult(&chosen)) || FAILED(Com<IShellItem>(chosen)->GetDisplayName(SIGDN_FILESYSPATH, &name)))
        return {.failed = true};
    DesktopFileDialog::Answer answer{name};
    CoTaskMemFree(name);
    return answer;
}

// The dialog has a thread of its own, so that the picture goes on refining behind it.
class ShellDialog final : public DesktopFileDialog {
public:
    explicit ShellDialog(const FileQuestion& question)
        : answer_(std::async(std::launch::async, [this, question, owner = GetActiveWindow()] {
              thread_ = GetCurrentThreadId();
              return ask(question, owner);
          })) {}

    ~ShellDialog() override {
        const auto close = [](HWND window, LPARAM) -> BOOL {
            if (IsWindowVisible(window)) PostMessageW(window, WM_CLOSE, 0, 0);
            return TRUE;
        };
        while (answer_.valid() && answer_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            if (thread_ != 0) EnumThreadWindows(thread_, close, 0);
            MSG message;
            PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE);  // The dialog waits for its owner to answer.
        }
    }

    std::optional<Answer> poll() override {
        if (answer_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
        return answer_.get();
    }

private:
    std::atomic<DWORD> thread_ = 0;
    std::future<Answer> answer_;
};

// A shell's console has the shell in it too. One that is only a pipe's end has no window on the desktop.
bool ownsConsoleWindow() {
    std::array<DWORD, 2> processes{};
    return GetConsoleProcessList(processes.data(), DWORD(processes.size())) == 1 &&
           GetAncestor(GetConsoleWindow(), GA_PARENT) == GetDesktopWindow();
}

bool hasNoMessages = false;

}  // namespace

std::unique_ptr<DesktopFileDialog> DesktopFileDialog::open(const FileQuestion& question) {
    return std::make_unique<ShellDialog>(question);
}

void openInDesktop(const std::filesystem::path& file) {
    const ComThread com;
    const std::filesystem::path whole = absolutePath(file);
    SHELLEXECUTEINFOW request{.cbSize = sizeof(request), .lpFile = whole.c_str(), .nShow = SW_SHOWNORMAL};
    if (!ShellExecuteExW(&request)) throw InputError({file}, "cannot be shown: " + win32::errorText(GetLastError()));
}

void keepGamepadLibrary() {
    HMODULE library = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"xinput1_4.dll", &library);
}

// From Windows 11 24H2 on, the manifest keeps that console from being opened at all.
void leaveOwnConsole(bool keepsFolder) {
    if (ownsConsoleWindow()) {
        for (const DWORD stream : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
            if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode)) SetStdHandle(stream, nullptr);
        }
        FreeConsole();
    }
    hasNoMessages = GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN;
    // Screenshots go to the current folder, for which Explorer chooses the program's or the system's.
    if (hasNoMessages && !keepsFolder) SetCurrentDirectoryW(win32::knownFolder(FOLDERID_Documents).c_str());
}

void alertIfUnseen(std::string_view message) {
    if (hasNoMessages)
        MessageBoxW(nullptr, win32::wide(message).c_str(), L"raywalk: cannot go on", MB_OK | MB_ICONERROR);
}

}  // namespace raywalk
