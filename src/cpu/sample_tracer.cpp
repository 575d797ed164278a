#include "cpu/sample_tracer.h"

namespace raywalk {

using shader::Ray;
using shader::ShadowRay;

// These are flattened, because the shared code passes large structs, of which inlining leaves only the used parts.
[[gnu::flatten]] vec3 SampleTracer::trace(uvec2 pixel, std::uint32_t sampleIndex) {
    rng_ = shader::samplerFor(kernel_.frame.seed, pixel, sampleIndex);
    const Ray ray = kernel_.eyeRay(pixel, rng_, sampleIndex);
    aovs = kernel_.aovsOfMiss();
    if (kernel_.showsFirstHit()) {
        Interaction interaction;
        return findInteraction(ray, interaction) ? kernel_.firstHitColor(aovs) : vec3(0);
    }
    const std::uint64_t raysBefore = rays.traced();
    light_ = vec3(0);
    if (kernel_.wants(shader::kWantsPaths)) {
        path(ray);
    } else {
        whitted(ray);
    }
    if (!shader::isFinite(light_)) {
        ++badSamples;
        light_ = vec3(0);
    }
    return kernel_.sampleValue(light_, std::uint32_t(rays.traced() - raysBefore), 0);
}

// Each function adds the light that reaches the eye by way of its ray, that is, times the ray's weight. Returning it
// would be slower: GCC stores a vec3 as single floats and loads it as a pair, which stalls the processor.
[[gnu::flatten, gnu::noinline]] void SampleTracer::whitted(const Ray& ray) {
    Interaction interaction;
    if (!findInteraction(ray, interaction)) return missed(ray, kernel_.whittedMiss(ray));
    const auto& [distance, surface, material, shading] = interaction;
    const auto bounce = kernel_.bounceAt(*material, surface, shading, ray, distance, rng_);
    if (logging()) {
        logs->push_back(logOfHit(ray, bounce.unshaded + bounce.throughput * bounce.ownLight, distance, surface,
                                 shading.normal, bounce.boundary.iors));
    }

    vec3 ownLight = bounce.ownLight;
    for (std::uint32_t source = 0; source < kernel_.whittedSourceCount(); ++source) {
        const ShadowRay shadow = kernel_.whittedShadow(*material, surface, shading, bounce, ray, source, rng_);
        if (!shadow.needed) continue;
        const vec3 tint = shadowTransmittance(shadow);
        const vec3 lit = kernel_.withSource(ownLight, tint * shadow.light);
        if (logging()) logs->push_back(logOfShadow(ray, shadow, tint, bounce.throughput * (lit - ownLight)));
        ownLight = lit;
    }

    light_ += bounce.unshaded + bounce.throughput * ownLight;
    if (bounce.totalInternal) ++rays.totalInternal;
    if (bounce.reflects) whitted(bounce.reflection);
    if (bounce.refracts) whitted(bounce.refraction);
    for (std::uint32_t i = 0; i < bounce.indirectCount; ++i) {
        whitted(kernel_.indirectRay(bounce.indirect, i, rng_));
    }
}

[[gnu::flatten, gnu::noinline]] void SampleTracer::path(const Ray& ray) {
    Interaction interaction;
    if (!findInteraction(ray, interaction)) return missed(ray, kernel_.pathMiss(ray));
    const auto& [distance, surface, material, shading] = interaction;
    const auto step = kernel_.pathStepAt(*material, surface, shading, ray, distance, rng_);
    if (logging()) logs->push_back(logOfHit(ray, step.emitted, distance, surface, shading.normal, step.iors));

    light_ += step.emitted;
    if (step.shadow.needed) {
        const vec3 tint = shadowTransmittance(step.shadow);
        if (logging()) logs->push_back(logOfShadow(ray, step.shadow, tint, tint * step.shadow.light));
        light_ += tint * step.shadow.light;
    }
    if (step.continues) path(step.next);
}

void SampleTracer::missed(const Ray& ray, vec3 light) {
    if (logging()) logs->push_back(logOfRay(ray, light));
    light_ += light;
}

bool SampleTracer::findInteraction(const Ray& ray, Interaction& interaction) {
    ++(ray.kind == shader::kRayEye          ? rays.eye
       : ray.kind == shader::kRayReflection ? rays.reflection
       : ray.kind == shader::kRayRefraction ? rays.refraction
                                            : rays.diffuse);
    // Embree must never see such a ray. The sky's light along it is no number either, and is counted as bad.
    if (!shader::isFinite(ray.origin + ray.direction)) return false;
    Segment segment{ray.origin, 0, ray.direction, shader::kFar};
    for (std::uint32_t layer = 0;; ++layer) {
        const shader::Hit hit = scene_.nearest(segment, cullsBackFaces(ray));
        if (hit.primitive == shader::kNone) return false;
        interaction.distance = hit.distance;
        interaction.surface = kernel_.surfaceAt(ray.origin, ray.direction, hit);
        interaction.material = &kernel_.materialAt(interaction.surface.material);
        interaction.shading = kernel_.shadeHit(*interaction.material, interaction.surface, ray, hit.distance, rng_);
        if (!kernel_.failsAlphaTest(interaction.shading.alpha, rng_, ray.id, layer)) break;
        segment.tMin = shader::justBeyond(hit.distance);
    }
    if (ray.kind == shader::kRayEye) {
        ++rays.eyeHits;
        if (kernel_.wants(shader::kWantsAovs | shader::kWantsViews))
            aovs = kernel_.aovsOfHit(*interaction.material, interaction.surface, interaction.shading,
                                     interaction.distance);
    }
    return true;
}

vec3 SampleTracer::shadowTransmittance(const ShadowRay& shadow) {
    ++rays.shadow;
    Segment segment{shadow.origin, 0, shadow.direction, shadow.distance};
    const bool skipsShadowless = kernel_.has(shader::kHasShadowless) && !kernel_.isPhysical(shadow);
    if (!shader::isFinite(shadow.origin + shadow.direction) || !scene_.blocked(segment, skipsShadowless))
        return vec3(1);
    if (!kernel_.shadowsCanPass()) return vec3(0);
    vec3 tint(1);
    while (shader::maxComponent(tint) >= shader::Kernel::kMinTransmittance) {
        const shader::Hit hit = scene_.nearest(segment, false);
        if (hit.primitive == shader::kNone) return tint;
        tint *= kernel_.surfaceTransmittance(shadow, hit, hit.distance - segment.tMin);
        segment.tMin = shader::justBeyond(hit.distance);
    }
    return vec3(0);
}

}  // namespace raywalk
