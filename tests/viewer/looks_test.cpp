// Materials, studios and skies, chosen by their pictures in the real window.
#include "formats/setup/looks.h"

#include "scene/sun.h"
#include "viewer/job.h"
#include "viewer/panels/widgets.h"
#include "viewer/studio/material_library.h"

namespace raywalk::test {

TEST_CASE("a material is dragged from its swatch onto a part, or clicked for the selection") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    const auto materialOf = [](const Scene& scene, std::size_t part) {
        return scene.materials[partOverridesOf(scene).at(part).material.value_or(0)];
    };
    openTab(viewer, SideTab::Material);
    const ivec2 swatch = findControl(viewer, "Green glass");
    viewer.awaitRest();
    const Rgba8 shown = viewer.capture().at(swatch.x, swatch.y);
    CHECK(shown.g > shown.r + 20);

    const Scene glazed = job.edit([&] { drag(viewer, swatch, viewer.placeOf(kOnWestWall)); });
    REQUIRE(partOverridesOf(glazed).size() == 1);
    CHECK(materialOf(glazed, 0).pbr.transmission == 1);
    clickControls(viewer, {"east"});
    CHECK(materialOf(job.editBy({"Chrome"}), 1).name == "Chrome");

    // The scene's own list is dragged from too, and gives no second copy.
    const Scene both = job.edit([&] { drag(viewer, findControl(viewer, "default"), viewer.placeOf(kOnWestWall)); });
    CHECK(materialOf(both, 0).name == "default");
    CHECK(both.materials.size() == 3);
}

TEST_CASE("the scene's materials are searched by name") {
    Job job;
    job.viewer.read([](Studio& studio) {
        for (const char* name : {"Felt", "Slate", "Cork", "Red felt"})
            studio.document.edit("Add").materials.push_back({.name = name});
        return 0;
    });
    openTab(job.viewer, SideTab::Material);
    typeInto(job.viewer, "Search materials", "FELT");
    job.viewer.await("only what was searched for",
                     [](Studio&) { return placeOfControl("Felt") && !placeOfControl("Slate"); });
}

TEST_CASE("a library material looks the same on a thing of any size") {
    CHECK(materialLibrary().size() >= 30);
    for (const Material& material : materialLibrary()) {
        CAPTURE(material.name);
        const Material large = scaledMaterial(material, 1000);
        CHECK((large == material || suitedSize(large) == Approx(1000 * suitedSize(material))));
    }
}

TEST_CASE("a studio or a sky is chosen by its thumbnail, and the sun is dragged on the compass") {
    Job job;
    DrivenViewer& viewer = job.viewer;
    openTab(viewer, SideTab::Lights);
    const Scene tent = job.editBy({"White tent"});
    CHECK((tent.sky.preset == StudioPreset::Tent && tent.settings.background == Background::Color));
    CHECK(job.editBy({"White balance"}).settings.whiteBalanceKelvin != 6500);
    const Scene morning = job.editBy({"Morning"});
    CHECK((morning.sky.kind == SkyKind::Daylight && morning.settings.background == Background::Sky));

    // The view is towards north, so the compass's left is west.
    const ivec2 compass = findControl(viewer, "Compass");
    const SunAngles sun = job.edit([&] { drag(viewer, compass, compass - ivec2(15, 0)); }).sky.sun;
    CHECK(sun.azimuth == Approx(270).margin(5));
    CHECK(sun.elevation == Approx(45).margin(6));

    const Light lamp = job.editBy({"Add", "Directional light"}).lights[0];
    const ivec2 dial = findControl(viewer, "Sun dial");
    const Light turned = job.edit([&] { drag(viewer, dial, dial + ivec2(25, 0)); }).lights[0];
    CHECK((turned.direction != lamp.direction && turned.direction.x < -0.7f));
}

}  // namespace raywalk::test
