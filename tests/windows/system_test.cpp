#include <future>

#include "core/files.h"
#include "core/platform_private.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

#include "core/windows/spawn.h"

#include <shellapi.h>

namespace raywalk::test {
namespace {

// As fopen() holds a file.
win32::Handle heldWithoutSharingDeletion(const std::filesystem::path& file) {
    return win32::openFile(file, GENERIC_READ, 0, OPEN_EXISTING, FILE_SHARE_READ | FILE_SHARE_WRITE);
}

TEST_CASE("a file that another program holds for a moment is replaced once it lets go") {
    const ScratchFolder folder;
    const auto file = folder.write("a.png", "old");
    win32::Handle held = heldWithoutSharingDeletion(file);
    auto writing = std::async(std::launch::async, [&] { writeFile(file, "new"); });
    Sleep(300);
    CHECK(win32::readToEnd(held.get()) == "old");
    held.reset();
    writing.get();
    CHECK(readFile(file) == "new");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a file that stays held is left whole, and the new one is kept beside it") {
    const ScratchFolder folder;
    const auto file = folder.write("a.png", "old");
    const win32::Handle held = heldWithoutSharingDeletion(file);
    CHECK(refusalOf([&] { writeFile(file, "new"); }) == Holding{"the new one is kept as a (new).png"});
    CHECK(readFile(file) == "old");
    CHECK(readFile(folder.path() / "a (new).png") == "new");
}

TEST_CASE("a read-only file and a device are not replaced") {
    const ScratchFolder folder;
    const auto file = folder.write("a.png", "old");
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_READONLY);
    CHECK(refusalOf([&] { writeFile(file, "new"); }) == Holding{"write-protected"});
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_NORMAL);
    CHECK(refusalOf([&] { writeFile("NUL", "new"); }) == Holding{"not an ordinary file"});
}

TEST_CASE("a private file stays so when it is replaced, and its lock is one holder's") {
    const ScratchFolder folder;
    CHECK_FALSE(isPrivateFile(folder.write("open", "")));
    makePrivateFolder(folder.path() / "own");
    CHECK(isPrivateFolder(folder.path() / "own"));
    const auto file = folder.path() / "secret";
    makePrivateFile(file);
    writeFile(file, "text");
    CHECK(isPrivateFile(file));
    const FileLock first(file);
    CHECK(first.held());
    CHECK_FALSE(FileLock(file).held());
    CHECK(readFile(file) == "text");
}

TEST_CASE("a program gets its arguments as they were") {
    const std::vector<std::string> arguments{"a.exe", "", "two words", R"(a"b\"c\\)", R"(C:\a b\)", "%PATH% & \u65e5"};
    int count = 0;
    wchar_t** const words = CommandLineToArgvW(win32::commandLineOf(arguments).c_str(), &count);
    std::vector<std::string> received;
    for (const wchar_t* word : std::span(words, std::size_t(count))) received.push_back(win32::narrow(word));
    LocalFree(static_cast<void*>(words));
    CHECK(received == arguments);
}

}  // namespace
}  // namespace raywalk::test
