#include "render/denoise/denoise.h"

#include <algorithm>
#include "core/error.h"
#include "render/denoise/open_image_denoise.h"
#include "render/denoise/still_filter.h"

namespace raywalk {

void requireDenoiser(Denoiser denoiser) {
    if (denoiser == Denoiser::OpenImageDenoise && !hasOpenImageDenoise()) {
        throw InputError("this raywalk was built without Open Image Denoise", Hint::UseBuiltinDenoiser);
    }
}

bool isBuiltin(Denoiser denoiser) {
    return denoiser == Denoiser::Builtin || (denoiser == Denoiser::Auto && !hasOpenImageDenoise());
}

Image<vec4> denoisedColor(const Film& film, Denoiser denoiser) {
    requireDenoiser(denoiser);
    const Size size = film.color.size;
    if (film.variance.size != size || film.visibleAlbedo.size != size || film.visibleNormalDepth.size != size) {
        throw InputError("these samples cannot be denoised: they lack their variance or AOVs",
                         Hint::RenderForDenoising);
    }
    if (film.transparency.empty()) return isBuiltin(denoiser) ? stillFiltered(film) : openImageDenoised(film);
    // Open Image Denoise knows no alpha: it moves light across a cut-out's outline, which leaves a dark fringe.
    Image<vec4> filtered = stillFiltered(film);
    if (denoiser != Denoiser::OpenImageDenoise) return filtered;
    const Image<vec4> theirs = openImageDenoised(film);
    for (std::size_t i = 0; i < filtered.pixels.size(); ++i) {
        if (vec3(film.transparency.pixels[i]) == vec3(0)) filtered.pixels[i] = theirs.pixels[i];
    }
    return filtered;
}

// As a picture whose albedo is how much of each pixel can be transparent at all, so outlines stay as they are.
Image<vec4> denoisedTransparency(const Film& film) {
    if (film.transparency.empty()) return {};
    Film picture{.color = film.color,
                 .variance = film.variance,
                 .visibleAlbedo = film.albedo,
                 .visibleNormalDepth = film.normalDepth};
    for (std::size_t i = 0; i < film.color.pixels.size(); ++i) {
        const vec4 own = film.transparency.pixels[i];
        picture.color.pixels[i] = vec4(vec3(own), film.color.pixels[i].w);
        picture.variance.pixels[i] = vec4(own.w);
        picture.visibleAlbedo.pixels[i] = vec4(vec3(film.openness.pixels[i].x), film.albedo.pixels[i].w);
    }
    Image<vec4> filtered = stillFiltered(picture);
    for (std::size_t i = 0; i < filtered.pixels.size(); ++i) {
        const vec4 own = film.transparency.pixels[i];
        const float open = film.openness.pixels[i].x;
        const bool isBareOutline = glm::distance(vec3(own), vec3(open)) < 2e-5f && (own.w == 0 || open < 1);
        filtered.pixels[i] = isBareOutline ? own : glm::min(filtered.pixels[i], open);
    }
    return filtered;
}

}  // namespace raywalk
