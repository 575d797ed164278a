#pragma once

#include <span>

#include "formats/loaded_scene.h"

namespace raywalk {

// A ready-made light, with the background that suits it.
struct Look {
    const char* name;
    Sky sky;
    std::optional<vec3> background;  // Otherwise the sky itself is seen.
};

// The studios, of which the first is the one that a bare model opens in, and then the skies.
[[nodiscard]] std::span<const Look> allLooks();

// Replaces the sky, at a strength that suits the scene's exposure. A transparent background stays.
void applyLook(Scene& scene, const Look& look);
[[nodiscard]] bool hasLook(const Scene& scene, const Look& look);

// STL states neither its axes nor its unit. This takes them as every slicer does: z is up, and lengths are millimetres.
void standPrintUp(LoadedScene& loaded);

// The floor, the tone map and the occlusion of the studio.
void stageInStudio(RenderSettings& settings);

// As frameScene(), but by the meshes' vertices and not by their box, and towards a long model's side. A turntable from
// there keeps the whole model in the picture.
void frameClosely(Scene& scene);

}  // namespace raywalk
