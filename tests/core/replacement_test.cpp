#include <fstream>

#include "core/files.h"
#include "core/input_file.h"
#include "core/platform.h"
#include "core/platform_replacement.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t fileCount(const ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

TEST_CASE("writing to a symbolic link writes its target, even one that is not there yet", "[unix]") {
    const ScratchFolder folder;
    const bool exists = GENERATE(false, true);
    fs::create_directory(folder.path() / "store");
    if (exists) folder.write("store/real", "old");
    fs::create_symlink("store/real", folder.path() / "near");
    fs::create_symlink("near", folder.path() / "link");
    writeFile(folder.path() / "link", "new");
    CHECK(fs::is_symlink(folder.path() / "link"));
    CHECK(readFile(folder.path() / "store/real") == "new");

    fs::create_symlink("loop", folder.path() / "loop");
    CHECK(refusalOf([&] { writeFile(folder.path() / "loop", "new"); }) == Holding{"loop: cannot be written"});
}

TEST_CASE("a file keeps its mode, and a protected one its content", "[unix]") {
    const ScratchFolder folder;
    const fs::path file = folder.write("private", "old");
    const fs::perms mode = fs::perms(GENERATE(0600, 0754));
    fs::permissions(file, mode);
    writeFile(file, "new");
    CHECK(fs::status(file).permissions() == mode);

    fs::permissions(file, fs::perms(0444));
    CHECK(refusalOf([&] { writeFile(file, "newer"); }) == Holding{"write-protected"});
    CHECK(readFile(file) == "new");
    CHECK(fileCount(folder) == 1);
}

TEST_CASE("a killed run's temporary file is removed, and a running one's is not") {
    const ScratchFolder folder;
    fs::create_directory(folder.path() / "own");
    Replacement running(folder.path() / "own/a.png");
    const fs::path abandoned = running.temporaryFile().string() + "2";
    std::ofstream(abandoned) << "half a picture";
    const fs::path users = folder.write("own/.raywalk-notes.tmp", "mine");

    // A process sweeps each spelling of a folder once.
    writeFile(folder.path() / (kSystem == System::Windows ? "OWN" : "own/../own") / "b.png", "whole");
    CHECK_FALSE(fs::exists(abandoned));
    CHECK(fs::exists(users));
    running.commit();
    CHECK(fs::exists(folder.path() / "own/a.png"));
}

TEST_CASE("a file is replaced while it is being read, and its reader keeps the old content") {
    const ScratchFolder folder;
    const fs::path file = folder.write("film", "old");
    {
        InputFile reader(file);
        writeFile(file, "newer");
        CHECK(readFile(file) == "newer");
        CHECK(reader.textAt(0, 9) == "old");
    }
    CHECK(fileCount(folder) == 1);
}

TEST_CASE("a folder is neither read nor replaced") {
    const ScratchFolder folder;
    CHECK(refusalOf([&] { (void)readFile(folder.path()); }) == Holding{"cannot be read: it is a folder"});
    CHECK(refusalOf([&] { writeFile(folder.path(), "new"); }) == Holding{"it is not an ordinary file"});
}

}  // namespace
}  // namespace raywalk::test
