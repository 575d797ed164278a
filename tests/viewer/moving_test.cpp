// Ways to move that people bring from other programs, in the real window.
#include "viewer/job.h"
#include "viewer/panels/widgets.h"

namespace raywalk::test {
namespace {

Camera cameraAfterMove(DrivenViewer& viewer, const std::function<void()>& steps) {
    const Camera before = viewer.scene().camera;
    steps();
    viewer.await("a move", [&](Studio& studio) { return studio.scene().camera != before && !studio.glide; });
    viewer.awaitRest();
    return viewer.scene().camera;
}

}  // namespace

TEST_CASE(
    "a drag looks around, a double click sets the pivot, the wheel zooms to the pointer and the axes turn the view") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    const Camera turned = cameraAfterMove(viewer, [&] { drag(viewer, {400, 300}, {380, 300}); });
    CHECK((turned.eye == vec3(2.5f, 1.5f, 8) && turned.lookAt.x < 2.4f));

    const Camera pivoted = cameraAfterMove(viewer, [&] {
        viewer.point(viewer.placeOf(kOnEastWall));
        viewer.send("click --repeat 2 --delay 1 1");
    });
    CHECK(glm::distance(pivoted.lookAt, kOnEastWall) < 0.03f);
    CHECK(viewer.read([](Studio& studio) { return studio.navigator().mode(); }) == MoveMode::Orbit);

    const ivec2 place = viewer.placeOf(kOnWestWall);
    const Camera zoomed = cameraAfterMove(viewer, [&] {
        viewer.point(place);
        viewer.send("click --repeat 3 --delay 1 4");
    });
    CHECK(zoomed.eye.z < 0.7f * pivoted.eye.z);
    CHECK(glm::distance(vec2(viewer.placeOf(kOnWestWall)), vec2(place)) < 2);

    const Camera above = cameraAfterMove(viewer, [&] { clickControls(viewer, {"From +Y"}); });
    CHECK((cameraAxes(above).forward.y < -0.999f && above.lookAt == zoomed.lookAt));
    CHECK_FALSE(viewer.read([](Studio& studio) { return studio.document.hasUnsavedEdits(); }));
}

TEST_CASE("a walker stands on the floor at a person's height and pace, by the model's unit") {
    const ScratchFolder folder;
    DrivenViewer viewer(viewing(folder.write("room.json", R"({"raywalk": 1, "unit": "mm", "render": {"samples": 1},
        "camera": {"eye": [0, 9000, 9000], "look_at": [0, 0, 0]},
        "objects": [{"type": "box", "min": [-4000, -200, -4000], "max": [4000, 100, 4000]}]})"),
                                Backend::Cpu));
    const Camera standing = cameraAfterMove(viewer, [&] {
        viewer.point(viewer.placeOf({-1000, 100, 0}));
        viewer.send("click 3");
        (void)findControl(viewer, "Focus here");  // Until the menu is open, the tool of that name would be found.
        clickControls(viewer, {"Stand here"});
    });
    CHECK(glm::distance(standing.eye, vec3(-1000, 1800, 0)) < 60);
    CHECK(standing.lookAt.y == Approx(standing.eye.y));
    CHECK(viewer.read([](Studio& studio) { return studio.navigator().mode(); }) == MoveMode::Walk);
    CHECK(viewer.read([](Studio& studio) { return studio.navigator().speed(); }) == Approx(1445).margin(50));
}

TEST_CASE("keys do nothing under a menu, and the panel is widened by its edge") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    const Scene before = viewer.scene();
    clickControls(viewer, {"File"});
    (void)findControl(viewer, "Quit");
    viewer.send("key b k m w p Escape");
    viewer.await("a closed menu", [](Studio&) { return !placeOfControl("Quit"); });
    CHECK((viewer.scene() == before));

    openTab(viewer, SideTab::Scene);
    const ivec2 edge = findControl(viewer, "Panel's width");
    drag(viewer, edge, edge - ivec2(80, 0));
    CHECK(findControl(viewer, "Panel's width").x == Approx(edge.x - 80).margin(2));
    clickControls(viewer, {"Compare"});
    viewer.await("a comparison", [](Studio& studio) { return studio.view.comparison == Comparison::Wipe; });
}

}  // namespace raywalk::test
