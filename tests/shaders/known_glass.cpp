#include <fmt/core.h>

#include "shaders/known_scene_parts.h"

namespace raywalk::test {
namespace {

constexpr vec3 kRed(1, 0.5f, 0.25f);

// With an index of 1 it neither bends nor reflects, so only its absorption shows.
Material tintedAir(vec3 attenuation) {
    Material air = pbr({.roughness = 0, .transmission = 1});
    air.ior = 1;
    air.attenuationColor = attenuation;
    return air;
}

vec3 afterLength(vec3 attenuation, float length) {
    return glm::pow(attenuation, vec3(length));
}

Shape meshOf(const Box& box) {
    Mesh mesh;
    for (int bits = 0; bits < 8; ++bits)
        mesh.positions.push_back(glm::mix(box.lower, box.upper, glm::bvec3(bits & 1, bits & 2, bits & 4)));
    mesh.triangles = {{4, 5, 7}, {4, 7, 6}, {1, 0, 2}, {1, 2, 3}, {5, 1, 3}, {5, 3, 7},
                      {0, 4, 6}, {0, 6, 2}, {6, 7, 3}, {6, 3, 2}, {0, 1, 5}, {0, 5, 4}};
    return ModelUse{makeModel(std::move(mesh))};
}

// Through the slabs from both sides and at several angles, so that rounding favours each face in turn.
std::vector<Probe> throughSlabs(vec3 tint, vec3 attenuation) {
    std::vector<Probe> probes;
    for (const float degrees : {0.0f, 11.0f, 23.0f, 37.0f}) {
        const vec3 direction = tilted(kAhead, {0.6f, 0.8f, 0}, degrees);
        const vec3 expected = tint * afterLength(attenuation, -1 / direction.z);
        probes.push_back({{0.3f, 0.1f, 0}, direction, expected});
        probes.push_back({{0.3f, 0.1f, -6}, -direction, expected});
    }
    return probes;
}

void addOverlapScenes(std::vector<KnownScene>& all, Integrator integrator, bool meshes) {
    const auto body = [&](const Box& box) { return meshes ? meshOf(box) : Shape(box); };
    const auto start = [&](const std::string& name) -> Scene& {
        all.push_back(named(name + (meshes ? ", as meshes" : ""), integrator));
        all.back().scene.sky.color = vec3(1);
        return all.back().scene;
    };
    for (const int priority : {0, 1}) {
        Scene& scene = start(priority == 0 ? "the smaller body keeps an overlap" : "a priority decides an overlap");
        Material wine = tintedAir(kRed);
        wine.priority = priority;
        add(scene, body(slab(1, 1.5f)), tintedAir(vec3(1)));
        add(scene, body(slab(1.25f, 3.5f)), wine);
        all.back().probes = throughSlabs(vec3(1), afterLength(kRed, priority == 0 ? 2 : 2.25f));
    }
    Material green = tintedAir({0.5f, 1, 0.5f});
    green.color = {0.9f, 1, 0.8f};
    Material red = tintedAir(kRed);
    red.color = {1, 0.8f, 0.9f};
    const vec3 fourFaces = afterLength(green.color * red.color, 2);

    Scene& touching = start("glass that touches glass has both tints");
    add(touching, body({{-31, -47, -2}, {43, 29, -1}}), green);
    add(touching, body(slab(2, 3)), red);
    all.back().probes = throughSlabs(fourFaces, green.attenuationColor * kRed);

    Scene& flush = start("glass that lies flush inside glass");
    add(flush, body({{-31, -47, -2}, {43, 29, -1}}), green);
    add(flush, body(slab(1, 3)), red);
    all.back().probes = throughSlabs(fourFaces, green.attenuationColor * kRed);

    Scene& shadow = start("wine between two walls tints its shadow");
    shadow.sky.color = vec3(0);
    shadow.lights = {sun(kDown)};
    shadow.settings.depth = 1;
    add(shadow, Plane{}, matte(1));
    const auto layer = [&](float low, float high) { return body({{-3, low, -4}, {5, high, 3}}); };
    add(shadow, layer(1, 1.5f), tintedAir(vec3(1)));
    add(shadow, layer(1.25f, 3.75f), tintedAir(kRed));
    add(shadow, layer(3.5f, 4), tintedAir(vec3(1)));
    all.back().probes = {{{0.3f, 0.25f, 0.1f}, kDown, afterLength(kRed, 2)}};
}

void addBendingScenes(std::vector<KnownScene>& all) {
    const auto rise = [](float ior) { return std::tan(std::asin(std::sqrt(0.5f) / ior)); };
    const auto addSlabs = [&](const char* name, const Box& glass, const Box& water, float height) {
        all.push_back(named(name));
        addRuler(all.back().scene);
        add(all.back().scene, glass, plainGlass(1.5f));
        add(all.back().scene, water, plainGlass(1.2f));
        all.back().probes = {{vec3(0), tilted(kAhead, {0, 1, 0}, 45), vec3(0.1f * height)}};
        all.back().bias = 1e-4f;
    };
    addSlabs("water that overlaps glass", slab(1, 1.5f), slab(1.25f, 3), 2 + 0.5f * rise(1.5f) + 1.5f * rise(1.2f));
    addSlabs("water that touches glass", slab(1, 1.5f), slab(1.5f, 3), 2 + 0.5f * rise(1.5f) + 1.5f * rise(1.2f));

    // Past the critical angle, a gap of air under the glass would hide the floor.
    all.push_back(named("glass stands on its floor with no gap"));
    add(all.back().scene, Box{{-7, 0, -5}, {9, 3, 6}}, plainGlass(1.5f));
    add(all.back().scene, Plane{}, pbr({.unlit = true}, 0.5f));
    all.back().scene.camera.projection = Projection::Perspective;
    all.back().probes = {slanted(47, 0.5f), slanted(53, 0.5f), slanted(61, 0.5f), slanted(70, 0.5f)};
}

// Each pane has two faces, and n faces that each reflect R pass (1 - R) / (1 + (n - 1) R) in all.
KnownScene manyPanes(Integrator integrator) {
    KnownScene known = named("eight panes need no depth to be given", integrator);
    known.scene.settings.depth.reset();
    known.scene.settings.minWeight = 1e-5f;
    for (int pane = 0; pane < 8; ++pane) {
        const float near = 1 + 0.25f * float(pane);
        add(known.scene, slab(near, near + 0.1f),
            integrator == Integrator::Path ? pbr({.roughness = 0, .transmission = 1}) : plainGlass(1.5f));
    }
    add(known.scene, Plane{{0, 0, -4}, {0, 0, 1}}, pbr({.unlit = true}));
    known.probes = {{{0.3f, 0.1f, 0}, kAhead, vec3(integrator == Integrator::Path ? 0.96f / (1 + 15 * 0.04f) : 1)}};
    known.bias = 0.02f;  // Light that is reflected over and over needs more than 40 rays.
    return known;
}

void addFogScenes(std::vector<KnownScene>& all, Integrator integrator) {
    const auto start = [&](const char* name, vec3 expected) -> Scene& {
        all.push_back(named(name, integrator));
        all.back().probes = {{{0.3f, 0.1f, 0}, kAhead, expected}};
        all.back().scene.fog = Fog{.color = vec3(0.3f), .farDistance = 10};
        return all.back().scene;
    };
    for (const bool coversReflections : {false, true}) {
        Scene& scene = start("glass vanishes in fog of the sky's colour", vec3(0.3f));
        scene.sky.color = vec3(0.3f);
        scene.fog->coversReflections = coversReflections;
        add(scene, slab(4, 5), pbr({.roughness = 0, .transmission = 1}));
    }
    Scene& pane = start("a wall behind a pane is in as much fog as in the open", vec3(0.4f + 0.6f * 0.3f));
    add(pane, slab(1, 2), tintedAir(vec3(1)));
    add(pane, Plane{{0, 0, -6}, {0, 0, 1}}, pbr({.unlit = true}));

    Scene& mirror = start("a wall in a mirror is in the fog of the whole way", vec3(0.3f + 0.7f * 0.3f));
    add(mirror, Plane{{0, 0, -3}, {0, 0, 1}}, pbr({.metallic = 1, .roughness = 0}));
    add(mirror, Plane{{0, 0, 1}, {0, 0, -1}}, pbr({.unlit = true}));
}

void addInsideScenes(std::vector<KnownScene>& all, Integrator integrator) {
    const auto start = [&](const char* name) -> Scene& {
        all.push_back(named(name, integrator));
        all.back().scene.sky.color = vec3(0);
        return all.back().scene;
    };
    const auto lampOverFloor = [&](const char* name, float waterFrom, float expectedLength) {
        Scene& scene = start(name);
        scene.settings.depth = 1;
        scene.lights = {{.source = PointLight{}, .position = {0, 2, 0}}};
        add(scene, Plane{}, matte(1));
        add(scene, Box{{-3, waterFrom, -4}, {5, 3, 3}}, tintedAir(kRed));
        all.back().probes = {{{0, 0.25f, 0}, kDown, afterLength(kRed, expectedLength) / 4.0f}};
    };
    lampOverFloor("wine absorbs the light of a lamp inside it", 0.5f, 1.5f);
    lampOverFloor("wine absorbs between an eye, a floor and a lamp that are all inside it", -1, 2.25f);

    // The picture is wider than the body, so its rays start in different media.
    Scene& leaving = start("a parallel eye ray starts inside glass");
    leaving.sky.color = vec3(1);
    leaving.camera.parallelExtent = 1;
    leaving.settings.samples = 1;  // Through the pixels' centres, which are all inside.
    add(leaving, Box{{-0.45f, -0.45f, -2}, {0.45f, 0.45f, 1}}, tintedAir(kRed));
    all.back().probes = {{vec3(0), kAhead, afterLength(kRed, 2)}};
}

// The black decal covers that fraction of a face of the glass, whichever of the two a ray finds first.
KnownScene decalOnGlass(Integrator integrator, AlphaMode mode, float opacity, float covered) {
    KnownScene known = named(fmt::format("a decal of opacity {} lies on glass", opacity), integrator);
    known.scene.sky.color = vec3(1);
    known.scene.settings.samples = kNoisySamples;
    Material decal = pbr({.unlit = true}, 0);
    decal.alphaMode = mode;
    decal.opacity = opacity;
    add(known.scene, slab(1, 2), tintedAir(kRed));
    add(known.scene, Quad{{-31, -47, -1}, {74, 0, 0}, {0, 76, 0}}, decal);
    known.probes = throughSlabs(vec3(1 - covered), kRed);
    return known;
}

}  // namespace

std::vector<KnownScene> glassScenes() {
    std::vector<KnownScene> all;
    addBendingScenes(all);
    for (const Integrator integrator : {Integrator::Whitted, Integrator::Path}) {
        addOverlapScenes(all, integrator, false);
        addOverlapScenes(all, integrator, true);
        all.push_back(manyPanes(integrator));
        addFogScenes(all, integrator);
        addInsideScenes(all, integrator);
        all.push_back(decalOnGlass(integrator, AlphaMode::Mask, 1, 1));
        all.push_back(decalOnGlass(integrator, AlphaMode::Mask, 0, 0));
        all.push_back(decalOnGlass(integrator, AlphaMode::Blend, 0.25f, 0.25f));
    }
    return all;
}

}  // namespace raywalk::test
