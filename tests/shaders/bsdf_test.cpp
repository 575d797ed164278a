// The pbr material's lobes, against their pdfs and against energies known on paper.
#include <random>

#include "shaders/chi_square.h"
#include "shaders/known_scenes.h"
#include "shaders/packed_path_kernel.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

shader::Kernel::Bsdf bsdfOf(PackedPathKernel& kernel, vec3 wo, vec2 iors) {
    shader::Surface surface{.geometricNormal = {0, 0, 1},
                            .normal = {0, 0, 1},
                            .tangent = {1, 0, 0},
                            .bitangent = {0, 1, 0},
                            .vertexColor = vec4(1)};
    const shader::Ray ray{.direction = -wo};
    const shader::MaterialRecord& material = kernel->materialAt(0);
    return kernel->makeBsdf(material, kernel->shadeHit(material, surface, ray, 1, {}), -wo, iors, true);
}

vec3 directionAt(float cosine) {
    return {std::sqrt(1 - cosine * cosine), 0, cosine};
}

vec3 albedoOf(PackedPathKernel& kernel, float cosine) {
    constexpr std::uint32_t kSamples = 4096;
    const shader::Kernel::Bsdf bsdf = bsdfOf(kernel, directionAt(cosine), {1, 1.5f});
    vec3 sum(0);
    for (std::uint32_t sample = 0; sample < kSamples; ++sample) {
        const shader::Sampler rng = shader::samplerFor(0, {0, 0}, sample);
        sum += kernel->sampleBsdf(bsdf, shader::get2D(rng, 0, 1), shader::get2D(rng, 0, 2), vec3(0)).weight;
    }
    return sum / float(kSamples);
}

// With `leaning`, a map tilts the base's normal by 45 degrees.
Scene ballOf(const PbrSurface& surface, bool leaning = false, vec3 color = vec3(0.8f)) {
    Material material{.kind = MaterialKind::Pbr, .color = color, .pbr = surface};
    const TextureImage tilt{.ldr = Image8({1, 1}, Rgba8{182, 200, 218, 255})};
    if (leaning) material.maps = {{MapRole::Normal, std::make_shared<const TextureImage>(tilt)}};
    Scene scene;
    add(scene, Sphere{}, material);
    return scene;
}

}  // namespace

TEST_CASE("each lobe of the pbr material is sampled with its pdf") {
    struct Case {
        const char* name;
        PbrSurface surface;
        vec2 iors{1, 1.5f};
        bool leaning = false;
    };
    const Case cases[] = {
        {"matte", {.specular = 0}},
        {"plastic", {.roughness = 0.4f}},
        {"metal", {.metallic = 1, .roughness = 0.6f}},
        {"entering glass", {.roughness = 0.7f, .transmission = 1}},
        {"leaving glass", {.roughness = 0.7f, .transmission = 1}, {1.5f, 1}},
        {"thin glass", {.roughness = 0.5f, .transmission = 1, .thinWalled = true}},
        {"sheen", {.specular = 0, .sheenColor = vec3(1), .sheenRoughness = 0.8f}},
        {"anisotropy", {.metallic = 1, .roughness = 0.4f, .anisotropy = 0.7f, .anisotropyDegrees = 30}},
        {"iridescence", {.roughness = 0.5f, .iridescence = 1, .iridescenceIor = 2}},
        {"iridescent glass", {.roughness = 0.7f, .transmission = 1, .iridescence = 1, .iridescenceIor = 2}},
        {"tinted glass", {.roughness = 0.7f, .transmission = 1, .specular = 0.8f, .specularColor = {9, 1, 0}}},
        {"diffuse transmission", {.diffuseTransmission = 0.6f}},
        {"a flat coat on a leaning base",
         {.metallic = 0.5f, .clearcoat = 1, .clearcoatRoughness = 0.5f},
         {1, 1.5f},
         true},
        {"leaning glass", {.roughness = 0.7f, .transmission = 1}, {1, 1.5f}, true},
        {"every lobe",
         {.metallic = 0.3f, .roughness = 0.8f, .transmission = 0.5f, .clearcoat = 1, .clearcoatRoughness = 0.4f}},
    };
    for (const auto& [name, surface, iors, leaning] : cases) {
        PackedPathKernel kernel(ballOf(surface, leaning));
        for (const float cosine : {0.95f, 0.3f}) {
            INFO(name << " at a cosine of " << cosine);
            const shader::Kernel::Bsdf bsdf = bsdfOf(kernel, directionAt(cosine), iors);
            checkSampler(
                [&](vec2 lobe, vec2 u) {
                    const auto sample = kernel->sampleBsdf(bsdf, lobe, u, vec3(0));
                    return sample.weight == vec3(0) ? std::nullopt : std::optional(sample.wi);
                },
                [&](vec3 wi) {
                    const bool reflects = glm::dot(wi, bsdf.horizon) > 0;
                    return kernel->evaluateBsdf(bsdf, wi, reflects).w +
                           kernel->evaluateBsdf(bsdf, glm::reflect(wi, bsdf.horizon), reflects).w;
                });
        }
    }
}

TEST_CASE("sheen in a white furnace returns what the extension's layering leaves") {
    constexpr int kSteps = 96;
    for (const float roughness : {0.3f, 1.0f}) {
        const float alpha = roughness * roughness;
        const auto sheenAlbedo = [&](float cosine) {
            float sum = 0;
            for (int cell = 0; cell < kSteps * kSteps; ++cell) {
                const auto [row, column] = std::div(cell, kSteps);
                const float height = (float(row) + 0.5f) / kSteps;
                const vec3 wi(std::sqrt(1 - height * height) * shader::unitCircle((float(column) + 0.5f) / kSteps),
                              height);
                const float masking = 1 + shader::charlieLambda(cosine, alpha) + shader::charlieLambda(height, alpha);
                sum += shader::charlieD(glm::normalize(wi + directionAt(cosine)), alpha) / (4 * cosine * masking);
            }
            return sum * 2 * kPi / (kSteps * kSteps);
        };
        PackedPathKernel kernel(
            ballOf({.specular = 0, .sheenColor = vec3(1), .sheenRoughness = roughness}, false, vec3(1)));
        for (const float cosine : {0.9f, 0.3f}) {
            const float fibres = sheenAlbedo(cosine);
            float expected = fibres;
            for (int step = 0; step < 32; ++step) {
                const float height = (float(step) + 0.5f) / 32;
                expected += (1 - std::max(fibres, sheenAlbedo(height))) * height / 16;
            }
            CAPTURE(roughness, cosine);
            CHECK(albedoOf(kernel, cosine).x == Approx(expected).margin(0.005));
        }
    }
}

TEST_CASE("no pbr material returns more light than it gets") {
    std::mt19937 bits(1);
    // A quarter each are 0 and 1.
    const auto fraction = [&] { return shader::saturate(2 * shader::fractionOf(bits()) - 0.5f); };
    const auto color = [&] { return vec3{fraction(), fraction(), fraction()}; };
    for (int trial = 0; trial < 200; ++trial) {
        const PbrSurface surface{.metallic = fraction(),
                                 .roughness = fraction(),
                                 .transmission = fraction(),
                                 .thinWalled = trial % 3 == 0,
                                 .specular = fraction(),
                                 .specularColor = color() * std::pow(1e-3f, 12 * fraction() - 1),
                                 .clearcoat = fraction(),
                                 .clearcoatRoughness = fraction(),
                                 .sheenColor = color(),
                                 .sheenRoughness = fraction(),
                                 .anisotropy = fraction(),
                                 .anisotropyDegrees = 180 * fraction(),
                                 .iridescence = fraction(),
                                 .iridescenceIor = 1 + fraction(),
                                 .iridescenceNanometres = 900 * fraction(),
                                 .diffuseTransmission = fraction()};
        PackedPathKernel kernel(ballOf(surface, trial % 4 == 0, vec3(trial % 5 == 0 ? 0 : 1)));
        CAPTURE(trial);
        CHECK(shader::maxComponent(albedoOf(kernel, 0.05f + 0.95f * fraction())) <
              1.02f);  // The tables' interpolation, and noise.
    }
}

TEST_CASE("a film's colours are those of its interference") {
    PackedPathKernel kernel(ballOf({}));
    // A quarter of 550 nm, at the root of the base's index, is an anti-reflection coating, and leaves a purple tint.
    const float ior = std::sqrt(1.5f);
    const vec3 coated = kernel->thinFilmFresnel(1, ior, 550 / (4 * ior), vec3(0.04f));
    CHECK(shader::luminance(coated) < 0.002f);
    CHECK(coated.b > coated.g);
    // Half a wave makes the film absent for green.
    CHECK(shader::luminance(kernel->thinFilmFresnel(1, ior, 550 / (2 * ior), vec3(0.04f))) ==
          Approx(0.04).margin(0.003));
}

TEST_CASE("GGX has the peak known on paper") {
    // Head on, D = 1 / (pi alpha^2), nothing is masked, and the BSDF is F D / 4. So smooth a lobe loses no energy.
    PackedPathKernel kernel(ballOf({.metallic = 1, .roughness = 0.1f}));
    const vec3 up(0, 0, 1);
    CHECK(kernel->evaluateBsdf(bsdfOf(kernel, up, {1, 1.5f}), up, true).x ==
          Approx(0.8 / (4 * kPi * 1e-4)).epsilon(1e-3));
}

}  // namespace raywalk::test
