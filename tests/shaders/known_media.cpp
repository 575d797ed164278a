#include <cmath>

#include "shaders/known_scene_parts.h"

namespace raywalk::test {
namespace {

constexpr vec3 kScattering(0.1f, 0.2f, 0.4f);
constexpr vec3 kAbsorption(0.3f, 0.1f, 0);
constexpr vec3 kExtinction = kScattering + kAbsorption;
constexpr vec3 kOrigin(0.3f, 0.1f, 0);

Material medium(vec3 scattering, vec3 absorption = vec3(0), float g = 0) {
    return {
        .kind = MaterialKind::Medium, .scattering = scattering, .absorption = absorption, .scatteringAnisotropy = g};
}

float henyeyGreenstein(float g, float cosine) {
    return (1 - g * g) / (4 * kPi * std::pow(1 + g * g - 2 * g * cosine, 1.5f));
}

Scene& start(std::vector<KnownScene>& all, const char* name, Integrator integrator, vec3 expected, float sky) {
    all.push_back(named(name, integrator));
    all.back().probes = {{kOrigin, kAhead, expected}};
    Scene& scene = all.back().scene;
    scene.sky.color = vec3(sky);
    scene.settings.samples = kNoisySamples;
    return scene;
}

void addAbsorbers(std::vector<KnownScene>& all, Integrator integrator) {
    const auto after = [&](const char* name, float length) -> Scene& {
        Scene& scene = start(all, name, integrator, glm::exp(-kAbsorption * length), 1);
        scene.settings.samples = 1;
        return scene;
    };
    const Material smoke = medium(vec3(0), kAbsorption);
    Scene& stacked = after("a medium's boundaries do not count towards the depth", 1.5f);
    stacked.settings.depth = 1;
    for (const float near : {1.0f, 2.0f, 2.5f}) add(stacked, slab(near, near + 0.5f), smoke);
    add(after("an eye starts in its medium", 3), slab(-1, 3), smoke);
    Scene& overlap = after("media that overlap add up", 4);
    add(overlap, slab(1, 3), smoke);
    add(overlap, slab(2, 3), medium(vec3(0), 2.0f * kAbsorption));

    Material air = pbr({.roughness = 0, .transmission = 1});
    air.ior = 1;
    Scene& displaced = after("glass displaces a medium", 2);
    add(displaced, slab(1, 4), smoke);
    add(displaced, Sphere{kOrigin + 2.0f * kAhead, 0.5f}, air);
    Scene& touching = after("media touch glass and each other", 2);
    add(touching, slab(1, 1.5f), smoke);
    add(touching, slab(1.5f, 2), smoke);
    add(touching, slab(2, 3), air);
    add(touching, slab(3, 4), smoke);
    Scene& held = after("glass holds a medium", 1);
    add(held, slab(1, 4), air);
    add(held, Sphere{kOrigin + 2.0f * kAhead, 0.5f}, smoke);

    // Rounding puts the floor before the boundary for some of the probes, and behind it for others.
    Scene& lit = after("a lamp in a medium lights a floor that lies in its boundary", 0);
    lit.sky.color = vec3(0);
    lit.settings.depth = 1;
    lit.lights = {{.intensity = 4 * kPi, .position = {0, 2, 0}}};
    add(lit, Quad{{-3.3f, 0, 2.9f}, {7.1f, 0, 0}, {0, 0, -6.7f}}, matte(1));
    add(lit, Box{{-5, 0, -4}, {6, 3, 7}}, smoke);
    all.back().probes.clear();
    for (const float degrees : {0.0f, 13.0f, 29.0f, 47.0f, 61.0f}) {
        all.back().probes.push_back(slanted(degrees, 0));
        all.back().probes.back().expected = glm::exp(-2.5f * kAbsorption);
    }
}

void addSingleScattering(std::vector<KnownScene>& all, Integrator integrator) {
    constexpr float kG = 0.4f;
    // Every point of the ray is lit through the rest of the slab, so all are dimmed alike.
    const vec3 forward = kScattering * 2.0f * glm::exp(-2.0f * kExtinction) * henyeyGreenstein(kG, 1) * kPi;
    Scene& sunlit = start(all, "a slab scatters the sun forward", integrator, forward, 0);
    sunlit.settings.depth = 1;
    sunlit.lights = {sun(-kAhead)};
    add(sunlit, slab(1, 3), medium(kScattering, kAbsorption, kG));

    const vec3 back =
        kScattering * (1.0f - glm::exp(-2.0f * kExtinction)) / (2.0f * kExtinction) * henyeyGreenstein(kG, -1) * kPi;
    Scene& split = start(all, "two slabs scatter the sun back as one does", integrator, 10.0f * back, 0);
    split.settings.depth = 1;
    split.lights = {sun(kAhead)};
    split.lights.edit(0).intensity *= 10;
    add(split, slab(1, 1.25f), medium(kScattering, kAbsorption, kG));
    add(split, slab(2, 2.75f), medium(kScattering, kAbsorption, kG));

    // By the midpoint rule. The ray passes so near the lamp that only equiangular sampling meets the limit on noise.
    const vec3 lamp = kOrigin + vec3(0, 0.02f, -2);
    glm::dvec3 halo(0);
    constexpr int kSteps = 4000;
    for (int step = 0; step < kSteps; ++step) {
        const float along = 4 * (float(step) + 0.5f) / kSteps;
        const vec3 toLamp = lamp - (kOrigin + along * kAhead);
        const float distance = glm::length(toLamp);
        halo += kScattering * glm::exp(-kExtinction * (along + distance)) *
                (henyeyGreenstein(kG, glm::dot(kAhead, toLamp) / distance) / (distance * distance) * 4 / kSteps);
    }
    Scene& inside = start(all, "a lamp in fog has a halo", integrator, halo, 0);
    inside.settings.depth = 1;
    inside.lights = {{.intensity = 1, .position = lamp}};
    add(inside, slab(-1, 4), medium(kScattering, kAbsorption, kG));
}

void addFurnaces(std::vector<KnownScene>& all) {
    const Sphere ball{kOrigin + vec3(0.3f, 0, -3), 1};
    add(start(all, "coloured smoke vanishes in a furnace", Integrator::Path, vec3(1), 1), ball,
        medium({1, 2, 3}, vec3(0), 0.6f));
    all.back().scene.settings.samples = 128;
    Material milk = pbr({.roughness = 0, .transmission = 1});
    milk.ior = 1.33f;
    milk.scattering = vec3(2);
    milk.scatteringAnisotropy = -0.3f;
    add(start(all, "milk vanishes in a furnace", Integrator::Path, vec3(1), 1), ball, milk);

    // Here the light comes from a wall all around, which light samples and scattered rays share.
    Scene& walled = start(all, "smoke vanishes between glowing walls", Integrator::Path, vec3(1), 0);
    add(walled, ball, medium(vec3(1), vec3(0), 0.3f));
    add(walled, Sphere{vec3(0), 9}, emitting(vec3(1)));
}

// Each face passes 96 %, and the light inside is dimmed by the square of the index.
KnownScene sunlitJuice() {
    KnownScene known = named("the sun lights what scatters inside glass", Integrator::Path);
    Material juice = pbr({.roughness = 0, .transmission = 1});
    juice.scattering = vec3(0.5f);
    known.scene.sky.color = vec3(0);
    known.scene.lights = {sun(kAhead)};
    known.scene.lights.edit(0).intensity *= 10;
    known.scene.settings.depth = 2;
    add(known.scene, slab(1, 3), juice);
    known.probes = {{kOrigin, kAhead, vec3(10 * 0.96f * 0.96f / 2.25f * (1 - std::exp(-2.0f)) / 8)}};
    return known;
}

}  // namespace

std::vector<KnownScene> mediaScenes() {
    std::vector<KnownScene> all;
    for (const Integrator integrator : {Integrator::Whitted, Integrator::Path}) {
        addAbsorbers(all, integrator);
        addSingleScattering(all, integrator);
    }
    addFurnaces(all);
    all.push_back(sunlitJuice());
    return all;
}

Scene sceneWithEveryMedium(Integrator integrator) {
    Scene scene = sunlitJuice().scene;
    scene.settings.integrator = integrator;
    scene.settings.size = {1, 1};
    add(scene, Sphere{vec3(0), 9}, emitting(vec3(1)));
    add(scene, Sphere{}, scene.materials[0]);
    for (const float near : {4.0f, 5.0f, 6.0f}) add(scene, slab(near, near + 1), medium(kScattering));
    return scene;
}

}  // namespace raywalk::test
