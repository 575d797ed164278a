#include "core/platform.h"
#include "core/posix/system.h"

namespace raywalk {
namespace {

std::filesystem::path libraryFolder(const char* kind) {
    return homeFolder().empty() ? homeFolder() : homeFolder() / "Library" / kind / "raywalk";
}

}  // namespace

std::filesystem::path cacheFolder() {
    return libraryFolder("Caches");
}

std::filesystem::path stateFolder() {
    return libraryFolder("Application Support");
}

std::vector<std::filesystem::path> systemFontFiles() {
    return {"/System/Library/Fonts/Supplemental/Verdana.ttf", "/System/Library/Fonts/Supplemental/Arial.ttf"};
}

// The texts are the script's arguments, so that none is taken for code.
std::vector<std::vector<std::string>> posix::dialogCommands(const FileQuestion& question) {
    const std::string choice = question.saves ? "choose file name default name (item 3 of argv)" : "choose file";
    return {{"osascript", "-e", "on run argv", "-e",
             "POSIX path of (" + choice + " with prompt (item 1 of argv) default location POSIX file (item 2 of argv))",
             "-e", "end run", question.title, absolute(question.folder).string(), question.name}};
}

}  // namespace raywalk
