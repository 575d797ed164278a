#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

// Small scenes whose light is known on paper.
namespace raywalk::test {

// A ray, and the light that it must bring back.
struct Probe {
    vec3 origin;
    vec3 direction;
    vec3 expected;
};

struct KnownScene {
    std::string name;
    Scene scene;
    std::vector<Probe> probes;
    float bias = 1e-3f;  // The error that is allowed besides noise.
};

// Lights, highlights, shadows and fog.
[[nodiscard]] std::vector<KnownScene> litScenes();
// Snell, Fresnel, Beer and mirrors.
[[nodiscard]] std::vector<KnownScene> opticalScenes();
// Area lights and skies.
[[nodiscard]] std::vector<KnownScene> emissiveScenes();
// Coats, films, fibres and dispersion.
[[nodiscard]] std::vector<KnownScene> layeredScenes();
// Surfaces that touch, layers of alpha, smooth meshes, and where the eye is.
[[nodiscard]] std::vector<KnownScene> surfaceScenes();
// Many lights, panes, a sun in the sky, and ambient occlusion.
[[nodiscard]] std::vector<KnownScene> sampledScenes();
// Glass that overlaps or touches other things, many panes, and glass in fog.
[[nodiscard]] std::vector<KnownScene> glassScenes();
// Ambient light, daylight, solid textures, leaning normals and one-sided lamps.
[[nodiscard]] std::vector<KnownScene> shadingScenes();
// Each material that absorbs nothing, under a white sky.
[[nodiscard]] std::vector<KnownScene> furnaceScenes();
// Lenses, mirrors, pools and panes, under every kind of light.
[[nodiscard]] std::vector<KnownScene> causticScenes();
// Absorption, single scattering and furnaces in media.
[[nodiscard]] std::vector<KnownScene> mediaScenes();
// It has every feature that those use.
[[nodiscard]] Scene sceneWithEveryMedium(Integrator integrator);

// Adds the shape with a material of its own.
void add(Scene& scene, Shape shape, const Material& material, const Transform& transform = {});

[[nodiscard]] Material matte(float albedo);

}  // namespace raywalk::test
