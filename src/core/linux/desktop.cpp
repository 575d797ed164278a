#include <algorithm>
#include <cctype>

#include "core/platform.h"
#include "core/posix/system.h"

namespace raywalk {
namespace {

std::filesystem::path xdgFolder(const char* variable, const char* inHome) {
    // The XDG specification says to ignore a relative path.
    const std::filesystem::path chosen = environmentVariable(variable).value_or("");
    if (chosen.is_absolute()) return chosen / "raywalk";
    return homeFolder().empty() ? homeFolder() : homeFolder() / inHome / "raywalk";
}

std::string namePatterns(const FileQuestion& question) {
    std::string patterns;
    for (std::string extension : question.extensions) {
        patterns += " *" + extension;
        std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::toupper(letter); });
        patterns += " *" + extension;
    }
    return patterns;
}

}  // namespace

std::filesystem::path cacheFolder() {
    return xdgFolder("XDG_CACHE_HOME", ".cache");
}

std::filesystem::path stateFolder() {
    return xdgFolder("XDG_STATE_HOME", ".local/state");
}

std::vector<std::filesystem::path> systemFontFiles() {
    return {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
            "/usr/share/fonts/TTF/DejaVuSans.ttf", "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
            "/usr/share/fonts/noto/NotoSans-Regular.ttf"};
}

// KDE's and GTK's programs, the desktop's own first.
std::vector<std::vector<std::string>> posix::dialogCommands(const FileQuestion& question) {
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

}  // namespace raywalk
