// What media and caustics promise besides the light known on paper.
#include <algorithm>
#include <vector>

#include "cpu/cpu_renderer.h"
#include "pack/kernel/integrators.h"
#include "shaders/chi_square.h"
#include "shaders/known_scene_parts.h"
#include "support/catch.h"
#include "support/films.h"

namespace raywalk::test {
namespace {

Scene ballUnderLamp() {
    Scene scene{.camera = {.eye = {0, 3, 3}, .lookAt = {0.4f, 0.4f, 0}, .fovDegrees = 30},
                .settings = {.size = {16, 12}, .integrator = Integrator::Path, .samples = 20}};
    scene.sky.color = vec3(0);
    scene.lights = {{.intensity = 14, .position = {-2.5f, 4, 0}}};
    add(scene, Plane{}, matte(0.7f));
    add(scene, Sphere{{0, 1, 0}, 0.5f}, pbr({.roughness = 0, .transmission = 1}));
    return scene;
}

Scene denseBall(float scattering) {
    Scene scene{.camera = {.eye = {0, 0, 3}, .lookAt = vec3(0), .fovDegrees = 20},
                .settings = {.size = {4, 4}, .integrator = Integrator::Path, .samples = 16}};
    scene.sky.color = vec3(1);
    add(scene, Sphere{vec3(0), 1}, {.kind = MaterialKind::Medium, .scattering = vec3(scattering)});
    return scene;
}

float brightestOf(const Film& film) {
    return std::ranges::max(film.color.pixels, {}, [](vec4 pixel) { return pixel.g; }).g;
}

}  // namespace

TEST_CASE("the phase function is sampled with its pdf, and g is its mean cosine") {
    const vec3 direction = glm::normalize(vec3(1, 2, -2));
    for (const float g : {-0.7f, 0.0f, 1e-4f, 0.3f, 0.8f}) {
        INFO("g " << g);
        checkSampler([&](vec2, vec2 u) { return shader::samplePhase(g, direction, u); },
                     [&](vec3 wi) { return shader::phaseFunction(g, glm::dot(direction, wi)); });
        float sum = 0;
        for (int step = 0; step < 1000; ++step)
            sum += glm::dot(direction, shader::samplePhase(g, direction, {(float(step) + 0.5f) / 1000, 0.3f}));
        CHECK(sum / 1000 == Approx(g).margin(1e-3));
    }
}

TEST_CASE("the densest medium ends every path within its limit") {
    for (const float scattering : {1e3f, 1e30f}) {
        const auto renderer = makeCpuRenderer();
        const Film film = filmOf(*renderer, denseBall(scattering));
        CHECK(renderer->statistics().badSamples == 0);
        CHECK(renderer->statistics().rays.diffuse <= 256 * shader::PathKernel::kMaxScatterings);
        CHECK(brightestOf(film) > 0.5f);
    }
}

TEST_CASE("a ray tree shows where a medium scatters") {
    const Scene scene = denseBall(20);
    const auto renderer = makeCpuRenderer();
    renderer->setScene(scene);
    renderer->startFrame({scene.camera, scene.settings});
    for (int sample = 0; sample < 8; ++sample) {
        const RayTree tree = renderer->traceTree({2, 2}, sample);
        REQUIRE(tree.rays.size() > 1);
        for (std::size_t index = 1; index < tree.rays.size(); ++index) {
            const RayRecord& parent = tree.rays[index - 1];
            REQUIRE(tree.rays[index].parent == int(index) - 1);
            REQUIRE(parent.scatteredAt);
            CHECK(glm::distance(tree.rays[index].origin, parent.origin + *parent.scatteredAt * parent.direction) <
                  1e-5f);
        }
    }
}

TEST_CASE("a caustic is the same in whatever order its pixels and samples are traced") {
    const Scene scene = ballUnderLamp();
    const Film whole = filmOf(*makeCpuRenderer(), scene);

    const auto first = makeCpuRenderer();
    first->setScene(scene);
    first->startFrame({scene.camera, scene.settings});
    first->trace({0, 0, 16, 7}, 20);
    first->trace({0, 7, 16, 5}, 5);
    const auto resumed = makeCpuRenderer();
    resumed->setScene(scene);
    resumed->startFrame({scene.camera, scene.settings});
    resumed->writeFilm(first->readFilm());
    for (int sample = 5; sample < 20; ++sample) resumed->trace({0, 7, 16, 5}, 1);
    CHECK(resumed->readFilm().color.pixels == whole.color.pixels);
}

TEST_CASE("a caustic follows its lamp in a moving frame, and can be turned off") {
    Scene scene = ballUnderLamp();
    scene.camera.lookAt.x = 0;
    scene.camera.fovDegrees = 45;
    const auto renderer = makeCpuRenderer();
    for (const float side : {-1.0f, 1.0f}) {
        scene.lights.edit(0).position.x = 2.5f * side;
        renderer->setScene(scene);
        renderer->startFrame({scene.camera, scene.settings, {}, Purpose::Moving, 7});
        renderer->trace({0, 0, 16, 12}, 1);
        const std::vector<vec4> pixels = renderer->readFilm().color.pixels;
        const auto brightest = std::ranges::max_element(pixels, {}, [](vec4 pixel) { return pixel.g; });
        CHECK(side * (float((brightest - pixels.begin()) % 16) - 7.5f) < -1);
    }
    scene = ballUnderLamp();
    scene.settings.size = {48, 36};
    const float focused = brightestOf(filmOf(*renderer, scene));
    scene.settings.caustics = false;
    CHECK(brightestOf(filmOf(*renderer, scene)) < focused / 1.5f);
}

}  // namespace raywalk::test
