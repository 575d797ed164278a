#include "engine/batch/animation.h"
#include "engine/batch/merge.h"
#include "engine/batch/still.h"
#include "engine/engine.h"
#include "engine/render.h"
#include "engine/scene.h"
#include "formats/models/animated_file.h"
#include "gpu/pictures.h"
#include "gpu/vulkan/traffic.h"
#include "image/image_file.h"
#include "pack/geometry/bvh_decay.h"
#include "scene/animation/rig.h"
#include "support/folders.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

// Two bending sheets at times of their own, over a floor.
struct Sheets {
    explicit Sheets(int cells = 12) {
        AnimatedFile model;
        model.makeBendingSheet(cells);
        folder.write("sheet.glb", model.glb());
        opened = openScene(folder.write("sheets.json", R"({"raywalk": 1,
            "camera": {"eye": [0.5, 1.5, 6], "look_at": [0, 1, 0], "fov": 30}, "camera_path": {"fps": 4},
            "render": {"size": [96, 64], "samples": 2, "depth": 3, "animation": 0},
            "lights": [{"type": "point", "position": [-2, 4, 4], "intensity": 60}], "sky": {"color": 0.3},
            "objects": [{"type": "plane"}, {"type": "model", "file": "sheet.glb"},
                        {"type": "model", "file": "sheet.glb", "translate": [1.4, 0, -1], "scale": [-1, 1, 1]}],
            "animations": [{"channels": [{"target": "objects.1.time", "keys": [[0, 0], [1, 1]]},
                                         {"target": "objects.2.time", "keys": [[0, 0.8], [1, 0.1]]},
                                         {"target": "objects.2.translate", "keys": [[0, [1.4, 0, -1]], [1, [1, 0, 0]]]}]}]})"));
    }
    [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder.path() / name; }

    ScratchFolder folder;
    OpenedScene opened;
    Scene& scene = opened.scene;
    ValidatedDevice device;
};

TEST_CASE_METHOD(Sheets, "the device poses skins and morph targets as the CPU does, from moment to moment") {
    const Traversal traversal = GENERATE(Traversal::Compute, Traversal::Auto);
    const auto renderer = makeGpuRenderer(device, {.traversal = traversal});
    scene.settings.integrator = GENERATE(Integrator::Whitted, Integrator::Path);
    Image8 before = pictureOf(*renderer, scene);
    for (const ClipTime clipTime :
         {ClipTime{0, 0.3f}, ClipTime{0, 1}, ClipTime{}, ClipTime{1, 0.6f}, ClipTime{0, 0.1f}}) {
        scene.settings.clipTime = clipTime;
        Image8 picture = pictureOf(*renderer, scene);
        checkAlike("posed", picture, referenceOf(scene));
        CHECK_FALSE(areAlike(compare(picture, before)));
        before = std::move(picture);
    }
}

TEST_CASE_METHOD(Sheets, "a glowing skin lights the scene from where it is") {
    scene.settings.integrator = Integrator::Path;
    scene.lights.clear();
    scene.materials.edit(scene.materials.size() - 1).emission = vec3(3);
    const auto renderer = makeGpuRenderer(device);
    for (const float seconds : {0.1f, 0.9f}) {
        scene.settings.clipTime.seconds = seconds;
        checkAlike("glowing-skin", pictureOf(*renderer, scene), referenceOf(scene));
    }
}

TEST_CASE("a clip's frames upload no vertices, and each is the still of its moment") {
    Sheets sheets(100);
    const auto renderer = makeGpuRenderer(sheets.device, {.countRays = false});
    const Traffic start = trafficSince();
    (void)pictureOf(*renderer, sheets.scene);
    const std::uint64_t still = renderer->statistics().uploadedBytes;
    (void)AnimationRender(sheets.opened, {.output = {sheets.file("f#.png")}}).run(*renderer);
    CHECK(double(renderer->statistics().uploadedBytes) < 1.02 * double(still));
    CHECK(trafficSince(start).readBackBytes < still / 4);
    CHECK_FALSE(std::filesystem::exists(sheets.file("f5.png")));
    for (const int frame : {1, 4}) {
        sheets.scene.settings.clipTime.seconds = float(frame) / 4;
        checkAlike("frame", readLdrImage(frameFile(sheets.file("f#.png"), frame)), referenceOf(sheets.scene));
    }
}

TEST_CASE("a BVH decays when neighbours part, not when the mesh bends or grows") {
    AnimatedFile file;
    file.makeBendingSheet(40);
    const LoadedScene loaded = file.load();
    const RigSubmesh& submesh = lastModel(loaded).rig->submeshes.at(0);
    const BvhDecay decay(submesh.mesh->positions);
    CHECK_FALSE(
        decay.hasDecayed(*submesh.mesh, *submesh.deformation, ModelPose(lastModel(loaded), 0, 1).meshPose(submesh)));
    const mat4 larger(mat3(7));
    CHECK_FALSE(decay.hasDecayed(*submesh.mesh, *submesh.deformation, {{0}, {larger, larger}}));

    Deformation scattered{{{submesh.mesh->positions}}};
    for (std::size_t vertex = 0; vertex < submesh.mesh->positions.size(); ++vertex)
        scattered.targets[0].positions[vertex] = vec3(vertex * 7 % 11, vertex * 5 % 13, vertex * 3 % 7);
    CHECK(decay.hasDecayed(*submesh.mesh, scattered, {{1}}));
}

// A square of 16 pixels' width crosses 32 pixels while the shutter is open, so it covers those in the middle for half
// of the time.
TEST_CASE("motion blur shows each place for as long as it is covered") {
    const ScratchFolder folder;
    OpenedScene opened = openScene(folder.write("a.json", R"({"raywalk": 1, "camera_path": {"fps": 1},
        "camera": {"eye": [0, 0, 50], "look_at": [0, 0, 0], "projection": "parallel", "extent": 8},
        "render": {"size": [64, 8], "samples": 256, "animation": 0, "at": 1, "shutter": 0.5}, "lights": [], "sky": {"color": 0},
        "objects": [{"type": "box", "min": [-8, -9, 0], "max": [8, 9, 1], "material": {"color": 0, "emission": 1}}],
        "animations": [{"channels": [{"target": "objects.0.translate", "keys": [[0, [-64, 0, 0]], [2, [64, 0, 0]]]}]},
                       {"channels": [{"target": "camera.eye", "keys": [[0, [-64, 0, 50]], [2, [64, 0, 50]]]},
                                     {"target": "camera.look_at", "keys": [[0, [-64, 0, 0]], [2, [64, 0, 0]]]}]}]})"));
    opened.scene.settings.clipTime.clip = GENERATE(0, 1);
    const NoValidationMessages quiet;
    const Engine engine({.backend = GENERATE(Backend::Cpu, Backend::Vulkan)});
    const auto renderer = engine.rendererFor(opened.scene);
    const RenderedFrame frame = render(*renderer, opened.scene);
    const ImageF light = hdrImageOf(frame);
    for (const auto& [x, fraction] : {std::pair(3, 0.0f), {15, 7.5f / 32}, {32, 0.5f}, {50, 5.5f / 32}, {60, 0.0f}})
        CHECK(std::abs(light.at(x, 4).r - fraction) <= 0.51f / 32);

    const std::vector parts{folder.path() / "1.part", folder.path() / "2.part"};
    for (const int part : {1, 2}) {
        (void)StillRender(opened,
                          {.criteria = {.subset = {{}, part, 2}}, .output = {parts[part - 1]}, .writesShard = true})
            .run(*renderer);
    }
    mergeShards(parts, {.file = folder.path() / "merged.png"});
    CHECK((readLdrImage(folder.path() / "merged.png") == ldrImageOf(frame)));
}

}  // namespace
}  // namespace raywalk::test
