#include "core/platform_desktop.h"

#include "core/error.h"
#include "core/platform.h"
#include "core/platform_process.h"
#include "core/posix/system.h"

namespace raywalk {
namespace {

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
    for (std::vector<std::string>& command : posix::dialogCommands(question)) {
        try {
            return std::make_unique<DialogProgram>(std::move(command));
        } catch (const InputError&) {
            continue;  // It is not installed.
        }
    }
    return nullptr;
}

void openInDesktop(const std::filesystem::path& file) {
    posix::startDetached({kSystem == System::MacOs ? "open" : "xdg-open", absolute(file).string()});
}

void keepGamepadLibrary() {}

// Desktops here start a program without a terminal, in the user's home, and keep its messages in their log.
void leaveOwnConsole(bool /*keepsFolder*/) {}

void alertIfUnseen(std::string_view /*message*/) {}

}  // namespace raywalk
