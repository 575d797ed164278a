#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raywalk {

struct FileQuestion {
    std::string title;
    std::filesystem::path folder;
    std::string name;  // The one that is proposed for saving.
    bool saves = false;
    std::vector<std::string> extensions;  // In lower case, with their dots.
};

// The desktop's own file dialog, which runs beside the caller.
class DesktopFileDialog {
public:
    struct Answer {
        std::filesystem::path file;  // Empty if the user has cancelled, or the dialog has failed.
        bool failed = false;
    };

    // Null if the desktop has none.
    [[nodiscard]] static std::unique_ptr<DesktopFileDialog> open(const FileQuestion& question);

    virtual ~DesktopFileDialog() = default;  // It closes the dialog.
    // Nothing while the dialog is open. It has asked before it gives a file that saving would replace.
    [[nodiscard]] virtual std::optional<Answer> poll() = 0;
};

// Shows a file or a folder in the program that the desktop has for it. Throws InputError if that cannot be asked for.
void openInDesktop(const std::filesystem::path& file);

// Keeps GLFW from unloading Windows' library for gamepads, in which Wine leaves a thread running.
void keepGamepadLibrary();

// For a program that will show a window. If Windows' desktop has started it, this closes the console that was opened
// for it, and makes the user's documents the current folder unless `keepsFolder`.
void leaveOwnConsole(bool keepsFolder);
// After that, shows the message in a box if standard error leads nowhere.
void alertIfUnseen(std::string_view message);

}  // namespace raywalk
