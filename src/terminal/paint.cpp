#include "terminal/paint.h"

#include <algorithm>
#include <string_view>

#include "engine/output/picture.h"
#include "terminal/shades.h"

namespace raywalk {
namespace {

// The pixel nearest to the middle of that part of a grid laid over the picture.
Rgba8 gridPixel(const Image8& picture, Size grid, int x, int y) {
    return picture.at((2 * x + 1) * picture.size.width / (2 * grid.width),
                      (2 * y + 1) * picture.size.height / (2 * grid.height));
}

Cell colorCell(Rgba8 upper, Rgba8 lower, const Look& look, int x, int y) {
    if (!look.unicode) return {U' ', kDefaultColor, cellColor(upper, look.depth, {x, y})};
    const CellColor top = cellColor(upper, look.depth, {x, 2 * y});
    const CellColor bottom = cellColor(lower, look.depth, {x, 2 * y + 1});
    return top == bottom ? Cell{U' ', kDefaultColor, bottom} : Cell{U'▀', top, bottom};
}

Cell asciiCell(Rgba8 upper, Rgba8 lower) {
    constexpr std::u32string_view kRamp = U" .:-=+*#%@";
    const float brightness = glm::dot(vec3(upper) + vec3(lower), vec3(0.299f, 0.587f, 0.114f)) / 512;
    return {kRamp[std::size_t(brightness * kRamp.size())]};
}

}  // namespace

Scene terminalScene(Scene scene, const Look& look) {
    // Shades know an edge by its colour, which averaging would dilute.
    if (look.style == TerminalStyle::Shades) scene.rules.filtersPatterns = false;
    return scene;
}

FrameParams terminalParams(const Scene& scene, const Camera& camera, const Look& look, Size cells, float cellAspect) {
    FrameParams params{camera, scene.settings};
    params.camera.window = cameraWindow(camera, {100 * cells.width, int(100 * cellAspect * float(cells.height))});
    RenderSettings& settings = params.settings;
    settings.size = {cells.width, 2 * cells.height};
    settings.sampling = Sampling::Sequence;
    settings.adaptiveThreshold.reset();
    settings.rows.reset();
    if (settings.show == Show::SampleCount) settings.show = Show::Color;
    if (settings.background == Background::Transparent) settings.background = Background::Checker;
    if (look.style == TerminalStyle::Shades) {
        settings.floor = false;
        // Only the first hit counts, and averaging would blur distances across outlines.
        settings.size = {kShadeColumnsPerCell * cells.width, cells.height};
        settings.integrator = Integrator::Whitted;
        settings.depth = settings.samples = 1;
        params.camera.aperture = 0;
        params.aovs.surface = true;
    }
    return params;
}

Cells paint(const Scene& scene, const FrameParams& params, const Film& film, const Look& look, Size cells) {
    if (look.style == TerminalStyle::Shades) return shadeCells(scene, params.camera, film, cells);
    RenderSettings settings = params.settings;
    settings.size = film.color.size;
    const Image8 picture = toneMapped(film, settings);
    const Size halves{cells.width, 2 * cells.height};
    Cells painted(cells);
    for (int y = 0; y < cells.height; ++y) {
        for (int x = 0; x < cells.width; ++x) {
            const Rgba8 upper = gridPixel(picture, halves, x, 2 * y);
            const Rgba8 lower = gridPixel(picture, halves, x, 2 * y + 1);
            const bool colored = look.style == TerminalStyle::Color;
            painted.at(x, y) = colored ? colorCell(upper, lower, look, x, y) : asciiCell(upper, lower);
        }
    }
    return painted;
}

}  // namespace raywalk
