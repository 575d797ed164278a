#pragma once

#include "render/film_subset.h"

namespace raywalk {

using shader::CellEstimate;

// Cells are aligned in the picture, so the first of a region's may begin before its film does.
struct CellGrid {
    explicit CellGrid(const FilmLayout& layout);

    ivec2 origin{0};  // On the film.
    Size size;
};

[[nodiscard]] shader::ToneResponse toneResponseOf(const RenderSettings& settings);

// The functions below need the film's variance, and read no film back from a device.

// One for each cell of the CellGrid.
[[nodiscard]] Image<CellEstimate> estimateCells(Renderer& renderer, const RenderSettings& settings);
[[nodiscard]] Image<CellEstimate> estimateCells(const Film& film, const RenderSettings& settings);

// The pixels that adaptive sampling gives another batch: a bit for each of the film's, 32 along a row to a word.
[[nodiscard]] Image<std::uint32_t> unsettledPixels(Renderer& renderer, const RenderSettings& settings);
[[nodiscard]] Image<std::uint32_t> unsettledPixels(const Film& film, const RenderSettings& settings);

}  // namespace raywalk
