#include "render/history/host_passes.h"

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "render/history/upscaler.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace shader {
namespace {

// What a pass's file takes for a storage image.
template <typename Pixel>
struct BoundImage {
    explicit BoundImage(void* image)
        : pixels(static_cast<Image<Pixel>*>(image)->pixels.data()),
          width(static_cast<Image<Pixel>*>(image)->size.width) {}

    [[nodiscard]] Pixel& at(ivec2 pixel) const { return pixels[std::ptrdiff_t(pixel.y) * width + pixel.x]; }

    Pixel* pixels;
    int width;
};

using BoundFloats = BoundImage<vec4>;
using BoundHalves = BoundImage<vec4>;
using BoundLevels = BoundImage<Rgba8>;
using BoundTexels = BoundImage<Texel>;
using BoundBounds = BoundImage<Bounds>;

template <typename Constants>
struct PassBase {
    PassBase(const Pass& planned, std::span<void* const> bound)
        : size(planned.size.width, planned.size.height), images(bound) {
        std::memcpy(&pass, planned.constants.data(), sizeof(Constants));
    }

    static const vec4& imageLoad(BoundFloats image, ivec2 pixel) { return image.at(pixel); }
    static vec4 imageLoad(BoundLevels image, ivec2 pixel) { return vec4(image.at(pixel)) * (1.0f / 255); }
    static const Texel& loadTexel(BoundTexels image, ivec2 pixel) { return image.at(pixel); }
    static const Bounds& loadBounds(BoundBounds image, ivec2 pixel) { return image.at(pixel); }
    static void imageStore(BoundFloats image, ivec2 pixel, vec4 value) { image.at(pixel) = value; }
    static void imageStore(BoundLevels image, ivec2 pixel, vec4 value) {
        image.at(pixel) = Rgba8(clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
    }
    static void storeTexel(BoundTexels image, ivec2 pixel, const Texel& texel) { image.at(pixel) = texel; }
    static void storeBounds(BoundBounds image, ivec2 pixel, const Bounds& bounds) { image.at(pixel) = bounds; }

    Constants pass;
    ivec2 size;
    std::span<void* const> images;
};

#define RW_UNROLL _Pragma("GCC unroll 25")
#define RW_READS(at, format, name) \
    Bound##format name {           \
        images[at]                 \
    }
#define RW_WRITES RW_READS

struct TrackPass : PassBase<Reprojection> {
    using PassBase::PassBase;
#include "history/track.h"
};

struct DemodulatePass : PassBase<DemodulateConstants> {
    using PassBase::PassBase;
#include "history/demodulate.h"
};

struct GradientPass : PassBase<WaveletConstants> {
    using PassBase::PassBase;
#include "history/gradient.h"
};

struct GatherPass : PassBase<GatherConstants> {
    using PassBase::PassBase;
#include "history/gather.h"
};

struct VariancePass : PassBase<WaveletConstants> {
    using PassBase::PassBase;
#include "history/variance.h"
};

struct WaveletPass : PassBase<WaveletConstants> {
    using PassBase::PassBase;
#include "history/wavelet.h"
};

struct ComposePass : PassBase<ComposeConstants> {
    using PassBase::PassBase;
#include "history/compose.h"
};

struct BoundsPass : PassBase<BoundsConstants> {
    using PassBase::PassBase;
#include "history/bounds.h"
};

struct UpscalePass : PassBase<UpscaleConstants> {
    using PassBase::PassBase;
#include "history/upscale.h"
};

struct RememberPass : PassBase<UpscaleConstants> {
    using PassBase::PassBase;
#include "history/remember.h"
};

template <typename Kernel>
[[gnu::flatten]] void runRow(Kernel kernel, int y) {
    for (int x = 0; x < kernel.size.x; ++x) kernel.runPass({x, y});
}

template <typename Kernel>
void runOnAllCores(const Pass& pass, std::span<void* const> images) {
    const Kernel kernel(pass, images);
    parallelRanges(std::size_t(pass.size.height), 4, [&](std::size_t first, std::size_t end) {
        for (std::size_t y = first; y < end; ++y) runRow(kernel, int(y));
    });
}

}  // namespace
}  // namespace shader

namespace {

template <typename Pixel>
Image<Pixel>* atSize(Image<Pixel>& image, Size size) {
    image.size = size;
    image.pixels.resize(size.area());
    return &image;
}

ImageF withoutAlpha(const Image<vec4>& image) {
    ImageF colors(image.size);
    std::ranges::transform(image.pixels, colors.pixels.begin(), [](vec4 pixel) { return vec3(pixel); });
    return colors;
}

}  // namespace

const Image<vec4>& HostPasses::floats(const PassImage& image, const Film& film) {
    return *static_cast<const Image<vec4>*>(bind(image, film));
}

void HostPasses::setFloats(const PassImage& image, Image<vec4> content) {
    floats_[{image.kind, image.index}] = std::move(content);
}

void* HostPasses::bind(const PassImage& image, const Film& film) {
    using enum PassImage::Kind;
    // No pass writes to the film.
    if (image.kind == Aov) return const_cast<Image<vec4>*>(&(film.*kFilmAovs.at(std::size_t(image.index))));
    if (image.kind == ToneMapped) return &toneMapped_;
    if (image.kind == Levels) return atSize(levels_[image.index], image.size);
    if (image.kind == Texels) return atSize(texels_[image.index], image.size);
    if (image.kind == Bounds) return atSize(bounds_[image.index], image.size);
    return atSize(floats_[{image.kind, image.index}], image.size);
}

void HostPasses::run(std::span<const Pass> passes, const Film& film) {
    for (const Pass& pass : passes) {
        std::vector<void*> images;
        images.reserve(pass.images.size());
        for (const PassImage& image : pass.images) images.push_back(bind(image, film));
#define RW_RUN_PASS(Name, Constants) \
    if (pass.kind == PassKind::Name) shader::runOnAllCores<shader::Name##Pass>(pass, images);
        RW_HISTORY_PASSES(RW_RUN_PASS)
    }
}

Image8 HostPasses::run(const PicturePasses& passes, const Film& film) {
    run(passes.filter, film);
    toneMapped_ = toneMapped(withoutAlpha(floats(passes.color, film)), passes.settings,
                             withoutAlpha(floats(passes.transparency, film)));
    run(passes.upscale, film);
    return *static_cast<const Image8*>(bind(passes.picture, film));
}

double HostPasses::upscalingSecondsPerPixel() {
    constexpr int kSide = 256;
    const bool isKnown = upscalingSecondsPerPixel_ > 0;
    for (int timing = 0; !isKnown && timing < kUpscalerTimings; ++timing) {
        const Pass trial = upscalerTrial(kSide);
        const Stopwatch clock;
        run({&trial, 1}, {});
        const double seconds = std::max(clock.seconds(), 1e-7) / (kSide * kSide);
        upscalingSecondsPerPixel_ = timing == 0 ? seconds : std::min(upscalingSecondsPerPixel_, seconds);
    }
    return upscalingSecondsPerPixel_;
}

}  // namespace raywalk
