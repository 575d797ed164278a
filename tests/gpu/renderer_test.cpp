#include <chrono>
#include <thread>

#include "cpu/cpu_renderer.h"
#include "gpu/pictures.h"
#include "gpu/random_world.h"
#include "gpu/vulkan/traffic.h"
#include "support/messages.h"
#include "support/vulkan.h"

namespace raywalk::test {

TEST_CASE("a film is the same however its samples are split up") {
    ValidatedDevice device;
    const Scheduler scheduler = GENERATE(Scheduler::Megakernel, Scheduler::Wavefront, Scheduler::Auto);
    const auto renderer =
        scheduler == Scheduler::Auto ? makeCpuRenderer() : makeGpuRenderer(device, {.scheduler = scheduler});
    Scene scene = randomWorld(3);
    scene.settings.samples = 5;
    const Film whole = frameOf(*renderer, scene).film;

    const Size size = scene.settings.size;
    renderer->startFrame({scene.camera, scene.settings});
    renderer->trace({0, 0, 13, size.height}, 2);
    renderer->trace({13, 0, size.width - 13, size.height}, 2);
    const Film saved = renderer->readFilm();
    renderer->startFrame({scene.camera, scene.settings});
    renderer->writeFilm(saved);
    std::vector<PixelId> byColumns;
    for (int x = 0; x < size.width; ++x) {
        for (int y = 0; y < size.height; ++y) byColumns.push_back(pixelId(x, y));
    }
    renderer->trace(byColumns, 3);
    CHECK((renderer->readFilm() == whole));
}

TEST_CASE("tables past a device's limits are split, and past eight chunks stored or refused with both sizes") {
    ValidatedDevice device;
    Scene scene = randomWorld(4);
    scene.nodes.push_back({.shape = ModelUse{makeModel(lumpyBall(40, 4))}, .transform = {.translation = {2, 0, 1}}});
    const GpuOptions small{
        .traversal = Traversal::Compute, .variant = KernelVariant{}, .maxTexels = 8192, .maxStorageBytes = 1 << 18};
    checkAlike("split", pictureOf(*makeGpuRenderer(device, small), scene), referenceOf(scene));

    scene.nodes.push_back({.shape = ModelUse{makeModel(lumpyBall(80, 4))}});
    checkAlike("stored",
               pictureOf(*makeGpuRenderer(device, {.traversal = Traversal::Compute, .maxTexels = 256}), scene),
               referenceOf(scene));
    try {
        makeGpuRenderer(device, small)->setScene(scene);
        FAIL("nothing was refused");
    } catch (const DeviceError& error) {
        CHECK(error.what() == Holding{"the primitives need 1.5 MiB"});
        CHECK(error.what() == Holding{"at most 1.0 MiB"});
    }
}

TEST_CASE("a ray tree too long for one dispatch is parked and finished") {
    Scene scene;
    scene.settings = {.size = {8, 8}, .samples = 1, .depth = 13, .minWeight = 0};
    scene.sky.color = vec3(0.5f);
    scene.lights = {{.source = DirectionalLight{}, .direction = {-1, -1, -1}}};
    scene.materials = {{.color = vec3(0.01f), .ior = 1.05f, .classic = {.mirror = vec3(0.5f), .transmit = vec3(0.5f)}}};
    for (int pane = 0; pane < 16; ++pane) {
        scene.nodes.push_back({.shape = Quad{{-50, -50, 12 - 1.5f * float(pane)}, {103, 0, 0}, {0, 100, 0}}});
    }
    ValidatedDevice device;
    const auto gpu = makeGpuRenderer(device);
    const auto cpu = makeCpuRenderer();
    checkAlike("deep", pictureOf(*gpu, scene), pictureOf(*cpu, scene));
    CHECK(cpu->statistics().rays.traced() > 64 * 4000);
    CHECK(gpu->statistics().rays.reflection == cpu->statistics().rays.reflection);
    CHECK(gpu->statistics().rays.refraction == cpu->statistics().rays.refraction);
}

TEST_CASE("rays that outrun a software driver's loop budget together are retried") {
    // Rays along the stack meet every ring's box and pass through all the holes.
    Scene scene;
    scene.camera = {.eye = {0, 0, 5}, .lookAt = vec3(0), .projection = Projection::Parallel, .parallelExtent = 1};
    scene.settings = {.size = {8, 8}, .samples = 1, .depth = 12, .minWeight = 0};
    scene.ambient = vec3(1);
    scene.materials = {{.color = vec3(0.05f), .classic = {.mirror = vec3(0.9f)}}};
    scene.nodes = {{.shape = Plane{{0, 0, -10}, {0, 0, 1}}}, {.shape = Plane{{0, 0, 6}, {0, 0, -1}}}};
    for (int ring = 0; ring < 8000; ++ring) {
        scene.nodes.push_back({.shape = Disc{{0, 0, -0.001f * float(ring)}, {1, 0, 0}, {0, 1, 0}, 0.9f}});
    }
    ValidatedDevice device;
    const auto gpu = makeGpuRenderer(device);
    const auto submitsFor = [&](const Scene& each) {
        const auto renderer = makeGpuRenderer(device);
        renderer->setScene(each);
        renderer->startFrame({each.camera, each.settings});
        renderer->finish();
        const Traffic before = trafficSince();
        renderer->trace({0, 0, 8, 8}, 1);
        return trafficSince(before).submits;
    };
    // Only this driver has the budget. The same rays with one ring in their way fit into one iteration.
    if (device.info().driver.find("Mesa 22.") != std::string::npos) {
        Scene light = scene;
        light.nodes = {scene.nodes[0], scene.nodes[1], scene.nodes[2]};
        CHECK(submitsFor(scene) > submitsFor(light));
    }
    const Film film = frameOf(*gpu, scene).film;
    CHECK(gpu->statistics().rays.reflection == 64 * 11);
    for (const vec4 pixel : film.color.pixels) CHECK(pixel.x == Approx(0.5 * (1 - std::pow(0.9, 12))).epsilon(1e-4));
}

TEST_CASE("once prepared for editing, edits compile nothing and upload little") {
    Scene scene = randomWorld(5);
    scene.nodes = {{.shape = ModelUse{makeModel(lumpyBall(60, 5))}}, {.shape = Sphere{{2, 0, 0}}}};
    scene.materials = {Material{}};
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.interactive = true});
    const Film first = frameOf(*renderer, scene).film;
    while (renderer->prepare({.editing = true})) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const Statistics before = renderer->statistics();

    Scene edited = scene;
    edited.nodes.edit(0).transform.rotation = Rotation::fromDegrees({0, 30, 0});
    edited.nodes.push_back({.shape = Cone{}, .transform = {.translation = {-2, 0, 0}}});
    edited.materials.edit(0).classic.mirror = vec3(0.5f);
    checkAlike("edited", pictureOf(*renderer, edited), referenceOf(edited));
    CHECK(renderer->statistics().compileSeconds == before.compileSeconds);
    CHECK(renderer->statistics().uploadedBytes - before.uploadedBytes < before.uploadedBytes / 100);
    CHECK((frameOf(*renderer, scene).film == first));
}

}  // namespace raywalk::test
