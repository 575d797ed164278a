// Both back ends against answers known on paper.
#include "cpu/cpu_renderer.h"
#include "gpu/gpu_renderer.h"
#include "shaders/known_scenes.h"
#include "shaders/mixed_scene.h"
#include "support/vulkan.h"

namespace raywalk {
namespace {

// Checks every probe, to within the scene's bias and five standard errors of the measurement.
void checkKnownLight(Renderer& renderer, const test::KnownScene& known, AovSet aovs = {}) {
    constexpr int kSide = 8;
    constexpr float kPixels = kSide * kSide;
    constexpr float kMaxNoise = 0.015f;  // Of the expected light; more would let a real error through.
    renderer.setScene(known.scene);
    const std::uint64_t badBefore = renderer.statistics().badSamples;
    for (const test::Probe& probe : known.probes) {
        FrameParams params{.settings = known.scene.settings, .aovs = aovs};
        params.settings.size = {kSide, kSide};
        params.camera = known.scene.camera;
        params.camera.eye = probe.origin;
        params.camera.lookAt = probe.origin + probe.direction;
        renderer.startFrame(params);
        renderer.trace({0, 0, kSide, kSide}, params.settings.samples);
        const Film film = renderer.readFilm();
        vec3 mean(0);
        vec3 variance(0);
        for (const vec4 pixel : film.color.pixels) mean += vec3(pixel) / kPixels;
        for (const vec4 pixel : film.color.pixels) variance += (vec3(pixel) - mean) * (vec3(pixel) - mean);
        const vec3 standardError = glm::sqrt(variance / (kPixels * (kPixels - 1)));
        for (int channel = 0; channel < 3; ++channel) {
            INFO(known.name << ", probe " << &probe - known.probes.data() << ", channel " << channel);
            CHECK(mean[channel] == Approx(probe.expected[channel]).margin(known.bias + 5 * standardError[channel]));
            CHECK(standardError[channel] <= kMaxNoise * std::max(probe.expected[channel], 0.1f));
        }
    }
    INFO(known.name);
    CHECK(renderer.statistics().badSamples == badBefore);
}

void checkOnCpu(const std::vector<test::KnownScene>& scenes) {
    const auto renderer = makeCpuRenderer();
    for (const test::KnownScene& known : scenes) {
        checkKnownLight(*renderer, known);
        // For the filters, paths split at mirrors and glass.
        if (known.scene.settings.integrator == Integrator::Path) checkKnownLight(*renderer, known, {.points = true});
    }
}

// A shader for each scene would take minutes to compile, so all share that of a scene with every feature.
void checkOnVulkan(Integrator integrator, Scheduler scheduler) {
    test::ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.scheduler = scheduler, .interactive = true});
    const Scene mixed = test::mixedScene(integrator);
    renderer->setScene(mixed);
    renderer->startFrame({mixed.camera, mixed.settings});
    renderer->trace({0, 0, 1, 1}, 1);
    for (const auto& scenes : {test::litScenes(), test::opticalScenes(), test::emissiveScenes(), test::furnaceScenes(),
                               test::layeredScenes(), test::surfaceScenes(), test::sampledScenes(), test::glassScenes(),
                               test::shadingScenes(), test::causticScenes()}) {
        for (const test::KnownScene& known : scenes) {
            if (known.scene.settings.integrator == integrator) checkKnownLight(*renderer, known);
        }
    }
}

// Media are no part of that shader, and get a small one of their own.
void checkMediaOnVulkan(Integrator integrator, Scheduler scheduler) {
    test::ValidatedDevice device;
    const auto renderer = makeGpuRenderer(device, {.scheduler = scheduler, .interactive = true});
    const Scene all = test::sceneWithEveryMedium(integrator);
    renderer->setScene(all);
    renderer->startFrame({all.camera, all.settings});
    renderer->trace({0, 0, 1, 1}, 1);
    for (const test::KnownScene& known : test::mediaScenes()) {
        if (known.scene.settings.integrator == integrator) checkKnownLight(*renderer, known);
    }
}

}  // namespace

TEST_CASE("lights, highlights, shadows and fog give the light known on paper") {
    checkOnCpu(test::litScenes());
}

TEST_CASE("glass and mirrors follow Snell, Fresnel and Beer") {
    checkOnCpu(test::opticalScenes());
}

TEST_CASE("area lights give their form factors") {
    checkOnCpu(test::emissiveScenes());
}

TEST_CASE("coats, films and sheets return the light known on paper") {
    checkOnCpu(test::layeredScenes());
}

TEST_CASE("rays find what touches glass or a cut-out, and start where the eye is") {
    checkOnCpu(test::surfaceScenes());
}

TEST_CASE("many lights, panes, a sky's sun and ambient occlusion give their known light") {
    checkOnCpu(test::sampledScenes());
}

TEST_CASE("glass that overlaps, touches, is stacked or stands in fog gives the light known on paper") {
    checkOnCpu(test::glassScenes());
}

TEST_CASE("ambient light, daylight, patterns, leaning normals and one-sided lamps give their known light") {
    checkOnCpu(test::shadingScenes());
}

TEST_CASE("materials that absorb nothing vanish in a white furnace") {
    checkOnCpu(test::furnaceScenes());
}

TEST_CASE("caustics of every kind of light are those known on paper") {
    checkOnCpu(test::causticScenes());
}

TEST_CASE("media absorb and scatter the light known on paper") {
    checkOnCpu(test::mediaScenes());
}

TEST_CASE("the shaders give the light of media known on paper", "[vulkan]") {
    for (const Integrator integrator : {Integrator::Whitted, Integrator::Path}) {
        for (const Scheduler scheduler : {Scheduler::Megakernel, Scheduler::Wavefront})
            checkMediaOnVulkan(integrator, scheduler);
    }
}

TEST_CASE("the Whitted shader gives all the answers known on paper", "[vulkan]") {
    checkOnVulkan(Integrator::Whitted, Scheduler::Megakernel);
}

TEST_CASE("the path shader gives all the answers known on paper", "[vulkan]") {
    checkOnVulkan(Integrator::Path, Scheduler::Megakernel);
}

TEST_CASE("the Whitted wavefront gives all the answers known on paper", "[vulkan]") {
    checkOnVulkan(Integrator::Whitted, Scheduler::Wavefront);
}

TEST_CASE("the path wavefront gives all the answers known on paper", "[vulkan]") {
    checkOnVulkan(Integrator::Path, Scheduler::Wavefront);
}

}  // namespace raywalk
