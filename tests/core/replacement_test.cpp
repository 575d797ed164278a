#include <fstream>

#include "core/files.h"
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

TEST_CASE("writing to a symbolic link writes its target, even one that is not there yet") {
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

TEST_CASE("a file keeps its mode, and a protected one its content") {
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
    fs::create_directory_symlink(folder.path(), folder.path() / "again");  // A process sweeps each name once.
    Replacement running(folder.path() / "a.png");
    const fs::path abandoned = running.temporaryFile().string() + "2";
    std::ofstream(abandoned) << "half a picture";
    const fs::path users = folder.write(".raywalk-notes.tmp", "mine");

    writeFile(folder.path() / "again/b.png", "whole");
    CHECK_FALSE(fs::exists(abandoned));
    CHECK(fs::exists(users));
    running.commit();
    CHECK(fs::exists(folder.path() / "a.png"));
}

}  // namespace
}  // namespace raywalk::test
