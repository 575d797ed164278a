// The render window, and the desktop's programs that it calls, which are stand-ins here.
#include "core/platform.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/ball_scene.h"
#include "viewer/steps.h"

#include "core/files.h"

namespace raywalk::test {
namespace {

// Puts a shell script first on the PATH.
class StandInPrograms {
public:
    StandInPrograms() { setEnvironmentVariable("PATH", folder.path().string() + ":" + path_); }
    ~StandInPrograms() { setEnvironmentVariable("PATH", path_); }
    StandInPrograms(const StandInPrograms&) = delete;
    StandInPrograms& operator=(const StandInPrograms&) = delete;

    ScratchFolder folder;

private:
    std::string path_ = environmentVariable("PATH").value_or("");
};

void awaitRender(DrivenViewer& viewer, const std::filesystem::path& file) {
    viewer.await("a finished render", [&](Studio& studio) { return studio.status.renderedFile == file; });
}

}  // namespace

TEST_CASE("the render window shows what the window shows, asks the desktop where to put it, and opens it", "[unix]") {
    const ScratchFolder folder;
    const StandInPrograms programs;
    const std::filesystem::path shot = folder.path() / "my shot.png";
    const std::filesystem::path opened = folder.path() / "opened";
    programs.folder.writeProgram("zenity", fmt::format("echo '{}'", shot.string()));
    programs.folder.writeProgram("xdg-open",
                                 fmt::format("printf %s \"$1\" > '{0}.part' && mv '{0}.part' '{0}'", opened.string()));
    ViewerOptions options = viewing(folder.write("ball.json", ballScene()), Backend::Cpu);
    options.usesDesktopDialogs = true;
    DrivenViewer viewer(options);
    const Image8 seen = viewer.barePicture();
    viewer.read([](Studio& studio) { return studio.renderOrder.size = kDrivenWindow; });

    clickControls(viewer, {"Render...", "The preview", "Browse..."});
    viewer.await("the desktop's answer", [&](Studio& studio) { return studio.renderOrder.output == shot; });
    clickControls(viewer, {"Start"});
    awaitRender(viewer, shot);
    CHECK(samePicture(readLdrImage(shot), seen));
    CHECK(samePicture(*viewer.read([](Studio& studio) { return studio.status.renderPicture; }), seen));
    const ivec2 middle = findControl(viewer, "The render");
    viewer.awaitRest();
    CHECK(viewer.capture().at(middle.x - 20, middle.y).r > 200);  // The ball.

    clickControls(viewer, {"Open"});
    viewer.await("the desktop's viewer", [&](Studio&) { return exists(opened); });
    CHECK(readFile(opened) == shot);

    // A dialog that fails gives way to raywalk's own.
    programs.folder.writeProgram("zenity", "exit 255");
    clickControls(viewer, {"Size", "Small, 640 × 360", "Browse..."});
    viewer.typeFileName((folder.path() / "small.png").string());
    clickControls(viewer, {"JPEG", "Start"});
    awaitRender(viewer, folder.path() / "small.jpg");
    CHECK(readLdrImage(folder.path() / "small.jpg").size == Size{640, 360});
}

TEST_CASE("the render window films a clip and a turntable, and tells their lengths") {
    const ScratchFolder folder;
    std::string text = ballScene();
    text.insert(text.size() - 1, R"(, "animations": [{"name": "Slide", "channels": [
        {"target": "objects.0.translate", "keys": [[0, 0], [0.5, [2, 0, 0]]]}]}])");
    DrivenViewer viewer(viewing(folder.write("ball.json", text), Backend::Cpu));
    viewer.read([&](Studio& studio) {
        studio.renderOrder.size = Size{32, 18};
        return studio.renderOrder.output = (folder.path() / "film.png").string();
    });
    clickControls(viewer, {"Render...", "Animation", "12", "Format", "A PNG for each frame", "Length: 0.58 s, 7 frames",
                           "Start"});
    awaitRender(viewer, folder.path() / "film-0000.png");
    CHECK((exists(folder.path() / "film-0006.png") && !exists(folder.path() / "film-0007.png")));

    clickControls(viewer, {"Turntable", "Length: 4.00 s, 48 frames", "Start"});
    awaitRender(viewer, folder.path() / "film.mp4");
    CHECK(viewer.read([](Studio& studio) { return studio.renderOrder.command(true); })
              .find("--turntable 48 --turn model") != std::string::npos);
    CHECK_FALSE(viewer.read([](Studio& studio) { return studio.document.hasUnsavedEdits(); }));
}

}  // namespace raywalk::test
