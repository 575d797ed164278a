#include "render/history/upscaler.h"

#include <algorithm>
#include <cmath>

#include "render/history/images.h"
#include "render/history/signal_filter.h"

namespace raywalk {
namespace {

constexpr double kMinEnlargement = 1.3;
constexpr double kMaxEnlargement = 3;  // Beyond this, a pixel waits too many frames for a ray of its own.
// In traced pixels. A reach of one pixel of the result has the variance of a box filter; less than this combs edges.
constexpr float kMinRayReach = 0.6f;
constexpr float kMaxHistoryWeight = 16;
// At rest the history fades out until the film has this many samples, whose edges are as smooth as its own.
constexpr int kAntialiasedSamples = 16;

bool sameDisplay(const RenderSettings& first, RenderSettings second) {
    if (second.autoExposure) second.exposureStops = first.exposureStops;  // It changes gently.
    return withSettingsOf(first, second, Invalidates::Display) == first;
}

ivec2 pixelsOf(Size size) {
    return {size.width, size.height};
}

vec2 meanShift(const FrameParams& params, int samples) {
    vec2 sum(0);
    for (int sample = 0; params.subpixel && sample < samples; ++sample)
        sum += shader::jitterAfter(params.pixelShift(), std::uint32_t(sample));
    return sum / float(std::max(samples, 1));
}

}  // namespace

void Upscaler::addPasses(PicturePasses& passes, const FrameParams& params, int samples, Size size, bool sceneChanged,
                         Size gradientSize) {
    using enum PassImage::Kind;
    using history_image::kUpscaled;
    const Size traced = params.settings.size;
    const bool isPassing = params.subpixel.has_value();
    const std::optional<Notes>& notes = turns_.notesBefore();
    // A coarser history would only blur a picture at rest.
    const bool hasHistory =
        notes && sameDisplay(notes->settings, passes.settings) && (isPassing || notes->size == size);
    const float fade = 1 - float(samples) / float(std::min(params.settings.samples, kAntialiasedSamples));
    planned_ = {passes.settings, size, isPassing || (hasHistory && fade > 0)};

    const PassImage now{Halves, kUpscaled + turns_.now(), size};
    shader::UpscaleConstants constants{.tracedSize = pixelsOf(traced),
                                       .sizeBefore = pixelsOf(hasHistory ? notes->size : Size{}),
                                       .jitter = meanShift(params, samples),
                                       .reach = std::max(float(traced.width) / float(size.width), kMinRayReach),
                                       .ownWeight = std::min(float(samples), kMaxHistoryWeight),
                                       .maxWeight = !hasHistory ? 0 : kMaxHistoryWeight * (isPassing ? 1 : fade),
                                       .isSrgb = passes.settings.transfer == Transfer::Srgb ? 1u : 0u};
    if (!planned_.hasBounds) return passes.upscale.push_back({PassKind::Remember, size, {PassImage{}, now}, constants});

    const bool hasDepth = notes && notes->hasBounds;
    const Size tracedBefore = notes ? notes->settings.size : Size{};
    const PassImage bounds{Bounds, kUpscaled + turns_.now(), traced};
    const bool lightChanged = sceneChanged || (notes && notes->settings.exposureStops != passes.settings.exposureStops);
    passes.upscale.push_back({PassKind::Bounds,
                              traced,
                              {PassImage{},
                               PassImage::of(&Film::normalDepth),
                               tracksOf(Signal::Diffuse, traced),
                               PassImage::of(&Film::visiblePoint),
                               {Bounds, kUpscaled + turns_.before(), hasDepth ? tracedBefore : Size{1, 1}},
                               gradientsOf(Signal::Diffuse, gradientSize),
                               bounds},
                              shader::BoundsConstants{pixelsOf(tracedBefore), pixelsOf(gradientSize),
                                                      hasDepth ? 1u : 0u, lightChanged ? 1u : 0u}});
    passes.picture = {Levels, kUpscaled, size};
    const PassImage before{Halves, kUpscaled + turns_.before(), notes ? notes->size : Size{1, 1}};
    passes.upscale.push_back({PassKind::Upscale, size, {PassImage{}, bounds, before, now, passes.picture}, constants});
}

Pass upscalerTrial(int side) {
    using enum PassImage::Kind;
    using history_image::kTrial;
    const Size size{side, side};
    const Size traced{side / 2, side / 2};
    return {PassKind::Upscale,
            size,
            {{Levels, kTrial, traced},
             {Bounds, kTrial, traced},
             {Halves, kTrial, size},
             {Halves, kTrial + 1, size},
             {Levels, kTrial + 1, size}},
            shader::UpscaleConstants{
                .tracedSize = pixelsOf(traced), .sizeBefore = pixelsOf(size), .reach = 1, .isSrgb = 1}};
}

Size upscaledSize(Size traced, Size full, double affordablePixels) {
    const double tracedScale = double(traced.width) / full.width;
    const double scale = std::min(std::sqrt(affordablePixels / double(full.area())), kMaxEnlargement * tracedScale);
    if (scale >= 1) return full;
    if (scale < kMinEnlargement * tracedScale) return traced;
    return {std::max(1, int(std::lround(full.width * scale))), std::max(1, int(std::lround(full.height * scale)))};
}

FixedSubpixel jitteredSubpixel(std::uint32_t sample, Size traced, Size size) {
    return {shader::jitterAfter(vec2(0), sample % 4096), float(traced.width) / float(size.width), true};
}

}  // namespace raywalk
