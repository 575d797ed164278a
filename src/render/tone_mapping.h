#pragma once

#include "render/film.h"
#include "scene/settings.h"

namespace raywalk {

// The film as an HDR image at the picture's size, before exposure. A pixel without samples is black.
[[nodiscard]] ImageF resolveFilm(const Film& film, const RenderSettings& settings);

// The film's transparency at the picture's size; empty if it has none.
[[nodiscard]] ImageF resolveTransparency(const Film& film, const RenderSettings& settings);

// shader::kOverNothing, kOverColor or kOverChecker.
[[nodiscard]] std::uint32_t backgroundKind(const RenderSettings& settings);
// The colour behind a picture's pixel of that index, unless the kind is kOverNothing.
[[nodiscard]] vec3 backgroundAt(const RenderSettings& settings, Size size, std::size_t pixel);

// The settings of a picture that shows the subset's region alone.
[[nodiscard]] RenderSettings croppedSettings(RenderSettings settings, const FilmSubset& subset);

// What the exposure multiplies light by; 1 for views other than Show::Color.
[[nodiscard]] float exposureGain(const RenderSettings& settings);
// exposureGain() for each channel, with the white balance.
[[nodiscard]] vec3 displayGain(const RenderSettings& settings);

// Applies that gain, the tone map and the transfer curve. Views other than Show::Color pass through as they are.
[[nodiscard]] Image8 toneMapped(const ImageF& hdr, const RenderSettings& settings, const ImageF& transparency = {});

// Resolves the film and tone maps it, with no denoising.
[[nodiscard]] inline Image8 toneMapped(const Film& film, const RenderSettings& settings) {
    return toneMapped(resolveFilm(film, settings), settings, resolveTransparency(film, settings));
}

}  // namespace raywalk
