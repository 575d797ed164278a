#pragma once

#include <algorithm>
#include <array>

#include "image/image.h"
#include "render/film_layout.h"

namespace raywalk {

// What a renderer has gathered for each pixel. A pixel's next sample is numbered by its count,
// so a film that is saved and put back goes on to the same result.
struct Film {
    Image<vec4> color;  // The mean of the samples, and their count.
    // Only with AovSet::variance. xyz: Welford's M2, the sum of (sample - mean so far)^2 for each channel.
    // w: the luminance's sum of squared deviations, which over count - 1 is its variance.
    Image<vec4> variance;
    // Only with AovSet::surface: means over the samples, of the first surface that the eye ray hits.
    Image<vec4> albedo;       // w is the fraction of the samples that hit something.
    Image<vec4> normalDepth;  // The shading normal, facing the eye, and the distance; 0 for a miss.

    // Only with AovSet::residual: what rounding has left out of the mean. See shaders/film/film.h.
    Image<vec4> residual;
    // Only with AovSet::transparency: the mean fraction of the background that shows, of which `color` has nothing.
    // w: its luminance's sum of squared deviations.
    Image<vec4> transparency;
    // Only with AovSet::transparency. It is to the filters of the transparency what the albedo is to those of the
    // colour. x, with AovSet::surface: the fraction of the samples whose first hit may show any of the background. y,
    // with AovSet::signals: the transparency's luminance without the floor's shadows.
    Image<vec4> openness;

    // Only with AovSet::visibleSurface, and the first with AovSet::signals too: as albedo and normalDepth, but of the
    // first rough surface behind mirrors and glass. shaders/film/chains.h explains it, and the signals.
    Image<vec4> visibleAlbedo;
    Image<vec4> visibleNormalDepth;
    // Only with AovSet::motion, and of a pixel's first sample. xyz: the way from its hit to where that point was in the
    // renderer's last frame, along the camera's right, up and forward.
    Image<vec4> motion;
    // Only with AovSet::ids, and of a pixel's first sample: its hit's object, material, and HitRecord's instance and
    // index, each by shader::packId(). All are kNone for a miss.
    Image<vec4> ids;

    // Only with AovSet::points, which brings normalDepth too, and of a pixel's first sample. xyz: where the visible
    // surface is, along the camera's right, up and forward. For w, see shaders/film/points.h.
    Image<vec4> visiblePoint;
    // Only with AovSet::signals, which needs AovSet::points. The noisy parts of the colour, with w as in
    // `transparency`.
    Image<vec4> diffuse;
    Image<vec4> specular;
    // As visibleAlbedo and visiblePoint, for the specular signal.
    Image<vec4> reflectedAlbedo;
    Image<vec4> reflectedPoint;

    FilmLayout layout;

    [[nodiscard]] vec4& at(Image<vec4> Film::* aov, PixelId pixel) {
        return (this->*aov).pixels[layout.indexOf(pixel)];
    }
    [[nodiscard]] const vec4& at(Image<vec4> Film::* aov, PixelId pixel) const {
        return (this->*aov).pixels[layout.indexOf(pixel)];
    }

    bool operator==(const Film&) const = default;
};

// In the order of their bindings, and of their place in a file.
inline constexpr std::array kFilmAovs{
    &Film::color,         &Film::variance,     &Film::albedo,        &Film::normalDepth,        &Film::residual,
    &Film::transparency,  &Film::openness,     &Film::visibleAlbedo, &Film::visibleNormalDepth, &Film::motion,
    &Film::ids,           &Film::visiblePoint, &Film::diffuse,       &Film::specular,           &Film::reflectedAlbedo,
    &Film::reflectedPoint};

// The optional AOVs of a film. Each costs memory and a little time.
struct AovSet {
    bool variance = false;
    bool surface = false;   // The albedo, normal and depth of the first hit.
    bool residual = false;  // Needed past shader::kUncompensatedSamples.
    bool transparency = false;
    bool visibleSurface = false;
    bool points = false;
    bool signals = false;
    bool motion = false;
    bool ids = false;  // The frame then traces first hits alone, and has no colour.

    [[nodiscard]] bool has(Image<vec4> Film::* aov) const {
        const std::array held{true,
                              variance,
                              surface,
                              surface || points,
                              residual,
                              transparency,
                              transparency && (surface || signals),
                              visibleSurface || signals,
                              visibleSurface,
                              motion,
                              ids,
                              points,
                              signals,
                              signals,
                              signals,
                              signals};
        static_assert(held.size() == kFilmAovs.size());
        return held.at(std::size_t(std::ranges::find(kFilmAovs, aov) - kFilmAovs.begin()));
    }

    bool operator==(const AovSet&) const = default;
};

// What the filters for stills read.
inline constexpr AovSet kDenoiserAovs{.variance = true, .surface = true, .visibleSurface = true};

}  // namespace raywalk
