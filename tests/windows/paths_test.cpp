#include <thread>

#include "core/files.h"
#include "core/platform_files.h"
#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/load.h"
#include "formats/native/save.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

TEST_CASE("a server's paths keep their two slashes") {
    CHECK(isAbsolute(R"(\\nas\share\a.png)"));
    CHECK(normalPath("//nas/share/a/../b.png").string() == R"(\\nas\share\b.png)");
    CHECK(normalPath(R"(\\?\UNC\nas\share\b.png)").string() == R"(\\nas\share\b.png)");
    CHECK(pathIn(R"(C:\scenes)", "//nas/share/b.png").string() == "//nas/share/b.png");
}

TEST_CASE("a saved name is relative within a drive or a share, and whole between them") {
    CHECK(nameFrom(R"(C:\a\b)", R"(c:\a\c\d.png)") == "../c/d.png");
    CHECK(nameFrom(R"(C:\)", R"(C:\a\d.png)") == "a/d.png");
    CHECK(nameFrom(R"(C:\a)", R"(D:\a\d.png)") == "D:/a/d.png");
    CHECK(nameFrom(R"(\\nas\share\a)", R"(\\NAS\share\b\d.png)") == "../b/d.png");
    CHECK(nameFrom(R"(\\nas\share)", R"(\\nas\other\d.png)") == "//nas/other/d.png");
}

// Only the names are looked at; no server is asked.
TEST_CASE("a file's names do not lead to servers beyond the local network") {
    for (const char* name : {R"(\\far.invalid\s\a.png)", "//192.0.2.1/s/a.png", R"(\\3221225985\s\a.png)",
                             R"(\\nas@80\s\a.png)", R"(\??\UNC\far.invalid\s\a.png)", R"(\\.\pipe\a.png)"})
        CHECK(usableName(R"(C:\models)", name) == "a.png");
    for (const char* name : {R"(\\nas\s\a.png)", "//192.168.1.5/s/a.png", "//nas.local/s/a.png", "maps/a.png"})
        CHECK(usableName(R"(C:\models)", name) == name);
    CHECK(usableName(R"(\\far.invalid\s)", "//far.invalid/t/a.png") == "//far.invalid/t/a.png");
}

TEST_CASE("a scene saved in another folder keeps a name on a far server as it is written") {
    const ScratchFolder folder;
    folder.write("old/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto file = folder.write("old/scene.json", R"({"raywalk": 1, "objects": [
        {"type": "model", "file": "//far.invalid/s/a.obj"}, {"type": "model", "file": "a.obj"}]})");
    const LoadedScene opened = loadScene(file, {.keepsSource = true});
    const std::string text = savedText(opened, opened.scene, folder.path());
    CHECK(text.find(R"("//far.invalid/s/a.obj")") != std::string::npos);
    CHECK(text.find(R"("old/a.obj")") != std::string::npos);
}

TEST_CASE("a name in the old code page, or in another case, finds its file's own name") {
    const ScratchFolder folder;
    folder.write("Maps/Caf\u00e9.png", "");
    CHECK(FileFinder().find(folder.path(), "maps\\caf\xe9.PNG").string() ==
          (folder.path() / "Maps" / "Caf\u00e9.png").string());
}

TEST_CASE("an argument's wildcards stand for its files, in order") {
    const ScratchFolder folder;
    for (const char* name : {"b.part", "a.PART", "a.png"}) folder.write(name, "");
    const std::string start = (folder.path() / "").string();
    CHECK(expandedArgument(start + "*.part") == std::vector{start + "a.PART", start + "b.part"});
    CHECK(expandedArgument(start + "*.glb") == std::vector{start + "*.glb"});
}

TEST_CASE("two saves of one size within a second have different stamps") {
    const ScratchFolder folder;
    const FileStamp first = stampOf(folder.write("a", "1"));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    CHECK(stampOf(folder.write("a", "2")) != first);
}

}  // namespace
}  // namespace raywalk::test
