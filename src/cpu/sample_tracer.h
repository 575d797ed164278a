#pragma once

#include "cpu/eye_packets.h"
#include "render/statistics.h"

namespace raywalk {

// Follows one sample's rays by plain recursion, for one of the integrators' kernels. One thread uses each.
template <typename Kernel>
class SampleTracer {
public:
    SampleTracer(const Kernel& kernel, const EmbreeScene& scene)
        : finder_(kernel, scene), scene_(scene), usesPackets_(EyePackets<Kernel>::suit(kernel, scene)) {}

    // Returns what goes on the film.
    RW_FLATTEN [[nodiscard]] vec3 trace(uvec2 pixel, std::uint32_t sampleIndex) {
        aovs = kernel().aovsOfMiss();
        const std::uint64_t raysBefore = rays.traced();
        radiance_ = motion = transparency = vec3(0);
        openness = 1;
        signals = {};
        ids = vec4(shader::packId(shader::kNone));
        if (usesPackets_ && sampleIndex == kernel().frame.firstSample) {
            const auto [rng, ray, hit] = packets_.at(pixel, finder_, scene_);
            rng_ = rng;
            knownHit_ = &hit;
            follow(ray);
        } else {
            rng_ = kernel().samplerOfPixel(pixel, sampleIndex);
            follow(
                kernel().firstRay(kernel().eyeRay(pixel, rng_, sampleIndex), sampleIndex - kernel().frame.firstSample));
        }
        if (kernel().showsFirstHit()) return kernel().firstHitColor(aovs);
        if (!shader::isFinite(radiance_)) {
            ++badSamples;
            radiance_ = transparency = signals.diffuse = signals.specular = vec3(0);
        }
        const vec3 value = kernel().sampleValue(radiance_, std::uint32_t(rays.traced() - raysBefore), 0);
        if (kernel().wants.signals) signals = kernel().signalsOnFilm(signals, radiance_, value);
        return value;
    }

    // What the last sample found besides its colour.
    shader::Kernel::Aovs aovs{};
    shader::Kernel::ChainEnds chainEnds{};
    shader::Kernel::Signals signals{};
    vec3 motion{};
    vec4 ids{};
    vec3 transparency{};
    float openness = 0;

    bool identifiesHit = false;  // Whether `aovs` and `ids` are filled in, whatever the frame wants.
    RayCounts rays;
    std::uint64_t badSamples = 0;
    std::vector<shader::RayLog>* logs = nullptr;  // If set, rays are added to it.

private:
    struct Interaction : SurfaceFinder<Kernel>::Interaction {
        vec4 checked;
    };

    [[nodiscard]] Kernel& kernel() { return finder_.kernel; }

    // Adds the light that reaches the eye by way of this ray. Returning it would be slower: GCC stores a vec3 as
    // single floats and loads it as a pair, which stalls the processor.
    RW_FLATTEN [[gnu::noinline]] void follow(const shader::Ray& first) {
        // Blended layers do not count towards the depth, so the ray through each is followed by a loop.
        shader::Ray through;
        for (const shader::Ray* ray = &first; shade(*ray, through);) ray = &through;
    }

    // Returns whether it has left a ray in `next`, which may be `ray` itself.
    [[nodiscard]] bool shade(const shader::Ray& departed, shader::Ray& next) {
        Interaction interaction;
        const bool found = findInteraction(departed, interaction);
        const bool hasVolumes = kernel().has.volumes;
        shader::Ray arrived;
        if (hasVolumes) arrive(arrived = departed, interaction, found);
        const shader::Ray& ray = hasVolumes ? arrived : departed;
        const std::size_t ownLog = logs != nullptr ? logs->size() : 0;
        if (!found) {
            if (kernel().seesBackdrop(ray)) {
                addBackdrop(ray);
            } else {
                const vec3 radiance = kernel().missRadiance(ray);
                if (logging()) logs->push_back(logOfRay(ray, radiance));
                radiance_ += radiance;
                if (kernel().followsChains()) endChainAtMiss(ray, {}, radiance);
            }
            return hasVolumes && addScattered(ray, interaction.passage, ownLog, next);
        }
        if (kernel().showsFirstHit()) return false;
        const auto& [hit, distance, surface, material, shading, passage] =
            static_cast<const typename SurfaceFinder<Kernel>::Interaction&>(interaction);
        const vec4 checked = interaction.checked;
        if (checked.w > 0) {
            if (logging()) logs->push_back(logOfHit(ray, vec3(checked), distance, surface, shading.normal, vec2(1)));
            radiance_ += vec3(checked);
            kernel().endChainAtOverlay(chainEnds, ray, shading, distance, vec3(checked));
            return false;
        }
        const auto vertex = kernel().vertexAt(*material, surface, shading, ray, distance, rng_);
        const shader::Scattering& result = vertex.result;
        vec3 radiance = result.emitted + result.caustic;
        if (logging()) logs->push_back(logOfHit(ray, radiance, distance, surface, shading.normal, result.iors));

        if (kernel().followsChains()) endChainAtHit(ray, interaction, vertex);
        vec3 gathered = result.gathered;
        for (std::uint32_t light = 0; light < kernel().lightSampleCount(); ++light) {
            const shader::ShadowRay shadow =
                kernel().shadowRayAt(*material, surface, shading, vertex, ray, light, rng_);
            if (!shadow.needed) continue;
            const vec3 tint = shadowTransmittance(shadow);
            const vec3 gain = kernel().addDirectLight(result.directWeight, gathered, tint * shadow.light);
            if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, gain));
            radiance += gain;
            kernel().addToSignals(signals, shadow.route, gain);
        }
        radiance_ += radiance;

        if (hasVolumes && addScattered(ray, passage, ownLog, next)) {
            // A dense medium scatters a thousand times in a row, which the loop takes with no recursion.
            if (!result.hasFirst && !result.hasSecond) return true;
            follow(shader::Ray(next));
        }
        if (result.totalInternal) ++rays.totalInternal;
        if (result.hasFirst) follow(result.first);
        for (std::uint32_t i = 0; i < result.fanCount; ++i) follow(kernel().fanRay(result.fan, i, rng_));
        if (result.hasSecond) next = result.second;
        return result.hasSecond;
    }

    RW_FLATTEN [[gnu::noinline]] void endChainAtHit(const shader::Ray& ray, const Interaction& interaction,
                                                    const typename Kernel::Vertex& vertex) {
        kernel().endChainAtHit(chainEnds, ray, interaction.shading, interaction.distance, vertex.fork, vertex.lobes);
        kernel().addToSignals(signals, kernel().routeOf(ray.chain), vertex.result.emitted);
        kernel().addToSignals(signals, kernel().routeOf(vertex.fork.diffuse), vertex.result.caustic);
    }

    [[gnu::noinline]] void arrive(shader::Ray& ray, const Interaction& interaction, bool found) {
        kernel().arrive(ray, interaction.passage, rng_);
        if (ray.kind == shader::kRayEye)
            kernel().describeMedia(chainEnds, ray, found ? interaction.distance : shader::kFar);
    }

    // Adds the light that media scatter into a ray, whose entry in the logs is `ownLog`. Returns whether they send
    // a ray on.
    RW_FLATTEN [[gnu::noinline]] bool addScattered(const shader::Ray& ray, const shader::Kernel::Passage& passage,
                                                   std::size_t ownLog, shader::Ray& scattered) {
        if (passage.scattered == 0 || kernel().showsFirstHit()) return false;
        const vec3 ambient = kernel().ambientInMedium(passage);
        radiance_ += ambient;
        for (std::uint32_t index = 0; index < kernel().lightSamplesOfPassage(ray, passage); ++index) {
            const shader::ShadowRay shadow = kernel().mediumShadowRay(ray, passage, index, rng_);
            if (!shadow.needed) continue;
            const vec3 tint = shadowTransmittance(shadow);
            if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, tint * shadow.light));
            radiance_ += tint * shadow.light;
            kernel().addToSignals(signals, shadow.route, tint * shadow.light);
        }
        float distance = 0;
        const bool scatters = kernel().scatterInMedium(scattered, distance, ray, passage, rng_);
        if (logs != nullptr && ownLog < logs->size()) {
            (*logs)[ownLog].contribution += ambient;
            if (scatters) (*logs)[ownLog].scatteredAt = distance;
        }
        return scatters;
    }

    [[gnu::noinline]] void endChainAtMiss(const shader::Ray& ray, const shader::Kernel::Backdrop& backdrop,
                                          vec3 radiance) {
        kernel().endChainAtMiss(chainEnds, ray, backdrop);
        kernel().addToSignals(signals, kernel().routeOf(ray.chain), radiance);
        if (kernel().takesMotion(ray)) motion = vec3(0);
    }

    [[gnu::noinline]] void addBackdrop(const shader::Ray& ray) {
        const float skyWeight = kernel().skyWeightOfFloor();
        const auto backdrop = kernel().backdropOf(ray, kernel().missRadiance(ray), skyWeight, rng_);
        if (ray.kind == shader::kRayEye) aovs = kernel().aovsOfBackdrop(backdrop, ray);
        if (logging()) logs->push_back(logOfRay(ray, backdrop.radiance));
        radiance_ += backdrop.radiance;
        transparency += backdrop.transparency;
        endChainAtMiss(ray, backdrop, vec3(0));
        kernel().addBackdropToSignals(signals, backdrop, ray);
        for (std::uint32_t index = 0; index < kernel().floorRayCount(backdrop); ++index) {
            const shader::ShadowRay shadow = kernel().floorShadowRay(backdrop, index, skyWeight, rng_, ray);
            if (!shadow.needed) continue;
            const vec3 tint = shadowTransmittance(shadow);
            vec3 gathered(0);
            const vec3 gain =
                kernel().addShadowLight(transparency, gathered, shadow.ofBackdrop, false, vec3(1), tint * shadow.light);
            if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, gain));
            radiance_ += gain;
            kernel().addToSignals(signals, shadow.route, gain);
        }
    }

    [[gnu::noinline]] void describeFirstHit(const shader::Ray& ray, Interaction& at) {
        aovs = kernel().aovsOfHit(*at.material, at.surface, at.shading, ray, at.distance);
        openness = kernel().mayShowBackground(at.shading);
        if (kernel().wants.ids || identifiesHit)
            ids = kernel().idsOfHit(scene_.primitiveOf(at.hit), ray, at.hit, at.surface);
        if (kernel().drawsOverlays())
            at.checked = kernel().overlayLight(scene_.primitiveOf(at.hit), at.hit, at.surface, at.shading, ray);
    }

    [[gnu::noinline]] void findMotion(const SceneHit& hit, const shader::Surface& surface) {
        motion = kernel().motionOf(scene_.primitiveOf(hit), hit, surface);
    }

    [[nodiscard]] bool findInteraction(const shader::Ray& ray, Interaction& interaction) {
        ++(ray.kind == shader::kRayEye          ? rays.eye
           : ray.kind == shader::kRayReflection ? rays.reflection
           : ray.kind == shader::kRayRefraction ? rays.refraction
                                                : rays.diffuse);
        interaction.checked.w = 0;
        if (!finder_.find(ray, rng_, interaction, std::exchange(knownHit_, nullptr))) return false;
        if (kernel().takesMotion(ray)) findMotion(interaction.hit, interaction.surface);
        if (ray.kind != shader::kRayEye) return true;
        ++rays.eyeHits;
        const shader::FrameFeatures& wants = kernel().wants;
        if (wants.surfaceAovs || wants.points || wants.views || wants.transparency || identifiesHit ||
            kernel().drawsOverlays())
            describeFirstHit(ray, interaction);
        return true;
    }

    [[nodiscard]] vec3 shadowTransmittance(const shader::ShadowRay& shadow) {
        ++rays.shadow;
        return finder_.transmittanceOf(shadow);
    }

    [[nodiscard]] bool logging() const { return logs != nullptr && logs->size() <= shader::kMaxRayLogs; }

    SurfaceFinder<Kernel> finder_;
    const EmbreeScene& scene_;
    shader::Sampler rng_{};
    bool usesPackets_;
    EyePackets<Kernel> packets_;
    const SceneHit* knownHit_ = nullptr;  // Of the ray that is followed next.
    vec3 radiance_{};                     // Of this sample, so far.
};

}  // namespace raywalk
