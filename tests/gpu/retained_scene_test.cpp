// An edit costs what it touches.

#include <random>

#include "cpu/cpu_renderer.h"
#include "gpu/gpu_renderer.h"
#include "gpu/pictures.h"
#include "gpu/random_world.h"
#include "support/catch.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

Node ballAt(vec3 place, int detail, int seed) {
    Mesh mesh = lumpyBall(detail, seed);
    for (vec3& position : mesh.positions) position += place;
    return {.shape = ModelUse{makeModel(std::move(mesh))}};
}

Material painted(int side, std::uint8_t red) {
    return {.maps = {{MapRole::Color, std::make_shared<const TextureImage>(
                                          TextureImage{.ldr = Image8({side, side}, {red, 90, 200, 255})})}}};
}

Scene stage() {
    return {.camera = {.eye = {0, 1, 7}, .lookAt = vec3(0)},
            .settings = {.size = {48, 32}, .samples = 1},
            .materials = {Material{}},
            .lights = {{.intensity = 150, .position = {2, 4, 6}}}};
}

}  // namespace

TEST_CASE("replacing a small mesh or image beside large ones uploads just that") {
    Scene scene = stage();
    scene.materials = {painted(512, 10), painted(4, 10)};
    scene.nodes = {ballAt({2.5f, 0, 0}, 4, 1), ballAt(vec3(0), 120, 2)};
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.interactive = true});
    renderer->setScene(scene);
    const std::uint64_t whole = renderer->statistics().uploadedBytes;
    for (int save = 1; save <= 3; ++save) {
        scene.nodes.edit(0) = ballAt({2.5f, 0, 0}, 4 + save, save);
        scene.nodes.edit(0).material = 1;
        scene.materials.edit(1) = painted(4 + save, std::uint8_t(80 * save));
        renderer->setScene(scene);
    }
    CHECK(renderer->statistics().uploadedBytes - whole < whole / 50);
    checkAlike("replaced", pictureOf(*renderer, scene), referenceOf(scene));
}

TEST_CASE("after any run of replacements, a renderer shows what a new one does") {
    ValidatedDevice device;
    const auto gpu = makeGpuRenderer(device, {.interactive = true});
    const auto cpu = makeCpuRenderer();
    std::mt19937 random(5);
    Scene scene = stage();
    scene.materials = {painted(8, 0), painted(8, 0), painted(8, 0), {.emission = vec3(1)}};
    for (int edit = 0; edit < 24; ++edit) {
        if (scene.nodes.size() > 3 || (!scene.nodes.empty() && random() % 3 == 0))
            scene.nodes.erase(random() % scene.nodes.size());
        Node added = ballAt({float(edit % 5) - 2, 0, -0.1f * float(edit)}, 4 + int(random() % 40), edit);
        added.material = random() % 4;
        if (edit % 3 == 0) added.transform.translation.y = 1;
        scene.nodes.push_back(std::move(added));
        const int side = 1 + int(random() % 64);
        scene.materials.edit(edit % 3) = painted(side, std::uint8_t(random()));
        scene.lights.replace(1, scene.lights.size() - 1, std::vector<Light>(edit % 3, {.position = {-3, 2, 3}}));
        const Image8 expected = referenceOf(scene);
        CHECK((pictureOf(*cpu, scene) == expected));
        checkAlike("retained", pictureOf(*gpu, scene), expected);
    }
}

}  // namespace raywalk::test
