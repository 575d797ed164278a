#pragma once

#include <array>

#include "image/image.h"
#include "render/film_layout.h"

namespace raywalk {

// What a renderer has gathered for each pixel. A pixel's next sample is numbered by its count,
// so a film that is saved and put back goes on to the same result.
struct Film {
    Image<vec4> color;  // The mean of the samples, and their count.
    // Only with Layers::variance. xyz: Welford's M2, the sum of (sample - mean so far)^2 for each channel.
    // w: the luminance's sum of squared deviations, which over count - 1 is its variance.
    Image<vec4> variance;
    // Only with Layers::aovs: means over the samples, of the first surface that the eye ray hits.
    Image<vec4> albedo;       // w is the share of the samples that hit something.
    Image<vec4> normalDepth;  // The shading normal, facing the eye, and the distance; 0 for a miss.

    // Only with Layers::residual: what rounding has left out of the mean. See shaders/film/film.h.
    Image<vec4> residual;
    // Only with Layers::transparency. x: the mean share of the background that shows, of which `color` has nothing.
    // y: the share of the samples whose first hit may show any. w: the sum of x's squared deviations.
    Image<vec4> transparency;
    FilmLayout layout;

    [[nodiscard]] vec4& at(Image<vec4> Film::* layer, PixelId pixel) {
        return (this->*layer).pixels[layout.indexOf(pixel)];
    }
    [[nodiscard]] const vec4& at(Image<vec4> Film::* layer, PixelId pixel) const {
        return (this->*layer).pixels[layout.indexOf(pixel)];
    }

    bool operator==(const Film&) const = default;
};

// In the order of their bindings, and of their place in a file.
inline constexpr std::array kFilmLayers{&Film::color,       &Film::variance, &Film::albedo,
                                        &Film::normalDepth, &Film::residual, &Film::transparency};

// The optional parts of a film. Each costs memory and a little time.
struct Layers {
    bool variance = false;
    bool aovs = false;
    bool residual = false;  // Needed past shader::kUncompensatedSamples.
    bool transparency = false;

    [[nodiscard]] bool has(Image<vec4> Film::* layer) const {
        if (layer == &Film::albedo || layer == &Film::normalDepth) return aovs;
        if (layer == &Film::transparency) return transparency;
        return layer == &Film::color || (layer == &Film::variance ? variance : residual);
    }

    bool operator==(const Layers&) const = default;
};

}  // namespace raywalk
