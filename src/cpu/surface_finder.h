#pragma once

#include <algorithm>
#include <utility>

#include "cpu/embree_scene.h"
#include "pack/kernel/integrators.h"

// The tracer's functions are flattened, because the shared code passes large structs, of which inlining leaves only the
// used parts. AddressSanitizer gives each inlined variable its own place, so a deep ray would overflow the stack.
#ifdef __SANITIZE_ADDRESS__
#define RW_FLATTEN
#else
#define RW_FLATTEN [[gnu::flatten]]
#endif

namespace raywalk {

// Finds where rays end, past holes, blended surfaces and the boundaries of media.
template <typename Kernel>
class SurfaceFinder {
public:
    struct Interaction {
        SceneHit hit;
        float distance;
        shader::Surface surface;
        const shader::MaterialRecord* material;
        shader::Shading shading;
        shader::Kernel::Passage passage;  // Only in a scene with volumes, but there for a miss too.
    };

    SurfaceFinder(const Kernel& own, const EmbreeScene& scene) : kernel(own), scene_(scene) {}

    // `known` is the first that the ray meets, if a packet has found that.
    [[nodiscard]] bool find(const shader::Ray& ray, shader::Sampler rng, Interaction& interaction,
                            const SceneHit* known = nullptr) {
        auto& [hit, distance, surface, material, shading, passage] = interaction;
        if (kernel.has.volumes) passage = kernel.beginPassage(ray);
        // Embree must never see such a ray. The sky's light along it is no number either, and is counted as bad.
        if (!shader::isFinite(ray.origin + ray.direction)) return false;
        Segment segment = segmentOf(ray.origin, ray.direction, shader::kFar);
        const float start = segment.tMin;
        SceneSkippedSurface passed{{ray.tMin, shader::kNone}};
        for (std::uint32_t layer = 0;;) {
            new (&hit) SceneHit(known != nullptr ? *std::exchange(known, nullptr)
                                                 : scene_.nearest(segment, kernel.cullsBackFaces(ray), passed));
            if (hit.primitive == shader::kNone) {
                if (kernel.has.volumes) advancePassage(ray, rng, interaction, true);
                return false;
            }
            distance = hit.distance;
            // Made in place: a copy of what was just written stalls the processor.
            new (&surface) shader::Surface(kernel.surfaceAt(scene_.primitiveOf(hit), ray.origin, ray.direction, hit));
            if (kernel.has.contacts && kernel.needsContactProbe(surface))
                findContact(ray, shader::passedAt(passed, hit), hit, surface);
            material = &kernel.materialAt(surface.material);
            new (&shading) shader::Shading(kernel.shadeHit(*material, surface, ray, distance, rng));
            const bool ends = !kernel.has.alpha || !kernel.failsAlphaTest(shading.alpha, rng, ray.id, layer);
            if (kernel.has.volumes) advancePassage(ray, rng, interaction, ends);
            if (ends) return true;
            if (!shader::flagged(material->flags, shader::kMasked)) ++layer;
            passed = {shader::passedThrough(passed, hit, shading.alpha <= 0), hit.blas};
            segment.tMin = std::max(start, shader::justBefore(passed));
        }
    }

    [[nodiscard]] vec3 transmittanceOf(const shader::ShadowRay& shadow) {
        const shader::SceneFeatures& has = kernel.has;
        const Segment segment = segmentOf(shadow.origin, shadow.direction, shadow.distance);
        if (!shader::isFinite(shadow.origin + shadow.direction)) return vec3(1);
        const bool isBlocked = scene_.blocked(segment, has.shadowless && !shadow.physical);
        if (!isBlocked && shadow.media.x == 0) return vec3(1);
        return RW_SHADOWS_CAN_PASS ? walk(shadow, segment, isBlocked) : vec3(0);
    }

    [[nodiscard]] Segment segmentOf(vec3 origin, vec3 direction, float reach) {
        const vec2 range = kernel.wants.section ? kernel.sectionRange(origin, direction) : vec2(0, reach);
        return {origin, range.x, direction, std::min(reach, range.y)};
    }

    Kernel kernel;

private:
    // May put the face that touches the hit in its place; see shaders/materials/contact.h.
    [[gnu::noinline]] void findContact(const shader::Ray& ray, bool hasPassed, SceneHit& hit,
                                       shader::Surface& surface) {
        const auto probe = kernel.contactProbeAt(surface, ray.direction);
        SceneHit other = scene_.nearest(segmentOf(probe.origin, probe.direction, probe.reach), false,
                                        {{probe.reach, hit.primitive}, hit.blas});
        if (other.primitive == shader::kNone) return;
        const shader::Primitive primitive = scene_.primitiveOf(other);
        const auto contact = kernel.contactWith(kernel.faceOf(surface, ray.direction),
                                                kernel.surfaceAt(primitive, probe.origin, probe.direction, other),
                                                probe.direction, hasPassed);
        if (contact.takesOther) {
            other.distance = hit.distance;
            hit = other;
            surface = kernel.surfaceAt(primitive, ray.origin, ray.direction, hit);
        }
        surface.touchingFace = contact.touchingFace;
    }

    RW_FLATTEN [[gnu::noinline]] void advancePassage(const shader::Ray& ray, shader::Sampler rng, Interaction& at,
                                                     bool ends) {
        if (at.hit.primitive == shader::kNone) return kernel.endStretch(at.passage, shader::kFar, rng, ray.id);
        if (ends) return kernel.endPassageAtHit(at.passage, ray, at.surface, at.distance, rng);
        kernel.crossBoundary(at.passage, ray, *at.material, at.surface, at.distance, rng);
    }

    RW_FLATTEN [[gnu::noinline]] vec3 walk(const shader::ShadowRay& shadow, Segment segment, bool isBlocked) {
        auto walk = kernel.beginShadowWalk(shadow);
        if (!isBlocked) return kernel.endShadowWalk(walk, shadow);
        vec3 tint(1);
        SceneSkippedSurface passed{walk.passed};
        while (shader::maxComponent(tint) >= Kernel::kMinTransmittance) {
            const SceneHit hit = scene_.nearest(segment, false, passed);
            if (hit.primitive == shader::kNone) return tint * kernel.endShadowWalk(walk, shadow);
            const shader::Primitive primitive = scene_.primitiveOf(hit);
            tint *= kernel.crossSurface(walk, shadow, hit,
                                        kernel.surfaceAt(primitive, shadow.origin, shadow.direction, hit));
            passed = {walk.passed, hit.blas};
            segment.tMin = std::max(segment.tMin, shader::justBefore(passed));
        }
        return vec3(0);
    }

    const EmbreeScene& scene_;
};

}  // namespace raywalk
