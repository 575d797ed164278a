#include "engine/truth/intersector.h"

#include "formats/models/animated_file.h"
#include "scene/animation/posing.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// From z = 9, along -z.
float depthThrough(Intersector& intersector, vec2 point) {
    float distance = kInfinity;
    intersector.cast(
        0, 1, false, [&](std::size_t) { return Segment{vec3(point, 9), 0, {0, 0, -1}, 99}; },
        [&](std::size_t, const shader::HitRecord& hit) { distance = hit.distance; });
    return distance;
}

TEST_CASE("a caller's ray passes through the hole of a cut-out") {
    Scene scene = parseScene("a.json", R"({"raywalk": 1, "render": {"floor": true},
        "materials": {"leaf": {"alpha_mode": "mask", "maps": {"color": {"filter": "nearest",
            "image": {"width": 2, "levels": [9, 9, 9, 0, 9, 9, 9, 255]}}}}},
        "objects": [{"type": "quad", "corner": [0, 0, 2], "material": "leaf"},
            {"type": "mesh", "positions": "0 0 1 1 0 1 0 9 1", "uvs": "0 0 0.6 0 0 1", "triangles": [0, 1, 2], "material": "leaf"},
            {"type": "quad"}]})")
                      .scene;
    Intersector intersector(nullptr, {});
    intersector.setScene(scene);
    CHECK(depthThrough(intersector, {0.75f, 0.5f}) == Approx(7));
    CHECK(depthThrough(intersector, {0.25f, 0.5f}) == Approx(9));
    scene.materials.edit(0).alphaMode = AlphaMode::Opaque;
    intersector.setScene(scene);
    CHECK(depthThrough(intersector, {0.25f, 0.5f}) == Approx(7));
}

TEST_CASE("a clip morphs and skins points") {
    AnimatedFile file;
    file.makeBendingSheet(2);
    std::string& meshes = file.lists["meshes"];
    meshes.insert(meshes.find(R"("material")"), R"("mode": 0, )");
    const LoadedScene loaded = file.load();
    CHECK(loaded.warnings.empty());
    const float radius = lastMesh(loaded).radii.at(0);
    Intersector intersector(nullptr, {});
    for (const float seconds : {1.0f, 0.0f, 1.0f}) {
        intersector.setObjects(posedScene(loaded.scene, {0, seconds}).nodes);
        // The middle of the top edge goes from 0,2,0 to -1,1,0.5.
        CHECK(depthThrough(intersector, {-1, 1}) == Approx(seconds == 1 ? 8.5f - radius : kInfinity));
        CHECK(depthThrough(intersector, {0, 2}) == Approx(seconds == 0 ? 9 - radius : kInfinity));
    }
}

}  // namespace
}  // namespace raywalk::test
