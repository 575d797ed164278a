#include "render/history/frame_history.h"

#include <algorithm>

#include "pack/packed_scene.h"
#include "render/history/images.h"

namespace raywalk {
namespace {

bool showsSameLight(const FrameParams& first, const FrameParams& second) {
    RenderSettings alike = withSettingsOf(first.settings, second.settings, Invalidates::Display);
    alike.size = second.settings.size;
    alike.samples = second.settings.samples;
    alike.clipTime.seconds = second.settings.clipTime.seconds;
    const Camera& a = first.camera;
    const Camera& b = second.camera;
    const bool sameLens = a.aperture == b.aperture && (a.aperture == 0 || a.focusDistance == b.focusDistance);
    return alike == second.settings && a.projection == b.projection && sameLens &&
           ((a.isProjective() && b.isProjective()) || a == b);
}

// Whitted's integrator traces a rough reflection up to a roughness of 0.6. A map may make any surface smoother.
bool blursRays(const shader::MaterialRecord& material) {
    const auto blurs = [&](float roughness) {
        return roughness > 0.1f && (roughness < 0.6f || material.mapCount > 0 || material.pbr.transmission > 0);
    };
    return shader::flagged(material.flags, shader::kPbr) &&
           (blurs(material.pbr.roughness) || (material.pbr.clearcoat > 0 && blurs(material.pbr.clearcoatRoughness)));
}

}  // namespace

SignalSet noisySignals(const PackedScene& scene, const RenderSettings& settings) {
    const shader::SceneFeatures& has = scene.features;
    const bool shadowsBackground = settings.floor && settings.tracksTransparency();
    const bool isNoisy = rowOf(kIntegrators, settings.integrator).noisy || settings.occlusion > 0 || settings.floor ||
                         has.softLights || has.volumes || has.indirectRays ||
                         (has.areaLights && shader::flagged(scene.world.whittedRules, shader::kRuleEmittersLight)) ||
                         (has.mirrors && std::ranges::any_of(scene.materials.items(), blursRays));
    SignalSet signals;
    signals[std::size_t(Signal::Diffuse)] = isNoisy;
    signals[std::size_t(Signal::Specular)] = isNoisy && (has.mirrors || has.glass || has.translucent);
    signals[std::size_t(Signal::Transparency)] = shadowsBackground;
    return signals;
}

std::vector<Pass> FrameHistory::probePasses(const FrameParams& probe, SignalSet signals, bool isAfter) {
    std::vector<Pass> passes;
    for (std::size_t index = 0; index < filters_.size(); ++index) {
        if (signals[index]) filters_.at(index).addProbePasses(passes, probe, isAfter);
    }
    if (!isAfter) return passes;
    probed_ = probe.settings.size;
    lastProbe_ = {probe, signals};
    return passes;
}

bool FrameHistory::reuseProbe(const FrameParams& probe, SignalSet signals) {
    if (std::exchange(lastProbe_, std::nullopt) != std::pair(probe, signals)) return false;
    for (SignalFilter& filter : filters_) filter.reuseProbe();
    return true;
}

void FrameHistory::startFrame(const FrameParams& params, SignalSet signals, std::optional<Size> upscaled,
                              bool sceneChanged) {
    // A change in a frame that was never finished has left no gradient.
    const bool missedChange = sceneChanged_ && !points_.isFinished();
    gradientSize_ = std::exchange(probed_, {});
    if (sceneChanged && gradientSize_.area() == 0) lastProbe_.reset();
    if (missedChange || !showsSameLight(params_, params)) forget();
    for (std::size_t index = 0; index < filters_.size(); ++index) {
        if (!signals[index] || (sceneChanged && gradientSize_.area() == 0)) filters_.at(index).forget();
        filters_.at(index).startFrame();
    }
    if (!upscaled) upscaler_.forget();
    upscaler_.startFrame();
    points_.startFrame();
    params_ = params;
    signals_ = signals;
    upscaled_ = upscaled;
    sceneChanged_ = sceneChanged;
}

void FrameHistory::forget() {
    points_.forget();
    for (SignalFilter& filter : filters_) filter.forget();
    upscaler_.forget();
}

void FrameHistory::addTrackPass(std::vector<Pass>& passes, Signal signal) const {
    const bool isReflected = signal == Signal::Specular;
    std::optional<FrameParams> before;
    if (const auto& notes = points_.notesBefore(); notes && (notes->hasReflected || !isReflected))
        before = notes->params;
    const int points = isReflected ? history_image::kReflectedPoints : history_image::kVisiblePoints;
    const Size size = params_.settings.size;
    passes.push_back(
        {PassKind::Track,
         size,
         {PassImage::of(isReflected ? &Film::reflectedPoint : &Film::visiblePoint),
          PassImage::of(&Film::normalDepth),
          PassImage::of(&Film::motion),
          {PassImage::Kind::Floats, points + points_.before(), before ? before->settings.size : Size{1, 1}},
          {PassImage::Kind::Floats, points + points_.now(), size},
          tracksOf(signal, size)},
         reprojectionOf(params_, before)});
}

PicturePasses FrameHistory::picturePasses(const RenderSettings& display, int samples) {
    PicturePasses passes{.settings = withSettingsOf(params_.settings, display, Invalidates::Display)};
    // Points are those of a pixel's first sample, so a frame is tracked once.
    if (!points_.isFinished()) {
        addTrackPass(passes.filter, Signal::Diffuse);
        if (signals_[std::size_t(Signal::Specular)]) addTrackPass(passes.filter, Signal::Specular);
    }
    for (std::size_t index = 0; index < filters_.size(); ++index) {
        if (signals_[index]) filters_.at(index).addPasses(passes, params_, samples, gradientSize_);
    }
    if (upscaled_) upscaler_.addPasses(passes, params_, samples, *upscaled_, sceneChanged_, gradientSize_);
    return passes;
}

void FrameHistory::finish() {
    points_.finish({params_, signals_[std::size_t(Signal::Specular)]});
    for (std::size_t index = 0; index < filters_.size(); ++index) {
        if (signals_[index]) filters_.at(index).finish(params_);
    }
    if (upscaled_) upscaler_.finish();
}

}  // namespace raywalk
