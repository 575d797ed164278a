#include "core/error.h"
#include "core/files.h"
#include "core/platform.h"
#include "formats/load.h"
#include "support/catch.h"
#include "support/folders.h"
#include "viewer/display/stretch.h"
#include "viewer/studio/actions.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/saving.h"
#include "viewer/tools/camera_control.h"
#include "viewer/tools/outline.h"

namespace raywalk::test {

TEST_CASE("the selection stays on its object when undoing puts others before it") {
    Studio studio;
    studio.document.replace({.scene = {.materials = {{}}, .nodes = {{"a"}, {"b"}, {"c"}}}}, "a.json");
    studio.document.edit("Delete").nodes.erase(0);
    studio.select({Selection::Kind::Object, 1}, std::array{ObjectPart{0}});
    REQUIRE(studio.document.undo());
    studio.dropStaleSelection();
    CHECK(studio.selectedParts() == std::vector<ObjectPart>{{1}, {2}});

    studio.select({Selection::Kind::Object, 0});
    REQUIRE(studio.document.redo());
    studio.dropStaleSelection();
    CHECK_FALSE(studio.selection);
}

TEST_CASE("an edit is one step however long it lasts, and moving the camera is none") {
    Document document;
    document.replace({}, "scene.json");
    document.camera().eye.x = 5;
    CHECK_FALSE(document.hasUnsavedEdits());
    for (const float level : {0.1f, 0.2f, 0.3f}) document.edit("Ambient").ambient = vec3(level);
    document.endEdit();
    document.camera().eye.x = 7;
    CHECK(document.undo());
    CHECK(document.scene().ambient == Scene().ambient);
    CHECK(document.scene().camera.eye.x == 7);
    CHECK_FALSE(document.undo());
    CHECK_FALSE(document.hasUnsavedEdits());
}

TEST_CASE("bookmarks and a recorded path are saved with the scene, but never over a foreign file") {
    const ScratchFolder folder;
    Studio studio;
    studio.document.replace({}, folder.path() / "model.obj");
    perform(studio, Action::AddBookmark);
    toggleRecording(studio);
    CameraControl control;
    const Input pushing{.gamepad = {.connected = true, .leftStick = {0, 1}}};
    for (int frame = 0; frame < 60; ++frame) control.update(studio, pushing, {}, 100, 1.0f / 30);
    toggleRecording(studio);

    const std::string foreign = R"({"name": "a package"})";
    const auto taken = folder.write("package.json", foreign);
    CHECK_THROWS_AS(saveScene(studio.document, taken), InputError);
    CHECK(readFile(taken) == foreign);

    saveScene(studio.document, folder.path() / "kept.json");
    const Scene kept = loadScene(folder.path() / "kept.json").scene;
    CHECK(kept.bookmarks.size() == 1);
    REQUIRE(kept.cameraPath.keys.size() > 1);
    CHECK(pathSeconds(kept.cameraPath) == Approx(2).margin(0.05));
    CHECK(glm::distance(kept.cameraPath.keys.back().eye, kept.camera.eye) < 1e-4f);
    CHECK(kept.camera.eye != kept.bookmarks[0].camera.eye);
}

TEST_CASE("saving a scene that comes with raywalk asks for another name") {
    const ScratchFolder folder;
    Studio studio;
    studio.status.shippedScenes = {folder.write("shipped.json", "{}")};
    const bool shipped = GENERATE(false, true);
    studio.document.replace({.format = "native"}, folder.write(shipped ? "shipped.json" : "own.json", "{}"));
    perform(studio, Action::Save);
    CHECK((studio.dialog == Dialog::SaveAs) == shipped);
    CHECK(studio.requests.saveTo.has_value() != shipped);
}

TEST_CASE("a render's stored scene is replaced only while nobody has edited or opened it") {
    const ScratchFolder folder;
    RenderOrder order{.output = (folder.path() / "a.png").string()};
    const std::filesystem::path first = folder.path() / "a.render.json";
    for (const char* text : {R"({"raywalk": 1})", R"({"raywalk": 1, "ambient": 1})"}) {
        order.chooseSceneFile({});
        CHECK(order.sceneFile == first);
        order.storeScene(text);
    }
    CHECK(loadScene(first).scene.ambient == vec3(1));
    order.chooseSceneFile({&first, 1});
    CHECK(order.sceneFile == folder.path() / "a.render-2.json");
    writeFile(first, readFile(first) + "// Mine now.");
    order.chooseSceneFile({});
    CHECK(order.sceneFile == folder.path() / "a.render-2.json");
}

TEST_CASE("a typed name that starts with ~/ lies in the user's home") {
    const std::string before = environmentVariable("HOME").value_or("");
    setEnvironmentVariable("HOME", "/home/jane");
    CHECK(RenderOrder{.output = "~/a.png"}.outputFile() ==
          (kSystem == System::Windows ? homeFolder() : "/home/jane") / "a.png");
    CHECK(typedPath("~a.png") == "~a.png");
    setEnvironmentVariable("HOME", before);
}

TEST_CASE("a gamepad's resting sticks move nothing") {
    CHECK_FALSE(wantsToMove({.connected = true, .leftStick = {0.1f, -0.05f}, .rightStick = {0, 0.1f}}));
    CHECK(gamepadMove({.connected = true, .leftStick = {1, 0}}).move.x == Approx(1));
}

TEST_CASE("an outline from a coarse grid lies on the edge") {
    const auto segments = traceContour(vec2(0), vec2(200), 20, [](vec2 at) { return glm::length(at - 100.0f) < 70; });
    float length = 0;
    for (const auto& [from, to] : segments) {
        CHECK(glm::length(from - 100.0f) == Approx(70).margin(0.5));
        length += glm::distance(from, to);
    }
    CHECK(length == Approx(140 * kPi).epsilon(0.02));
}

TEST_CASE("stretching blends between the centres of pixels") {
    Image8 picture({2, 1}, Rgba8(0, 0, 40, 255));
    picture.at(1, 0).r = 200;
    std::array<Rgba8, 8> stretched{};
    stretchPicture(picture, {4, 2}, true, reinterpret_cast<std::byte*>(stretched.data()));
    constexpr std::array kReds{0, 50, 150, 200};
    for (std::size_t i = 0; i < stretched.size(); ++i) CHECK(stretched[i] == Rgba8(40, 0, kReds[i % 4], 255));
}

}  // namespace raywalk::test
