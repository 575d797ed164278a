#include "render/denoise/still_filter.h"

#include "render/film_view.h"

namespace raywalk {
namespace shader {
namespace {

struct StillStages : FilmView {
    using FilmView::FilmView;

    [[nodiscard]] const StillSurface& surfaceAt(ivec2 pixel) const { return surfaces.at(pixel.x, pixel.y); }
    [[nodiscard]] vec4 illuminationAt(ivec2 pixel) const { return illumination.at(pixel.x, pixel.y); }

#include "denoise/still.h"

    Image<StillSurface> surfaces;
    Image<vec4> illumination;
};

}  // namespace
}  // namespace shader

Image<vec4> stillFiltered(const Film& film) {
    const Size size = film.color.size;
    shader::StillStages stages(film);
    stages.surfaces = shader::computedImage(size, [&](ivec2 pixel) { return stages.findSurface(pixel); });
    const auto run = [&](const auto& stage) {
        stages.illumination = shader::computedImage(
            size, [&](ivec2 pixel) { return stages.surfaceAt(pixel).filtered ? stage(pixel) : vec4(0); });
    };
    run([&](ivec2 pixel) { return stages.demodulated(pixel); });
    run([&](ivec2 pixel) { return stages.withSpatialVariance(pixel); });
    run([&](ivec2 pixel) { return stages.withPooledVariance(pixel); });
    for (int level = 0; level < shader::kStillLevels; ++level) {
        run([&](ivec2 pixel) { return stages.smoothed(pixel, 1 << level); });
    }
    return shader::computedImage(size, [&](ivec2 pixel) {
        return stages.surfaceAt(pixel).filtered ? stages.remodulated(pixel) : stages.colorAt(pixel);
    });
}

}  // namespace raywalk
