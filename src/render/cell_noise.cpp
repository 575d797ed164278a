#include "render/cell_noise.h"

#include "render/film_view.h"
#include "render/resident_film.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace shader {
namespace {

struct FilmNoise : FilmView {
    using FilmView::FilmView;

#include "film/noise.h"
};

}  // namespace
}  // namespace shader

CellGrid::CellGrid(const FilmLayout& layout) {
    if (layout.tiling().shardCount == 1) origin = -ivec2(layout.tiling().corner) % kCellSide;
    size = {groupsFor(layout.size().width - origin.x, kCellSide),
            groupsFor(layout.size().height - origin.y, kCellSide)};
}

shader::ToneResponse toneResponseOf(const RenderSettings& settings) {
    return {.gain = exposureGain(settings),
            .compression = settings.toneMap == ToneMap::None ? 0.0f : 1.0f,
            .encoding = settings.transfer == Transfer::Srgb ? 1.0f : 0.0f};
}

Image<CellEstimate> estimateCells(Renderer& renderer, const RenderSettings& settings) {
    ResidentFilm* resident = renderer.residentFilm();
    return resident ? resident->estimateCells() : estimateCells(renderer.readFilm(), settings);
}

Image<CellEstimate> estimateCells(const Film& film, const RenderSettings& settings) {
    const CellGrid grid(film.layout);
    const shader::ToneResponse response = toneResponseOf(settings);
    shader::FilmNoise noise(film);
    return shader::computedImage(
        grid.size, [&](ivec2 cell) { return noise.estimateCell(grid.origin + cell * kCellSide, response); });
}

Image<std::uint32_t> unsettledPixels(Renderer& renderer, const RenderSettings& settings) {
    ResidentFilm* resident = renderer.residentFilm();
    return resident ? resident->unsettledPixels() : unsettledPixels(renderer.readFilm(), settings);
}

Image<std::uint32_t> unsettledPixels(const Film& film, const RenderSettings& settings) {
    shader::FilmNoise noise(film);
    return shader::computedImage({groupsFor(noise.size.x, 32), noise.size.y}, [&](ivec2 word) {
        return noise.unsettledPixels(word * ivec2(32, 1), *settings.adaptiveThreshold, float(settings.adaptiveLimit));
    });
}

}  // namespace raywalk
