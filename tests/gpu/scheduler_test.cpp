// The wavefront and the megakernel give the same film.

#include "cpu/cpu_renderer.h"
#include "gpu/gpu_renderer.h"
#include "gpu/pictures.h"
#include "gpu/random_world.h"
#include "render/ray_tree_compare.h"
#include "support/catch.h"
#include "support/vulkan.h"

namespace raywalk::test {
namespace {

// The fraction of pixels that differ by more than rounding, in any layer.
double fractionApart(const Film& first, const Film& second) {
    std::size_t apart = 0;
    for (std::size_t i = 0; i < first.color.pixels.size(); ++i) {
        apart += std::ranges::any_of(kFilmAovs, [&](auto aov) {
            if ((first.*aov).empty()) return false;
            const vec4 own = (first.*aov).pixels[i];
            return glm::distance(own, (second.*aov).pixels[i]) > 1e-3f * (1 + glm::length(own));
        });
    }
    return double(apart) / double(first.color.pixels.size());
}

// Glass, instances, more lights than a slot queues at once, a blended veil, and a fence that a mask cuts out.
Scene busyScene(Integrator integrator) {
    Scene scene = shippedScene("default.json");
    scene.settings.integrator = integrator;
    scene.settings.size = {45, 27};
    scene.settings.samples = 3;
    for (int light = 0; light < 6; ++light) scene.lights.push_back({.intensity = 4, .position = {2 * light - 5, 4, 3}});
    Image8 stripes({4, 1}, {200, 90, 40, 255});
    stripes.at(0, 0).a = stripes.at(1, 0).a = 0;
    const TextureMap map{.image = std::make_shared<const TextureImage>(TextureImage{.ldr = stripes}), .scale = {3, 1}};
    const auto first = std::uint32_t(scene.materials.size());
    scene.materials.push_back({.maps = {map}, .alphaMode = AlphaMode::Mask});
    scene.materials.push_back({.opacity = 0.4f, .alphaMode = AlphaMode::Blend});
    const Mesh fence{.positions = {{-3, 0, 2}, {0, 0, 2}, {0, 2, 2}, {-3, 2, 2}},
                     .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                     .triangles = {{0, 1, 2}, {0, 2, 3}}};
    scene.nodes.push_back({.shape = ModelUse{makeModel(fence)}, .transform = {.scale = vec3(1.1f)}, .material = first});
    scene.nodes.push_back({.shape = Quad{{-1, 0, 1.5f}, {3, 0, 0}, {0, 1.5f, 0}}, .material = first + 1});
    return scene;
}

Film layeredFilmOf(Renderer& renderer, const Scene& scene) {
    renderer.setScene(scene);
    renderer.startFrame({scene.camera, scene.settings, {.variance = true, .surface = true}});
    renderer.trace({0, 0, scene.settings.size.width, scene.settings.size.height}, scene.settings.samples);
    return renderer.readFilm();
}

}  // namespace

TEST_CASE("both schedulers give the same film, rays and ray trees") {
    const Scene scene = busyScene(GENERATE(Integrator::Whitted, Integrator::Path));
    ValidatedDevice device;
    const auto megakernel = makeGpuRenderer(device, {.scheduler = Scheduler::Megakernel});
    // So little room that each slot takes several pixels in turn.
    const auto wavefront = makeGpuRenderer(
        device, {.scheduler = Scheduler::Wavefront, .variant = KernelVariant{}, .maxStorageBytes = 1 << 17});
    const auto cpu = makeCpuRenderer();
    const Film film = layeredFilmOf(*wavefront, scene);
    CHECK(fractionApart(film, layeredFilmOf(*megakernel, scene)) < 0.005);
    CHECK(fractionApart(film, layeredFilmOf(*cpu, scene)) < 0.01);

    const Statistics counted = wavefront->statistics();
    CHECK(counted.scheduler == "wavefront");
    CHECK(counted.rays.eye == megakernel->statistics().rays.eye);
    CHECK(double(counted.rays.traced()) == Approx(double(megakernel->statistics().rays.traced())).epsilon(1e-3));
    CHECK(counted.laneUse.value() > megakernel->statistics().laneUse.value());
    CHECK(counted.stateBytes > 64 * counted.rays.traced());
    CHECK(megakernel->statistics().stateBytes == 0);

    for (const ivec2 pixel : {ivec2(22, 14), ivec2(10, 17), ivec2(30, 20)}) {
        const RayTree tree = wavefront->traceTree(pixel, 1);
        CHECK_FALSE(firstParting(tree, cpu->traceTree(pixel, 1)));
        vec3 sum(0);
        for (const RayRecord& ray : tree.rays) sum += ray.contribution;
        CHECK(glm::distance(sum, tree.color) < 1e-4f);
    }
}

TEST_CASE("a scene may choose the scheduler, from frame to frame") {
    Scene scene{
        .settings = {.size = {16, 16}, .samples = 2}, .materials = {Material{}}, .nodes = {{.shape = Sphere{}}}};
    scene.lights = {{.source = DirectionalLight{}}};
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.interactive = true});
    for (const Scheduler scheduler : {Scheduler::Megakernel, Scheduler::Wavefront, Scheduler::Megakernel}) {
        scene.settings.scheduler = scheduler;
        checkAlike("chosen-scheduler", pictureOf(*renderer, scene), referenceOf(scene));
        CHECK(renderer->statistics().scheduler == rowOf(kSchedulers, scheduler).key);
    }
}

TEST_CASE("every way to walk the BVH gives the wavefront's film") {
    const Scene scene = busyScene(Integrator::Whitted);
    ValidatedDevice device;
    const Film expected = layeredFilmOf(*makeCpuRenderer(), scene);
    using Bytes = KernelVariant::Bytes;
    for (const KernelVariant& variant :
         {KernelVariant{.postponesLeaves = true, .dynamicFetch = true, .bytes = Bytes::Mantissa},
          KernelVariant{
              .oneLoop = false, .alphaInTraversal = false, .fusesIntersection = true, .splitsShading = true}}) {
        INFO(variant.name());
        CHECK(fractionApart(expected, layeredFilmOf(*makeGpuRenderer(
                                                        device, {.traversal = Traversal::Compute, .variant = variant}),
                                                    scene)) < 0.01);
    }
}

TEST_CASE("a mesh that is made glass after its BLAS was built lets light through") {
    Scene scene{.camera = {.eye = {0, 3, 6}, .lookAt = vec3(0)}, .settings = {.size = {48, 32}, .samples = 1}};
    scene.materials = {Material{}, Material{}};
    scene.nodes = {{.shape = Plane{{0, -1.5f, 0}}}, {.shape = ModelUse{makeModel(lumpyBall(8, 1))}, .material = 1}};
    scene.lights = {{.source = DirectionalLight{}}};
    ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.scheduler = GENERATE(Scheduler::Megakernel, Scheduler::Wavefront)});
    renderer->setScene(scene);
    scene.materials.edit(1) = {.color = vec3(0), .classic = {.transmit = vec3(0.9f)}};
    checkAlike("stale-opacity", pictureOf(*renderer, scene), referenceOf(scene));
}

}  // namespace raywalk::test
