#pragma once

#include "cpu/embree_scene.h"
#include "pack/kernel/integrators.h"
#include "render/statistics.h"

// The tracer's functions are flattened, because the shared code passes large structs, of which inlining leaves only the
// used parts. AddressSanitizer gives each inlined variable its own place, so a deep ray would overflow the stack.
#ifdef __SANITIZE_ADDRESS__
#define RW_FLATTEN
#else
#define RW_FLATTEN [[gnu::flatten]]
#endif

namespace raywalk {

// Follows one sample's rays by plain recursion, for one of the integrators' kernels. One thread uses each.
template <typename Kernel>
class SampleTracer {
public:
    SampleTracer(const Kernel& kernel, const EmbreeScene& scene) : kernel_(kernel), scene_(scene) {}

    // Returns what goes on the film.
    RW_FLATTEN [[nodiscard]] vec3 trace(uvec2 pixel, std::uint32_t sampleIndex) {
        rng_ = kernel_.samplerOfPixel(pixel, sampleIndex);
        const shader::Ray ray =
            kernel_.firstRay(kernel_.eyeRay(pixel, rng_, sampleIndex), sampleIndex - kernel_.frame.firstSample);
        aovs = kernel_.aovsOfMiss();
        const std::uint64_t raysBefore = rays.traced();
        radiance_ = motion = transparency = vec3(0);
        openness = 1;
        signals = {};
        ids = vec4(shader::packId(shader::kNone));
        follow(ray);
        if (kernel_.showsFirstHit()) return kernel_.firstHitColor(aovs);
        if (!shader::isFinite(radiance_)) {
            ++badSamples;
            radiance_ = transparency = signals.diffuse = signals.specular = vec3(0);
        }
        const vec3 value = kernel_.sampleValue(radiance_, std::uint32_t(rays.traced() - raysBefore), 0);
        if (kernel_.wants.signals) signals = kernel_.signalsOnFilm(signals, radiance_, value);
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

    RayCounts rays;
    std::uint64_t badSamples = 0;
    std::vector<shader::RayLog>* logs = nullptr;  // If set, rays are added to it.

private:
    struct Interaction {
        float distance;
        shader::Surface surface;
        const shader::MaterialRecord* material;
        shader::Shading shading;
        vec4 checked;
    };

    // Adds the light that reaches the eye by way of this ray. Returning it would be slower: GCC stores a vec3 as
    // single floats and loads it as a pair, which stalls the processor.
    RW_FLATTEN [[gnu::noinline]] void follow(const shader::Ray& first) {
        // Blended layers do not count towards the depth, so the ray through each is followed by a loop.
        shader::Ray through;
        for (const shader::Ray* ray = &first; shade(*ray, through);) ray = &through;
    }

    // Returns whether it has left a ray in `next`, which may be `ray` itself.
    [[nodiscard]] bool shade(const shader::Ray& ray, shader::Ray& next) {
        Interaction interaction;
        if (!findInteraction(ray, interaction)) {
            if (kernel_.seesBackdrop(ray)) return addBackdrop(ray), false;
            const vec3 radiance = kernel_.missRadiance(ray);
            if (logging()) logs->push_back(logOfRay(ray, radiance));
            radiance_ += radiance;
            if (kernel_.followsChains()) endChainAtMiss(ray, {}, radiance);
            return false;
        }
        if (kernel_.showsFirstHit()) return false;
        const auto& [distance, surface, material, shading, checked] = interaction;
        if (checked.w > 0) {
            if (logging()) logs->push_back(logOfHit(ray, vec3(checked), distance, surface, shading.normal, vec2(1)));
            radiance_ += vec3(checked);
            kernel_.endChainAtOverlay(chainEnds, ray, shading, distance, vec3(checked));
            return false;
        }
        const auto vertex = kernel_.vertexAt(*material, surface, shading, ray, distance, rng_);
        const shader::Scattering& result = vertex.result;
        if (logging()) logs->push_back(logOfHit(ray, result.emitted, distance, surface, shading.normal, result.iors));

        if (kernel_.followsChains()) endChainAtHit(ray, interaction, vertex);
        vec3 radiance = result.emitted;
        vec3 gathered = result.gathered;
        for (std::uint32_t light = 0; light < kernel_.lightSampleCount(); ++light) {
            const shader::ShadowRay shadow = kernel_.shadowRayAt(*material, surface, shading, vertex, ray, light, rng_);
            if (!shadow.needed) continue;
            const vec3 tint = shadowTransmittance(shadow);
            const vec3 gain = kernel_.addDirectLight(result.directWeight, gathered, tint * shadow.light);
            if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, gain));
            radiance += gain;
            kernel_.addToSignals(signals, shadow.route, gain);
        }
        radiance_ += radiance;

        if (result.totalInternal) ++rays.totalInternal;
        if (result.hasFirst) follow(result.first);
        for (std::uint32_t i = 0; i < result.fanCount; ++i) follow(kernel_.fanRay(result.fan, i, rng_));
        if (result.hasSecond) next = result.second;
        return result.hasSecond;
    }

    RW_FLATTEN [[gnu::noinline]] void endChainAtHit(const shader::Ray& ray, const Interaction& interaction,
                                                    const typename Kernel::Vertex& vertex) {
        kernel_.endChainAtHit(chainEnds, ray, interaction.shading, interaction.distance, vertex.fork, vertex.lobes);
        kernel_.addToSignals(signals, kernel_.routeOf(ray.chain), vertex.result.emitted);
    }

    [[gnu::noinline]] void endChainAtMiss(const shader::Ray& ray, const shader::Kernel::Backdrop& backdrop,
                                          vec3 radiance) {
        kernel_.endChainAtMiss(chainEnds, ray, backdrop);
        kernel_.addToSignals(signals, kernel_.routeOf(ray.chain), radiance);
        if (kernel_.takesMotion(ray)) motion = vec3(0);
    }

    [[gnu::noinline]] void addBackdrop(const shader::Ray& ray) {
        const float skyWeight = kernel_.skyWeightOfFloor();
        const auto backdrop = kernel_.backdropOf(ray, kernel_.missRadiance(ray), skyWeight, rng_);
        if (ray.kind == shader::kRayEye) aovs = kernel_.aovsOfBackdrop(backdrop, ray);
        if (logging()) logs->push_back(logOfRay(ray, backdrop.radiance));
        radiance_ += backdrop.radiance;
        transparency += backdrop.transparency;
        endChainAtMiss(ray, backdrop, vec3(0));
        kernel_.addBackdropToSignals(signals, backdrop, ray);
        for (std::uint32_t index = 0; index < kernel_.floorRayCount(backdrop); ++index) {
            const shader::ShadowRay shadow = kernel_.floorShadowRay(backdrop, index, skyWeight, rng_, ray);
            if (!shadow.needed) continue;
            const vec3 tint = shadowTransmittance(shadow);
            vec3 gathered(0);
            const vec3 gain =
                kernel_.addShadowLight(transparency, gathered, shadow.ofBackdrop, vec3(1), tint * shadow.light);
            if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, gain));
            radiance_ += gain;
            kernel_.addToSignals(signals, shadow.route, gain);
        }
    }

    [[nodiscard]] Segment segmentOf(vec3 origin, vec3 direction, float reach) {
        const vec2 range = kernel_.wants.section ? kernel_.sectionRange(origin, direction) : vec2(0, reach);
        return {origin, range.x, direction, std::min(reach, range.y)};
    }

    [[gnu::noinline]] void describeFirstHit(const shader::Ray& ray, const SceneHit& hit, Interaction& interaction) {
        auto& [distance, surface, material, shading, checked] = interaction;
        aovs = kernel_.aovsOfHit(*material, surface, shading, ray, distance);
        openness = kernel_.mayShowBackground(shading);
        if (kernel_.wants.ids) ids = kernel_.idsOfHit(scene_.primitiveOf(hit), ray, hit, surface);
        if (kernel_.drawsOverlays())
            checked = kernel_.overlayLight(scene_.primitiveOf(hit), hit, surface, shading, ray);
    }

    [[gnu::noinline]] void findMotion(const SceneHit& hit, const shader::Surface& surface) {
        motion = kernel_.motionOf(scene_.primitiveOf(hit), hit, surface);
    }

    // May put the face that touches the hit in its place; see shaders/materials/contact.h.
    [[gnu::noinline]] void findContact(const shader::Ray& ray, bool hasPassed, SceneHit& hit,
                                       shader::Surface& surface) {
        const auto probe = kernel_.contactProbeAt(surface, ray.direction);
        SceneHit other = scene_.nearest(segmentOf(probe.origin, probe.direction, probe.reach), false,
                                        {{probe.reach, hit.primitive}, hit.blas});
        if (other.primitive == shader::kNone) return;
        const shader::Primitive primitive = scene_.primitiveOf(other);
        const auto contact = kernel_.contactWith(kernel_.faceOf(surface, ray.direction),
                                                 kernel_.surfaceAt(primitive, probe.origin, probe.direction, other),
                                                 probe.direction, hasPassed);
        if (contact.takesOther) {
            other.distance = hit.distance;
            hit = other;
            surface = kernel_.surfaceAt(primitive, ray.origin, ray.direction, hit);
        }
        surface.touchingFace = contact.touchingFace;
    }

    [[nodiscard]] bool findInteraction(const shader::Ray& ray, Interaction& interaction) {
        ++(ray.kind == shader::kRayEye          ? rays.eye
           : ray.kind == shader::kRayReflection ? rays.reflection
           : ray.kind == shader::kRayRefraction ? rays.refraction
                                                : rays.diffuse);
        // Embree must never see such a ray. The sky's light along it is no number either, and is counted as bad.
        if (!shader::isFinite(ray.origin + ray.direction)) return false;
        auto& [distance, surface, material, shading, checked] = interaction;
        checked.w = 0;
        Segment segment = segmentOf(ray.origin, ray.direction, shader::kFar);
        const float start = segment.tMin;
        SceneSkippedSurface passed{{ray.tMin, shader::kNone}};
        for (std::uint32_t layer = 0;;) {
            SceneHit hit = scene_.nearest(segment, kernel_.cullsBackFaces(ray), passed);
            if (hit.primitive == shader::kNone) return false;
            distance = hit.distance;
            // Made in place: a copy of what was just written stalls the processor.
            new (&surface) shader::Surface(kernel_.surfaceAt(scene_.primitiveOf(hit), ray.origin, ray.direction, hit));
            if (kernel_.has.contacts && kernel_.needsContactProbe(surface))
                findContact(ray, shader::passedAt(passed, hit), hit, surface);
            material = &kernel_.materialAt(surface.material);
            new (&shading) shader::Shading(kernel_.shadeHit(*material, surface, ray, distance, rng_));
            if (!kernel_.has.alpha || !kernel_.failsAlphaTest(shading.alpha, rng_, ray.id, layer)) {
                if (kernel_.takesMotion(ray)) findMotion(hit, surface);
                if (ray.kind != shader::kRayEye) return true;
                ++rays.eyeHits;
                const shader::FrameFeatures& wants = kernel_.wants;
                if (wants.surfaceAovs || wants.points || wants.views || wants.transparency || kernel_.drawsOverlays())
                    describeFirstHit(ray, hit, interaction);
                return true;
            }
            if (!shader::flagged(material->flags, shader::kMasked)) ++layer;
            passed = {shader::passedThrough(passed, hit, shading.alpha <= 0), hit.blas};
            segment.tMin = std::max(start, shader::justBefore(passed));
        }
    }

    [[nodiscard]] vec3 shadowTransmittance(const shader::ShadowRay& shadow) {
        ++rays.shadow;
        const shader::SceneFeatures& has = kernel_.has;
        Segment segment = segmentOf(shadow.origin, shadow.direction, shadow.distance);
        if (!shader::isFinite(shadow.origin + shadow.direction)) return vec3(1);
        auto walk = kernel_.beginShadowWalk(shadow.medium);
        if (!scene_.blocked(segment, has.shadowless && !shadow.physical))
            return shadow.medium != 0 ? kernel_.endShadowWalk(walk, shadow) : vec3(1);
        if (!RW_SHADOWS_CAN_PASS) return vec3(0);
        vec3 tint(1);
        SceneSkippedSurface passed{walk.passed};
        while (shader::maxComponent(tint) >= Kernel::kMinTransmittance) {
            const SceneHit hit = scene_.nearest(segment, false, passed);
            if (hit.primitive == shader::kNone) return tint * kernel_.endShadowWalk(walk, shadow);
            const shader::Surface surface =
                kernel_.surfaceAt(scene_.primitiveOf(hit), shadow.origin, shadow.direction, hit);
            tint *= kernel_.crossSurface(walk, shadow, hit, surface);
            passed = {walk.passed, hit.blas};
            segment.tMin = std::max(segment.tMin, shader::justBefore(passed));
        }
        return vec3(0);
    }

    [[nodiscard]] bool logging() const { return logs != nullptr && logs->size() <= shader::kMaxRayLogs; }

    Kernel kernel_;
    const EmbreeScene& scene_;
    shader::Sampler rng_{};
    vec3 radiance_{};  // Of this sample, so far.
};

}  // namespace raywalk
