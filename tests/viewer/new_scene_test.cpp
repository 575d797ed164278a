// Starting from nothing, and knowing a model, in the real window.
#include "engine/render.h"
#include "viewer/job.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/opening.h"

namespace raywalk::test {

TEST_CASE("new things stand side by side on a new scene's floor, and a lamp does not burn it out") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    clickControls(viewer, {"File", "New"});
    viewer.await("a new scene", [](Studio& studio) { return studio.scene().nodes[0].name == "Floor"; });
    viewer.send("key ctrl+s");
    std::filesystem::remove(job.folder.path() / "walls.json");
    viewer.typeFileName((job.folder.path() / "walls.json").string());
    viewer.await("a saved scene", [](Studio& studio) { return studio.document.isNative(); });

    job.editBy({"Add", "Sphere"});
    const Scene scene = job.editBy({"Add", "Box"});
    CHECK(scene.nodes[1].transform == Transform{.translation = {0, 0.5f, 0}});
    CHECK(scene.nodes[2].transform == Transform{.translation = {1.5f, 0.5f, 0}});

    // Over the ball, the box comes to rest on it.
    const auto lift = [&](vec3 place) {
        job.edit([&] {
            viewer.read([&](Studio& studio) {
                return studio.document.edit("Lift").nodes.edit(2).transform.translation = place;
            });
            viewer.send("key shift");
        });
    };
    lift({0, 3, 0});
    CHECK(job.edit([&] { viewer.send("key End"); }).nodes[2].transform.translation.y == Approx(1.5).margin(0.01));
    lift({-1.5f, 0.2f, 0});
    const Scene raised = job.edit([&] {
        viewer.point(viewer.placeOf({-1.5f, 0.4f, 0.5f}));
        viewer.send("click 3");
        clickControls(viewer, {"Drop to floor"});
    });
    CHECK(raised.nodes[2].transform.translation.y == Approx(0.5).margin(1e-4));

    Scene lit = job.editBy({"Add", "Area light"});
    lit.settings.size = {64, 36};
    const auto renderer = makeCpuRenderer();
    renderer->setScene(lit);
    const Image8 picture = ldrImageOf(render(*renderer, lit));
    CHECK(std::ranges::count_if(picture.pixels, [](Rgba8 pixel) { return pixel.g > 250; }) == 0);
}

TEST_CASE("a print opens standing, with its size, volume and holes, and a key opens the next file") {
    const ScratchFolder folder;
    // A corner of a brick of 10 by 20 by 60, whose volume is a sixth of that.
    const auto cornerStl = [](int faces) {
        constexpr std::array kCorners{"0 0 0", "10 0 0", "0 20 0", "0 0 60"};
        std::string text = "solid\n";
        for (int face = 0; face < faces; ++face) {
            text += "facet normal 0 0 0\nouter loop\n";
            for (const char corner : std::string_view("021013032123").substr(3 * std::size_t(face), 3))
                text += fmt::format("vertex {}\n", kCorners.at(corner - '0'));
            text += "endloop\nendfacet\n";
        }
        return text;
    };
    folder.write("notes.txt", "Print these in blue.");
    folder.write("part10.stl", cornerStl(3));
    ViewerOptions options = viewing(folder.write("part9.stl", cornerStl(4)), Backend::Cpu);
    options.load = [](const std::filesystem::path& file, const ViewerOptions::FileCallback&) {
        LoadedScene loaded = loadScene(file, {.keepsSource = true});
        prepareForWindow(loaded, {.assignments = {"render.samples=1", "render.occlusion=0", "render.floor=false"}});
        return loaded;
    };
    DrivenViewer viewer(options);
    for (const char* fact : {"Size: 10 × 20 × 60 mm", "Volume: 2 cm³", "Closed: Yes"}) (void)findControl(viewer, fact);
    CHECK(sceneBounds(viewer.scene()).extent().y == Approx(60));

    viewer.send("key Next");
    clickControls(viewer, {"No: 3 open edges"});
    viewer.await("the holes", [](Studio& studio) { return studio.scene().settings.overlays.openEdges; });
    CHECK(viewer.read([](Studio& studio) { return studio.document.file().filename(); }) == "part10.stl");
}

TEST_CASE("a model's unit is an edit") {
    Job job;
    openTab(job.viewer, SideTab::Scene);
    CHECK(job.editBy({"Unit", "Inches"}).unit == LengthUnit::Inch);
    (void)findControl(job.viewer, "Size: 4 × 0 × 1 in");
}

}  // namespace raywalk::test
