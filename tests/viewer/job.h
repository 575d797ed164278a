#pragma once

#include <fmt/core.h>

#include "core/files.h"
#include "cpu/cpu_renderer.h"
#include "formats/load.h"
#include "formats/native/write.h"
#include "support/catch.h"
#include "support/films.h"
#include "support/folders.h"
#include "viewer/steps.h"

// A small model in the real window, and a check that each edit of it can be undone and saved.
namespace raywalk::test {

// Two upright squares with a gap between them, whose feet are at y = 1.
inline constexpr std::string_view kTwoWalls = R"(
v -2 1 0
v -0.5 1 0
v -0.5 2 0
v -2 2 0
v 0.5 1 0
v 2 1 0
v 2 2 0
v 0.5 2 0
vt 0 0
o west
f 1/1 2/1 3/1 4/1
o east
f 5/1 6/1 7/1 8/1
)";
inline constexpr vec3 kOnWestWall(-1.5f, 1.3f, 0);
inline constexpr vec3 kOnEastWall(0.7f, 1.3f, 0);

// The walls lie in the left half of the window, clear of the panel.
inline std::string wallsScene(int fov = 40) {
    return fmt::format(R"({{"raywalk": 1, "camera": {{"eye": [2.5, 1.5, 8], "look_at": [2.5, 1.5, 0], "fov": {}}},
        "render": {{"samples": 1, "size": [64, 48]}}, "ambient": 0.5, "sky": {{"color": 0.1}},
        "objects": [{{"type": "model", "file": "walls.obj"}}]}})",
                       fov);
}

class Job {
public:
    Job()
        : viewer(viewing((folder.write("walls.obj", kTwoWalls), folder.write("walls.json", wallsScene())),
                         Backend::Cpu)) {}

    // What those steps do must be one edit, which can be undone, redone and saved. Returns the scene after it.
    Scene edit(const std::function<void()>& steps) {
        const Scene before = viewer.scene();
        const auto state = viewer.read([](Studio& studio) { return studio.document.history().state(); });
        steps();
        viewer.await("an edit", [&](Studio& studio) {
            return studio.document.history().state() != state && !studio.document.isEditing() &&
                   studio.dialog == Dialog::None;
        });
        const Scene after = viewer.scene();
        const Selection selection = viewer.read([](Studio& studio) { return studio.selection; });
        pressToEdit(viewer, "ctrl+z");
        CHECK(storedForm(viewer.scene()) == storedForm(before));
        pressToEdit(viewer, "ctrl+y");
        viewer.send("key ctrl+s");
        viewer.await("a saved scene", [](Studio& studio) { return !studio.document.hasUnsavedEdits(); });
        checkSaved(after);
        viewer.read([&](Studio& studio) { return studio.selection = selection; });
        return after;
    }

    Scene editBy(std::initializer_list<std::string> controls) {
        return edit([&] { clickControls(viewer, controls); });
    }

    Scene editByFile(std::initializer_list<std::string> controls, const std::filesystem::path& file) {
        return edit([&] {
            clickControls(viewer, controls);
            viewer.typeFileName(file.string());
        });
    }

    // The file may list its materials in another order, so the pictures are compared.
    void checkSaved(Scene scene) const {
        Scene saved = loadScene(folder.path() / "walls.json").scene;
        CHECK((saved.settings == scene.settings && saved.unit == scene.unit && saved.cameraPath == scene.cameraPath));
        CHECK(saved.camera.aperture == scene.camera.aperture);
        scene.camera = saved.camera;
        scene.settings.size = saved.settings.size = {64, 48};
        scene.settings.samples = saved.settings.samples = 1;
        CHECK((filmOf(*makeCpuRenderer(), saved) == filmOf(*makeCpuRenderer(), scene)));
    }

    // Without the camera's place, which is no edit.
    [[nodiscard]] std::string storedForm(Scene scene) const {
        scene.camera = {.aperture = scene.camera.aperture};
        writeNative(folder.path() / "form.json", scene);
        return readFile(folder.path() / "form.json");
    }

    void selectAt(vec3 point) {
        const auto selected = [](Studio& studio) { return studio.selectedParts(); };
        const auto before = viewer.read(selected);
        viewer.click(viewer.placeOf(point));
        viewer.await("another selection", [&](Studio& studio) { return selected(studio) != before; });
    }

    [[nodiscard]] bool shows(vec3 point) {
        const ivec2 place = viewer.placeOf(point);
        const Image8 picture = viewer.barePicture();
        return picture.at(place.x, place.y) != picture.at(0, 0);
    }

    ScratchFolder folder;
    DrivenViewer viewer;
};

inline const std::vector<PartOverride>& partOverridesOf(const Scene& scene) {
    return std::get<ModelUse>(scene.nodes[0].shape).parts;
}

}  // namespace raywalk::test
