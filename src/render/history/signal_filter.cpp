#include "render/history/signal_filter.h"

#include <algorithm>

#include "render/history/images.h"
#include "render/tone_mapping.h"

namespace raywalk {
namespace {

// In motion. A longer history no longer pays, as each reprojection blurs it a little.
constexpr float kMaxHistoryFrames = 32;
// At rest the film's own samples take the history's place one by one, until there are this many.
constexpr int kRestingHistorySamples = 96;

struct SignalAovs {
    PassImage light;
    PassImage albedo;
    PassImage point;
};

SignalAovs aovsOf(Signal signal) {
    const auto of = PassImage::of;
    if (signal == Signal::Specular) return {of(&Film::specular), of(&Film::reflectedAlbedo), of(&Film::reflectedPoint)};
    if (signal == Signal::Diffuse) return {of(&Film::diffuse), of(&Film::visibleAlbedo), of(&Film::visiblePoint)};
    return {of(&Film::transparency), of(&Film::openness), of(&Film::visiblePoint)};
}

// The last reaches across about a twelfth of the picture's height.
int waveletLevels(Size size) {
    return size.height < 150 ? 3 : size.height < 400 ? 4 : 5;
}

ivec2 extentOf(Size size) {
    return {size.width, size.height};
}

}  // namespace

PassImage tracksOf(Signal signal, Size size) {
    using namespace history_image;
    return {PassImage::Kind::Floats, signal == Signal::Specular ? kReflectedTracks : kVisibleTracks, size};
}

PassImage gradientsOf(Signal signal, Size size) {
    using namespace history_image;
    return {PassImage::Kind::Floats, kFirstOfSignals + int(signal) * kPerSignal + kGradient,
            size.area() > 0 ? size : Size{1, 1}};
}

PassImage SignalFilter::image(PassImage::Kind kind, int index, Size size) const {
    return {kind, history_image::kFirstOfSignals + int(signal_) * history_image::kPerSignal + index,
            size.area() > 0 ? size : Size{1, 1}};
}

float SignalFilter::gainOf(const FrameParams& params) const {
    return signal_ == Signal::Transparency ? 1 : exposureGain(params.settings);
}

Pass SignalFilter::demodulation(const FrameParams& params, const PassImage& target) const {
    const SignalAovs aovs = aovsOf(signal_);
    return {PassKind::Demodulate,
            params.settings.size,
            {PassImage::of(&Film::color), aovs.light, aovs.albedo, aovs.point, target},
            shader::DemodulateConstants{gainOf(params), signal_ == Signal::Transparency ? 1u : 0u}};
}

void SignalFilter::addProbePasses(std::vector<Pass>& passes, const FrameParams& probe, bool isAfter) {
    using enum PassImage::Kind;
    const Size size = probe.settings.size;
    const PassImage before = image(Texels, history_image::kProbes + probeBefore_, size);
    const PassImage after = image(Texels, history_image::kProbes + 1 - probeBefore_, size);
    passes.push_back(demodulation(probe, isAfter ? after : before));
    if (isAfter) passes.push_back({PassKind::Gradient, size, {before, after, gradientsOf(signal_, size)}});
}

void SignalFilter::addPasses(PicturePasses& passes, const FrameParams& params, int samples, Size gradientSize) const {
    using enum PassImage::Kind;
    using namespace history_image;
    const Size size = params.settings.size;
    const auto scratch = [&](int index) { return PassImage{Texels, kScratch + index % 2, size}; };
    const Notes before = turns_.notesBefore().value_or(Notes{});
    const PassImage gathered = image(Texels, kGathered + turns_.now(), size);
    const float maxSamples = !turns_.notesBefore() ? 0
                             : params.isMoving()   ? kMaxHistoryFrames * float(samples)
                                                   : float(std::max(kRestingHistorySamples - samples, 0));
    passes.filter.push_back(demodulation(params, scratch(0)));
    passes.filter.push_back(
        {PassKind::Gather,
         size,
         {scratch(0), tracksOf(signal_, size), image(Texels, kGathered + turns_.before(), before.size),
          gradientsOf(signal_, gradientSize), gathered},
         shader::GatherConstants{extentOf(before.size), extentOf(gradientSize), gainOf(params) / before.gain,
                                 maxSamples}});
    // The finished picture is the film's own, so its signal is gathered only for the next move.
    const bool isPassing = params.isMoving() || params.subpixel;
    if (!isPassing && samples >= params.settings.samples) return;

    passes.filter.push_back({PassKind::Variance, size, {gathered, scratch(0)}});
    const int levels = waveletLevels(size);
    for (int level = 0; level < levels; ++level) {
        passes.filter.push_back(
            {PassKind::Wavelet, size, {scratch(level), scratch(level + 1)}, shader::WaveletConstants{1 << level}});
    }
    const bool isTransparency = signal_ == Signal::Transparency;
    PassImage& picture = isTransparency ? passes.transparency : passes.color;
    const PassImage source = std::exchange(picture, {Floats, isTransparency ? kTransparency : kColor, size});
    const SignalAovs aovs = aovsOf(signal_);
    passes.filter.push_back({PassKind::Compose,
                             size,
                             {PassImage::of(&Film::color), aovs.light, aovs.albedo, scratch(levels), source, picture},
                             shader::ComposeConstants{{gainOf(params), isTransparency ? 1u : 0u},
                                                      isPassing ? 1e9f : float(params.settings.samples)}});
}

void SignalFilter::finish(const FrameParams& params) {
    turns_.finish({params.settings.size, gainOf(params)});
}

}  // namespace raywalk
