#pragma once

#include <array>

#include "core/named.h"
#include "render/film.h"

namespace raywalk {

enum class Denoiser {
    Auto,  // Open Image Denoise if this build has it, and the picture has no alpha.
    Builtin,
    OpenImageDenoise,
};

inline constexpr auto kDenoisers = std::to_array<Named<Denoiser>>({
    {Denoiser::Auto, "auto"},
    {Denoiser::Builtin, "builtin"},
    {Denoiser::OpenImageDenoise, "oidn"},
});

// Throws InputError if this build lacks that denoiser.
void requireDenoiser(Denoiser denoiser);

[[nodiscard]] bool isBuiltin(Denoiser denoiser);

// The film's colour with less noise. The film needs every AOV; pixels without samples stay as they are.
[[nodiscard]] Image<vec4> denoisedColor(const Film& film, Denoiser denoiser);
// The film's transparency with less noise; empty if it has none.
[[nodiscard]] Image<vec4> denoisedTransparency(const Film& film);

}  // namespace raywalk
