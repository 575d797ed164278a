#include "render/denoise/denoise.h"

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
    if (film.variance.size != size || film.albedo.size != size || film.normalDepth.size != size) {
        throw InputError("these samples cannot be denoised: they lack their variance or AOVs",
                         Hint::RenderForDenoising);
    }
    return isBuiltin(denoiser) ? stillFiltered(film) : openImageDenoised(film);
}

}  // namespace raywalk
