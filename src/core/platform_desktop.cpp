#include "core/platform_desktop.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/platform.h"
#include "core/platform_process.h"

namespace raywalk {
namespace {

std::string namePatterns(const FileQuestion& question) {
    std::string patterns;
    for (std::string extension : question.extensions) {
        patterns += " *" + extension;
        std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::toupper(letter); });
        patterns += " *" + extension;
    }
    return patterns;
}

// KDE's and GTK's programs, the desktop's own first. Each prints the file, or exits with 1 if it is cancelled.
std::vector<std::vector<std::string>> dialogCommands(const FileQuestion& question) {
    const std::string start = (absolute(question.folder) / question.name).string();
    std::vector<std::string> zenity{"zenity",
                                    "--file-selection",
                                    "--title=" + question.title,
                                    "--filename=" + start,
                                    "--file-filter=Files that fit |" + namePatterns(question),
                                    "--file-filter=All files | *"};
    if (question.saves) zenity.insert(zenity.end(), {"--save", "--confirm-overwrite"});
    std::vector<std::vector<std::string>> commands{
        zenity,
        {"kdialog", "--title", question.title, question.saves ? "--getsavefilename" : "--getopenfilename", start,
         namePatterns(question)}};
    if (environmentVariable("XDG_CURRENT_DESKTOP").value_or("").find("KDE") != std::string::npos)
        std::swap(commands[0], commands[1]);
    return commands;
}

class DialogProgram final : public DesktopFileDialog {
public:
    explicit DialogProgram(std::vector<std::string> command)
        : program_(std::move(command), PipedProgram::Kept::Output) {}

    std::optional<Answer> poll() override {
        if (!program_.hasEnded()) return std::nullopt;
        PipedProgram::Outcome outcome = program_.finish();
        if (outcome.log.ends_with('\n')) outcome.log.pop_back();
        return Answer{outcome.exitStatus == 0 ? outcome.log : "", outcome.exitStatus != 0 && outcome.exitStatus != 1};
    }

private:
    PipedProgram program_;
};

}  // namespace

std::unique_ptr<DesktopFileDialog> DesktopFileDialog::open(const FileQuestion& question) {
    for (std::vector<std::string>& command : dialogCommands(question)) {
        try {
            return std::make_unique<DialogProgram>(std::move(command));
        } catch (const InputError&) {
            continue;  // It is not installed.
        }
    }
    return nullptr;
}

void openInDesktop(const std::filesystem::path& file) {
    startDetached({"xdg-open", absolute(file).string()});
}

}  // namespace raywalk
