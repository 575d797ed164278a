#pragma once

#include "render/film.h"
#include "scene/scene.h"
#include "terminal/cells.h"

namespace raywalk {

// The edges of far wall cells are narrower than a character, so each is searched with several rays.
inline constexpr int kShadeColumnsPerCell = 4;

// Walls as blocks that fade with distance, floors as # x . -, and a line wherever an Edges pattern shows.
// The film needs its AOVs.
[[nodiscard]] Cells shadeCells(const Scene& scene, const Camera& camera, const Film& film, Size cells);

}  // namespace raywalk
