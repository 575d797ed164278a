#pragma once

#include <string>

#include "engine/render.h"
#include "gpu/gpu_renderer.h"
#include "image/compare.h"

namespace raywalk::test {

// From scenes/, made small enough for a software driver.
[[nodiscard]] Scene shippedScene(const std::filesystem::path& name);

// Through the engine. Any warning fails the test.
[[nodiscard]] RenderedFrame frameOf(Renderer& renderer, const Scene& scene);
[[nodiscard]] Image8 pictureOf(Renderer& renderer, const Scene& scene);
[[nodiscard]] Image8 referenceOf(const Scene& scene);

// The back ends draw the same random numbers, so they part only where rounding puts a ray across an edge.
[[nodiscard]] bool areAlike(const ImageDiff& diff);

// Fails the test unless the pictures are alike, and then writes them with a heat map to the build folder.
void checkAlike(const std::string& name, const Image8& picture, const Image8& reference);

}  // namespace raywalk::test
