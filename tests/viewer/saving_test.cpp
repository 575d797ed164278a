// Saving, and the copies that keep unsaved edits.
#include <future>

#include "core/files.h"
#include "core/platform.h"
#include "core/platform_private.h"
#include "formats/load.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/ball_scene.h"
#include "viewer/steps.h"

namespace raywalk::test {

TEST_CASE("quitting asks about edits, and what was saved opens with the same picture") {
    const ScratchFolder folder;
    const auto file = folder.write("ball.json", ballScene());
    Image8 saved;
    {
        DrivenViewer viewer(viewing(file, Backend::Cpu));
        selectBall(viewer);
        dragToEdit(viewer, viewer.placeOf(kBallCenter), {-50, 40});
        saved = viewer.barePicture();
        viewer.send("key ctrl+q");
        awaitDialog(viewer, Dialog::UnsavedEdits);
        viewer.send("key Escape");
        awaitDialog(viewer, Dialog::None);
        CHECK(readFile(file) == ballScene());
        viewer.send("key ctrl+q");
        awaitDialog(viewer, Dialog::UnsavedEdits);
        viewer.send("key Return");
        CHECK(viewer.awaitExit().statistics.backend == "cpu");
    }
    DrivenViewer viewer(viewing(file, Backend::Cpu));
    CHECK(viewer.scene().nodes[0].transform.translation.y < 0);
    CHECK(samePicture(viewer.barePicture(), saved));
}

TEST_CASE("the file browser opens a model, which is saved beside itself and never overwritten") {
    const ScratchFolder folder;
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const auto model = folder.write("my model.obj", triangle);
    DrivenViewer viewer(viewing(folder.write("ball.json", ballScene()), Backend::Cpu));
    viewer.send("key ctrl+o");
    viewer.typeFileName("my model.obj");
    viewer.await("the model", [](Studio& studio) { return studio.document.file().filename() == "my model.obj"; });

    viewer.send("key ctrl+s");
    viewer.typeFileName("kept");
    viewer.await("saving", [](Studio& studio) { return studio.document.isNative(); });
    CHECK(loadScene(folder.path() / "kept.json").scene.nodes.size() == 1);
    CHECK(readFile(model) == triangle);
}

TEST_CASE("edits are autosaved where only the user can read them, and the copy goes once they are saved") {
    const ScratchFolder folder;
    const ScratchFolder state;
    const auto file = folder.write("ball.json", ballScene());
    const auto unsaved = state.path() / "unsaved";
    ViewerOptions options = viewing(file, Backend::Cpu);
    options.unsavedEditsFolders = {file / "no folder", unsaved};
    DrivenViewer viewer(options);
    selectBall(viewer);
    pressToEdit(viewer, "ctrl+d");
    std::filesystem::path copy;
    viewer.await("an autosave", [&](Studio&) {
        std::error_code failure;
        for (const auto& entry : std::filesystem::directory_iterator(unsaved, failure)) {
            const std::string name = entry.path().filename().string();
            if (name.starts_with("ball-") && name.ends_with(".json") && entry.file_size() > 0) copy = entry;
        }
        return !copy.empty();
    });
    CHECK(loadScene(copy).scene.nodes.size() == 2);
    CHECK((isPrivateFile(copy) && isPrivateFolder(unsaved)));
    if (kSystem != System::Windows) {
        CHECK(status(copy).permissions() == std::filesystem::perms(0600));
        CHECK(status(unsaved).permissions() == std::filesystem::perms(0700));
    }
    CHECK(claimLeftCopies({unsaved}).empty());  // Another window is not offered it.
    CHECK(readFile(file) == ballScene());
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
    viewer.send("key ctrl+s");
    viewer.await("no autosave", [&](Studio&) { return is_empty(unsaved); });
    CHECK(loadScene(file).scene.nodes.size() == 2);
}

TEST_CASE("edits are rescued when the X server goes, and the next start restores them to their scene", "[unix]") {
    const ScratchFolder folder;
    const auto file = folder.write("ball.json", ballScene());
    std::optional<VirtualScreen> screen(std::in_place);
    // Xlib ends the process, so this window has one of its own.
    auto status = std::async(
        std::launch::async, outputOf,
        std::vector<std::string>{"bash", "-c", R"(XDG_STATE_HOME=$2 TMPDIR=$2 "$0" view "$1" --backend cpu; echo $?)",
                                 (buildFolder() / "raywalk").string(), file.string(), folder.path().string()});
    outputOf({"xdotool", "search", "--sync", "--onlyvisible", "--name", "^raywalk - ball", "windowfocus", "--sync"});
    const auto isEdited = [] { return outputOf({"xdotool", "getwindowfocus", "getwindowname"}).ends_with("*\n"); };
    for (int tries = 0; tries < 100 && !isEdited(); ++tries) outputOf({"xdotool", "key", "b", "sleep", "0.1"});
    screen.reset();
    CHECK(status.get() == "3\n");
    CHECK(readFile(file) == ballScene());

    const auto unsaved = folder.path() / "raywalk/unsaved";
    ViewerOptions options = viewing(folder.write("other.json", ballScene()), Backend::Cpu);
    options.unsavedEditsFolders = {unsaved};
    DrivenViewer viewer(options);
    clickControls(viewer, {"Restore"});
    viewer.await("the edits", [](Studio& studio) { return !studio.scene().bookmarks.empty(); });
    viewer.awaitRest();
    CHECK(viewer.title() == "raywalk - ball.json *");
    viewer.send("key ctrl+s");
    viewer.await("no copy", [&](Studio&) { return is_empty(unsaved); });
    CHECK_FALSE(loadScene(file).scene.bookmarks.empty());
}

}  // namespace raywalk::test
