#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "pack/kernel/shader_math.h"
#include "render/film.h"
#include "scene/settings.h"

namespace raywalk::shader {
#define HIDDEN_ZERO 0u
#include "history/records.h"
#undef HIDDEN_ZERO
}  // namespace raywalk::shader

// The passes of shaders/history as plain data, which HostPasses or a device's DevicePasses then runs.
namespace raywalk {

// clang-format off
// Each pass, and the record of its constants.
#define RW_HISTORY_PASSES(PASS)           \
    PASS(Track, Reprojection)             \
    PASS(Demodulate, DemodulateConstants) \
    PASS(Gradient, WaveletConstants)      \
    PASS(Gather, GatherConstants)         \
    PASS(Variance, WaveletConstants)      \
    PASS(Wavelet, WaveletConstants)       \
    PASS(Compose, ComposeConstants)       \
    PASS(Bounds, BoundsConstants)         \
    PASS(Upscale, UpscaleConstants)       \
    PASS(Remember, UpscaleConstants)
// clang-format on

#define RW_PASS_KIND(Name, Constants) Name,
enum class PassKind { RW_HISTORY_PASSES(RW_PASS_KIND) };

struct PassImage {
    enum class Kind {
        Aov,         // Of the film.
        ToneMapped,  // The picture between PicturePasses::filter and PicturePasses::upscale.
        // The runner's own. One that is asked for at the size that it was written at has kept its content.
        Floats,
        Halves,
        Levels,
        Texels,
        Bounds
    };

    Kind kind = Kind::ToneMapped;
    int index = 0;  // In kFilmAovs, or among the runner's images of that kind.
    Size size{1, 1};

    [[nodiscard]] static PassImage of(Image<vec4> Film::* aov) {
        return {Kind::Aov, int(std::ranges::find(kFilmAovs, aov) - kFilmAovs.begin())};
    }
};

struct Pass {
    template <typename Constants = shader::WaveletConstants>
    Pass(PassKind passKind, Size passSize, std::vector<PassImage> bound, const Constants& own = {})
        : kind(passKind), size(passSize), images(std::move(bound)) {
        static_assert(sizeof(Constants) <= sizeof(constants));
        std::memcpy(constants.data(), &own, sizeof(Constants));
    }

    PassKind kind;
    Size size;
    std::vector<PassImage> images;  // By their bindings.
    std::array<std::byte, 112> constants{};
};

// All that makes a picture of a film.
struct PicturePasses {
    std::vector<Pass> filter;
    PassImage color = PassImage::of(&Film::color);
    PassImage transparency = PassImage::of(&Film::transparency);
    RenderSettings settings;  // By which those two are tone mapped.
    std::vector<Pass> upscale;
    PassImage picture;
};

}  // namespace raywalk
